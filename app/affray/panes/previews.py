"""Previews of a fight, for the screens on which one is chosen or set up."""

from itertools import pairwise

from affray.panes.order import order_rows
from affray.panes.view import FightView
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal
from affray_rules.text import Line, bad, counted, dim, joined, line, strong
from affray_saves.fights import loading
from affray_saves.fights.catalog import ListedFight

QUICK_TO_OPEN = 300_000
"""The size, in bytes, of the largest save that is loaded just for a preview."""
MOST_NAMES = 60
MOST_ORDER_ROWS = 20
MOST_TURNING_POINTS = 40
ORDER_WIDTH = 72


def describe_saved_fight(fight: ListedFight) -> list[Line]:
    """Describe a saved fight, or say what is wrong with its file."""
    header, summary = fight.header, fight.summary
    if not header or not summary:
        offer = "Enter copies what is whole into a new fight, and leaves this file alone."
        return [line(bad(fight.problem)), line(offer), line(dim(str(fight.path)))]
    others = [name for name in summary.combatants if name not in summary.players]
    facts = {
        "Players": ", ".join(summary.players),
        "Others": ", ".join(others[:MOST_NAMES]),
        "Party": summary.party,
        "What if": header.forked_from,
        "File": str(fight.path),
    }
    return [
        joined([strong(header.title), fight.cells()[1], f"{fight.when:%A %d %B %Y}"]),
        joined([summary.outcome, counted(summary.rounds, "round")]),
        *(line(dim(f"{label}: "), text) for label, text in facts.items() if text),
        *_story_so_far(fight),
    ]


def _story_so_far(fight: ListedFight) -> list[Line]:
    """Draw how everyone stands, and the turning points, if the save is quick to open."""
    try:
        if fight.path.stat().st_size > QUICK_TO_OPEN:
            return []
        history = loading.load(fight.path).history
    except (OSError, Refusal):
        return []
    view = FightView(history.now, history.steps, history.position, with_sheet=False)
    points = [
        line(dim(f"Round {before.round}"), " ", words[0])
        for before, step in pairwise(history.in_effect)
        for event, words, _ in step.log_lines
        if event.turning_point()
    ]
    order = order_rows(view, view.order[:MOST_ORDER_ROWS], ORDER_WIDTH)
    return [(), *order, (), *points[:MOST_TURNING_POINTS]]


def line_up(fight: Fight) -> list[Line]:
    """List who will be in a new fight, with their health."""
    rows = [
        line(
            strong(one.name),
            f" {one.health}/{one.sheet.health_max} ",
            bad("" if one.standing else f"{one.status} "),
            dim(one.sheet.summary()),
        )
        for one in fight
    ]
    if not rows:
        return [line(dim("Nobody yet. Combatants are added on the next screen."))]
    return rows
