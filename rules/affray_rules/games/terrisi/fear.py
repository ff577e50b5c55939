"""Some creatures freeze their foes to the spot."""

from affray_rules.dice.pool import Roll
from affray_rules.engine.fight import Fight, remembered
from affray_rules.engine.harm import become
from affray_rules.engine.table import Table

from .events import FearFaced
from .experience import use
from .fighter import Fighter

SUCCESSES = 4


@remembered
def _sources(fight: Fight[Fighter]) -> list[Fighter]:
    return [one for one in fight if one.sheet.fear and one.standing and not one.late]


def fear_faced(fight: Fight[Fighter], one: Fighter) -> int:
    """The highest fear that they have not yet passed, or 0."""
    worst = max((foe.sheet.fear for foe in _sources(fight) if foe.side != one.side), default=0)
    return worst if worst > one.braved and not one.sheet.fearless else 0


def fear_roll(fight: Fight[Fighter], one: Fighter) -> Roll:
    return one.dice("wp", "fear", "plain", fear_faced(fight, one), need=SUCCESSES)


def must_face_fear(fight: Fight[Fighter]) -> list[Fighter]:
    if fight.under_way or not _sources(fight):
        return []
    due = (one for one in fight if one.fear_round < fight.round and one.standing and not one.late)
    return [one for one in due if fear_faced(fight, one)]


def face_fear(table: Table[Fighter]) -> None:
    for one in must_face_fear(table.fight):
        roll = fear_roll(table.fight, one)
        passed = roll.passes(use(table, one, "wp", roll))
        table.emit(FearFaced(who=one.tag, number=roll.pool.target, passed=passed))
        if not passed and one.status == "frozen":
            table.remark(one, f"  {one.name} is still frozen", "warn")
        become(table, one, "fighting" if passed else "frozen")


def free_the_frozen(table: Table[Fighter]) -> None:
    for one in table.fight:
        if one.status == "frozen" and not fear_faced(table.fight, one):
            become(table, one, "fighting", "nothing is left to fear")
