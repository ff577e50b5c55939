"""What is shown of a fight before it is opened."""

from itertools import pairwise

from affray.panes.order import order_rows
from affray.panes.view import FightView
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal
from affray_rules.text import Line, bad, counted, dim, joined, line, strong
from affray_saves.fights import loading
from affray_saves.fights.catalog import Listed

QUICK_TO_OPEN = 300_000


def saved_fight(fight: Listed) -> list[Line]:
    header, summary = fight.header, fight.summary
    if not header or not summary:
        offer = "Enter copies what is whole into a new fight, and leaves this file alone."
        return [line(bad(fight.problem)), line(offer), line(dim(str(fight.path)))]
    others = [name for name in summary.combatants if name not in summary.players]
    facts = {
        "Players": ", ".join(summary.players),
        "Others": ", ".join(others[:60]),
        "Party": summary.party,
        "What if": header.forked_from,
        "File": str(fight.path),
    }
    return [
        joined([strong(header.title), fight.cells()[1], f"{fight.when:%A %d %B %Y}"]),
        joined([summary.outcome, counted(summary.rounds, "round")]),
        *(line(dim(f"{label}: "), text) for label, text in facts.items() if text),
        *_story(fight),
    ]


def _story(fight: Listed) -> list[Line]:
    """How everyone stands, and the turning points, if the save is quick to open."""
    try:
        if fight.path.stat().st_size > QUICK_TO_OPEN:
            return []
        history = loading.load(fight.path).history
    except (OSError, Refusal):
        return []
    view = FightView(history.now, history.steps, history.position, with_sheet=False)
    points = [
        line(dim(f"Round {before.round}"), " ", said[0])
        for before, step in pairwise(history.in_effect)
        for event, said, _ in step.told
        if event.turning_point()
    ]
    return [(), *order_rows(view, view.order[:20], 72), (), *points[:40]]


def line_up(fight: Fight) -> list[Line]:
    return [
        line(
            strong(one.name),
            f" {one.health}/{one.sheet.health_max} ",
            bad("" if one.standing else f"{one.status} "),
            dim(one.sheet.summary()),
        )
        for one in fight
    ] or [line(dim("Nobody yet. Combatants are added on the next screen."))]
