"""The rows of the players' view."""

from affray.draw.cells import Picture, centred, fit, toned
from affray.draw.columns import columns
from affray.draw.letters import large
from affray.panes.content import PaneContent, whole
from affray_rules.engine.panes import Row
from affray_rules.readers.players import PlayersView, Seen
from affray_rules.text import accent, bad, dim, good, joined, line, strong, warn

TONES = {"unhurt": good, "hurt": warn, "frozen": warn, "fled": dim, "dead": dim}


def banner(view: PlayersView, width: int, height: int) -> Picture:
    """Whose turn it is, in letters that can be read from across a table."""
    big = (
        view.result.partition(":")[0]
        or view.active
        or (f"Round {view.round}" if view.round else "")
    )
    letters = (line(accent(row)) for row in large(big, width - 2, tall=height > 6))
    now = line(dim("Now: "), strong(view.active)) if view.active else ()
    after = line(dim("Next: "), strong(view.next)) if view.next else ()
    words = line(strong(view.result)) or joined([now, after], "     ")
    return [centred(row, width) for row in ([(), *letters, (), words] if height > 1 else [words])]


def _row(view: PlayersView, seen: Seen) -> Row:
    mark = "▶" if seen.name == view.active else "›" if seen.name == view.next else " "
    state, health = TONES.get(seen.state, bad)(seen.state), seen.health
    name = (dim if seen.fallen else strong)(seen.name)
    if health is None:
        return line(accent(mark)), line(name), line(state), (), ()
    more = joined([state, *map(warn, seen.conditions)])
    return line(accent(mark)), line(name), health, line(f"{health.value}/{health.full}"), more


def order_pane(view: PlayersView, width: int, height: int) -> PaneContent:
    shown, left_out = _who_fits(view, height)
    pitch = max(1, min(3, height // max(1, len(view.order))))
    cells = [_row(view, seen) for seen in shown]
    rows = columns(cells, width, numbers={3}, bars=max(10, width // 4), space=2)
    spaced: Picture = [()] if pitch > 2 else []
    for seen, row in zip(shown, rows, strict=True):
        lit = "selected" if seen.name == view.active else ""
        spaced += [toned(fit(row, width), lit), *[()] * (pitch - 1)]
    return whole("Order", spaced[:height])._replace(foot=line(dim(left_out)))


def _who_fits(view: PlayersView, room: int) -> tuple[list[Seen], str]:
    """The party comes first, then the foes around the turn. Also says who is left out."""
    if len(view.order) <= room:
        return view.order, ""
    at = next((n for n, seen in enumerate(view.order) if seen.name == view.active), 0)
    in_turn = view.order[at:] + view.order[:at]
    standing = [seen for seen in in_turn if seen.health or not seen.fallen]
    by_need = sorted(standing, key=lambda seen: not (seen.health or seen.name == view.active))
    kept, rest = {seen.name for seen in by_need[:room]}, by_need[room:]
    heroes, fallen = sum(bool(seen.health) for seen in rest), len(view.order) - len(standing)
    counts = {"more of the party": heroes, "more foes": len(rest) - heroes, "fallen": fallen}
    left_out = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return [seen for seen in view.order if seen.name in kept], left_out
