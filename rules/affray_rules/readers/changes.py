"""What a fight did to each player character."""

from affray_rules.engine.events.roster import Edited, Joined
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.stored import from_save


def _figures(fight: Fight, one: Combatant) -> Raw:
    facts = fight.game.reports.facts(fight, one)
    return {
        "health": one.health,
        **{k.upper() if len(k) < 4 else k.replace("_", " "): v for k, v in facts["stats"].items()},
        **{f"{piece['name']} HP": piece["hp"] for piece in facts.get("armor", ())},
        **{f"{name} %": rating for name, rating in facts.get("skills", {}).items()},
        **fight.game.reports.lasting_stats(one),
        "coin": one.sheet.coin,
    }


def _arrivals(history: History) -> dict[str, Sheet]:
    fight = history.now
    arrivals: dict[str, Sheet] = {}
    for step in history.in_effect:
        for event in step.events:
            # Editing a sheet in the line-up is part of arriving.
            if isinstance(event, Joined) or (isinstance(event, Edited) and not step.round):
                arrivals[event.who] = from_save(fight.game.sheet, event.sheet)
    return {t: s for t, s in arrivals.items() if fight[t].sheet.player and not fight[t].dismissed}


def what_rose(history: History) -> dict[str, list[tuple[str, int, int]]]:
    """By tag, each figure that rose, from what and to what. Recovering is not rising."""
    fight, risen = history.now, {}
    for tag, sheet in _arrivals(history).items():
        before = _figures(fight, fight.game.combatant(tag, sheet.fresh()))
        after = _figures(fight, fight.game.combatant(tag, fight[tag].sheet.fresh()))
        risen[tag] = [
            (name, was, now)
            for name, now in after.items()
            if isinstance(now, int) and now > (was := before.get(name) or 0)
            if name.lower() != sheet.health_field
        ]
    return risen


def what_changed(history: History) -> list[tuple[Combatant, list[str]]]:
    fight, changed = history.now, []
    for tag, sheet in _arrivals(history).items():
        before = _figures(fight, fight.game.combatant(tag, sheet))
        after = _figures(fight, fight.game.combatant(tag, fight[tag].sheet))
        differences = [
            f"{name} {before.get(name, 0)}→{after.get(name, 0)}"
            for name in before | after
            if before.get(name) != after.get(name) and name.lower() != sheet.health_field
        ]
        changed.append((fight[tag], differences))
    return changed
