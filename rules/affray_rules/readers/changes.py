"""What a fight did to each player character."""

from typing import NamedTuple

from affray_rules.engine.events.roster import Edited, Joined
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.stored import from_save

LONGEST_ABBREVIATION = 3


class Rise(NamedTuple):
    """A figure that was higher after the fight than before it."""

    name: str
    was: int
    now: int


def what_rose(history: History) -> dict[str, list[Rise]]:
    """Return, by tag, the figures of each player character that rose. Recovering is not rising."""
    fight = history.now
    rises: dict[str, list[Rise]] = {}
    for tag, sheet in _sheets_on_arrival(history).items():
        before = _figures_by_label(fight, tag, sheet.fully_rested())
        after = _figures_by_label(fight, tag, fight[tag].sheet.fully_rested())
        rises[tag] = []
        for name, now in after.items():
            was = before[name] if before.get(name) else 0
            if isinstance(now, int) and now > was and name.lower() != sheet.health_field:
                rises[tag].append(Rise(name, was, now))
    return rises


def what_changed(history: History) -> list[tuple[Combatant, list[str]]]:
    """Return each player character with their figures that changed, such as `health 12→7`."""
    fight = history.now
    changed = []
    for tag, sheet in _sheets_on_arrival(history).items():
        before = _figures_by_label(fight, tag, sheet)
        after = _figures_by_label(fight, tag, fight[tag].sheet)
        differences = [
            f"{name} {before.get(name, 0)}→{after.get(name, 0)}"
            for name in before | after
            if before.get(name) != after.get(name) and name.lower() != sheet.health_field
        ]
        changed.append((fight[tag], differences))
    return changed


def _sheets_on_arrival(history: History) -> dict[str, Sheet]:
    """Return, by tag, the sheet with which each member of the party came to the fight."""
    fight = history.now
    sheets: dict[str, Sheet] = {}
    for step in history.in_effect:
        for event in step.events:
            if isinstance(event, Joined):
                sheets[event.who] = from_save(fight.game.sheet, event.sheet)
            elif isinstance(event, Edited) and not step.round:
                # Editing a sheet in the line-up is part of arriving.
                sheets[event.who] = event.applied_to(sheets[event.who])
    return {
        tag: sheet
        for tag, sheet in sheets.items()
        if fight[tag].sheet.player and not fight[tag].dismissed
    }


def _figures_by_label(fight: Fight, tag: str, sheet: Sheet) -> Raw:
    """Return the figures that someone with this sheet, and no conditions, would have."""
    one = fight.game.combatant(tag, sheet)
    facts = fight.game.reports.facts(fight, one)
    return {
        "health": one.health,
        **{_stat_label(key): value for key, value in facts["stats"].items()},
        **{f"{piece['name']} HP": piece["hp"] for piece in facts.get("armor", ())},
        **{f"{name} %": rating for name, rating in facts.get("skills", {}).items()},
        **fight.game.reports.lasting_stats(one),
        "coin": one.sheet.coin,
    }


def _stat_label(key: str) -> str:
    return key.upper() if len(key) <= LONGEST_ABBREVIATION else key.replace("_", " ")
