"""At half their wounds, most creatures think of running."""

from affray_rules.dice.pool import Roll
from affray_rules.engine.harm import become

from .counting import PLAIN
from .events import MoraleTested
from .experience import use
from .fighter import Fighter, TerrisiDraft, TerrisiFight


def rolls_morale(one: Fighter) -> bool:
    sheet = one.sheet
    return not sheet.fearless and (not sheet.player if sheet.morale is None else sheet.morale)


def wounds_to_morale(one: Fighter) -> int:
    """The smallest loss that calls for a roll."""
    return max(1, one.health - one.sheet.wounds // 2)


def losses_calling_for_morale(one: Fighter) -> range:
    return range(wounds_to_morale(one), one.health if one.standing and rolls_morale(one) else 0)


def morale_roll(fight: TerrisiFight, one: Fighter) -> Roll:
    sheet, rules = one.sheet, fight.settings
    target = sheet.morale_target or rules.morale_target
    need = rules.morale_successes if sheet.morale_successes is None else sheet.morale_successes
    return one.dice("wp", "morale", PLAIN, target, ("shaken", -one.morale_rolls), need=need)


def face_morale(draft: TerrisiDraft, one: Fighter) -> None:
    roll = morale_roll(draft.fight, one)
    passed = roll.passes(use(draft, one, "wp", roll))
    draft.emit(MoraleTested(who=one.tag, passed=passed))
    if not passed:
        become(draft, one, "fled")
