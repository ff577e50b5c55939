"""Some creatures freeze their foes to the spot."""

from affray_rules.dice.pool import Roll
from affray_rules.engine.census import census
from affray_rules.engine.harm import become
from affray_rules.engine.memo import cached_until_event, cached_until_lineup_changes

from .counting import PLAIN
from .events import FearFaced
from .experience import use
from .fighter import Fighter, TerrisiDraft, TerrisiFight

SUCCESSES = 4


@cached_until_lineup_changes
def _fearsome(fight: TerrisiFight) -> list[Fighter]:
    return [one for one in fight if one.sheet.fear]


@cached_until_event
def _worst_fears(fight: TerrisiFight) -> dict[str, int]:
    """For each side that has one, the highest fear that its foes cause."""
    caused = {(c.sheet.fear, c.side) for c in _fearsome(fight) if c.standing and not c.late}
    sides = census(fight).standing
    return {side: fear for fear, by in sorted(caused) for side in sides if side != by}


def fear_faced(fight: TerrisiFight, one: Fighter) -> int:
    """The highest fear that they have not yet passed, or 0."""
    worst = _worst_fears(fight).get(one.side, 0)
    return worst if worst > one.braved and not one.sheet.fearless else 0


def fear_roll(fight: TerrisiFight, one: Fighter) -> Roll:
    return one.dice("wp", "fear", PLAIN, fear_faced(fight, one), need=SUCCESSES)


def must_face_fear(fight: TerrisiFight) -> list[Fighter]:
    if fight.under_way or not (worst := _worst_fears(fight)):
        return []
    due = [c for c in fight if c.fear_round < fight.round and c.braved < worst.get(c.side, 0)]
    return [one for one in due if one.standing and not one.late and fear_faced(fight, one)]


def face_fear(draft: TerrisiDraft) -> None:
    fight = draft.fight
    for one, roll in [(one, fear_roll(fight, one)) for one in must_face_fear(fight)]:
        passed = roll.passes(use(draft, one, "wp", roll))
        draft.emit(FearFaced(who=one.tag, number=roll.pool.target, passed=passed))
        if not passed and one.status == "frozen":
            draft.remark(one, f"{one.name} is still frozen", "warn", depth=1)
        become(draft, one, "fighting" if passed else "frozen")


def free_the_frozen(draft: TerrisiDraft) -> None:
    fight = draft.fight
    for one in [one for one in fight if one.status == "frozen" and not fear_faced(fight, one)]:
        become(draft, one, "fighting", "nothing is left to fear")
