"""The banner and the turn order of the screen that the players watch."""

from affray.draw.cells import Picture, add_tone, centred, fit
from affray.draw.columns import columns
from affray.draw.letters import large_letters
from affray.panes.content import PaneContent, content_from_rows
from affray_rules.engine.fight import DECLARE
from affray_rules.engine.panes import Row
from affray_rules.readers.players.view import PlayersView, SeenCombatant
from affray_rules.text import Line, accent, bad, dim, good, joined, line, strong, warn

STATE_TONES = {"unhurt": good, "hurt": warn, "frozen": warn, "fled": dim, "dead": dim}
"""The tone of each state. Any other is `bad`."""
MOST_ROWS_EACH = 3
"""With height to spare, each combatant gets up to this many rows, of which one has text."""


def banner(view: PlayersView, width: int, height: int) -> Picture:
    """Draw whose turn it is, or the result, in letters that can be read from across a table."""
    if view.result:
        caption = line(strong(view.result))
    else:
        now = _format_now(view)
        after = line(dim("Next: "), strong(view.next)) if view.next else ()
        caption = joined([now, after], "     ")
    if height <= 1:
        return [centred(caption, width)]
    letters = [
        line(accent(row)) for row in large_letters(_headline(view), width - 2, tall=height > 6)
    ]
    return [centred(row, width) for row in [(), *letters, (), caption]]


def _format_now(view: PlayersView) -> Line:
    """Say who is up, and whether they are to act or only to declare."""
    if view.phase == DECLARE:
        return line(dim("Declaring: "), strong(view.active or "the foes"))
    if view.active:
        return line(dim("Now: "), strong(view.active))
    return line(dim("Now: "), strong(view.phase)) if view.phase else ()


def _headline(view: PlayersView) -> str:
    """Return the words for the large letters: the outcome, or else a name, or else the round."""
    if outcome := view.result.partition(":")[0]:
        return outcome
    if view.active:
        return view.active
    return f"Round {view.round}" if view.round else ""


def _cells(view: PlayersView, seen: SeenCombatant) -> Row:
    """Return the cells of one row. Only a player character's has figures and conditions."""
    if seen.name == view.active:
        marker = "▶"
    elif seen.name == view.next:
        marker = "›"
    else:
        marker = " "
    name = dim(seen.name) if seen.fallen else strong(seen.name)
    tone = STATE_TONES.get(seen.state, bad)
    state = tone(seen.state)
    health = seen.health
    if health is None:
        return line(accent(marker)), line(name), line(state), (), ()
    remarks = joined([state, *map(warn, seen.conditions), dim(seen.order)])
    return line(accent(marker)), line(name), health, line(f"{health.value}/{health.full}"), remarks


def order_pane(view: PlayersView, width: int, height: int) -> PaneContent:
    """Return the turn order as the players see it, spaced out to fill the height."""
    people, left_out = _who_fits(view, height)
    rows_each = max(1, min(MOST_ROWS_EACH, height // max(1, len(view.order))))
    cells = [_cells(view, seen) for seen in people]
    rows = columns(cells, width, numbers={3}, bars=max(10, width // 4), space=2)
    spaced: Picture = []
    if rows_each == MOST_ROWS_EACH:
        spaced.append(())
    for seen, row in zip(people, rows, strict=True):
        tone = "selected" if seen.name == view.active else ""
        spaced.append(add_tone(fit(row, width), tone))
        spaced += [()] * (rows_each - 1)
    return content_from_rows("Order", spaced[:height])._replace(foot=line(dim(left_out)))


def _who_fits(view: PlayersView, room: int) -> tuple[list[SeenCombatant], str]:
    """Return those who get one of the `room` rows, and words that count the rest.

    The party and whoever has the turn get theirs first, and then the foes who act soonest.
    """
    if len(view.order) <= room:
        return view.order, ""
    active = next((place for place, seen in enumerate(view.order) if seen.name == view.active), 0)
    from_active = view.order[active:] + view.order[:active]
    # Only a player character has `health`, and they keep their row when they fall.
    wanted = [seen for seen in from_active if seen.health or not seen.fallen]
    wanted.sort(key=lambda seen: not (seen.health or seen.name == view.active))
    kept = {seen.name for seen in wanted[:room]}
    crowded_out = wanted[room:]
    counts = {
        "more of the party": sum(1 for seen in crowded_out if seen.health),
        "more foes": sum(1 for seen in crowded_out if not seen.health),
        "fallen": len(view.order) - len(wanted),
    }
    left_out = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return [seen for seen in view.order if seen.name in kept], left_out
