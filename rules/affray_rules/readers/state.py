"""The state of a fight, as `show --json` gives it."""

from affray_rules.engine.fight import Fight
from affray_rules.engine.model import Raw
from affray_rules.engine.turns import turn_order


def state_of(fight: Fight, step: int) -> Raw:
    return {
        "rules": fight.game.name,
        "round": fight.round,
        "step": step,
        "active": fight.active.name if fight.active else None,
        "ended": fight.ended,
        "winner": fight.winner or None,
        "combatants": [
            {
                "name": one.name,
                "tag": one.tag,
                "side": one.side,
                "player": one.sheet.player,
                "hidden": one.sheet.hidden,
                "status": one.status,
                "health": one.health,
                "health_max": one.sheet.health_max,
                "initiative": one.initiative,
                "conditions": [condition.name for condition in one.conditions],
                "stats": {},
                "armor": [],
                "skills": {},
            }
            | fight.game.facts(fight, one)
            for one in turn_order(fight)
        ],
    }
