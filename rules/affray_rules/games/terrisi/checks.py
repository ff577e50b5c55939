"""Attribute checks, skill checks and battles of will."""

from fractions import Fraction

from affray_rules.dice.counting import FROM_0_TO_99
from affray_rules.dice.pool import Pool, Roll
from affray_rules.engine.conditions import grant
from affray_rules.errors import Refusal
from affray_rules.words import folded

from .counting import COMBAT, PLAIN
from .events import Rose
from .experience import practise, use
from .fighter import Fighter, TerrisiDraft, shown
from .outcomes import GRADES, Acted, Checked, SkillTried, WillsDecided
from .weapons import weight_dice

DONE = GRADES.index("done")
UNTRAINED, UNTRAINED_TRIES, FIRST_RATING = 10, 3, 5
OBJECT_TARGET = 4


def check_roll(one: Fighter, attribute: str, difficulty: int) -> Roll:
    weight = weight_dice(one.sheet.in_hand() if attribute == "ws" else None)
    return one.dice(attribute, f"{shown(attribute)} check", PLAIN, difficulty, weight, need=DONE)


def check(draft: TerrisiDraft, one: Fighter, attribute: str, difficulty: int) -> None:
    successes = use(draft, one, attribute, check_roll(one, attribute, difficulty))
    draft.emit(
        Checked(who=one.tag, attribute=attribute, successes=successes, passed=successes >= DONE)
    )


def known_as(one: Fighter, skill: str) -> str | None:
    return next((name for name in one.sheet.skills if folded(name) == folded(skill)), None)


def skill_rolls(one: Fighter, skill: str) -> list[Roll]:
    """All of them must pass: one with the skill, three without."""
    name = known_as(one, skill)
    rating, tries = (one.sheet.skills[name], 1) if name else (UNTRAINED, UNTRAINED_TRIES)
    label = name or f"untrained {skill}"
    return [Roll(label, Pool(1, 100, FROM_0_TO_99), need=rating - 1, low=True)] * tries


def skill_chance(one: Fighter, skill: str) -> Fraction:
    rolls = skill_rolls(one, skill)
    return rolls[0].chance() ** len(rolls)


def try_skill(draft: TerrisiDraft, one: Fighter, skill: str) -> bool:
    passed = all(roll.passes(draft.roll(one, roll)) for roll in skill_rolls(one, skill))
    draft.emit(SkillTried(who=one.tag, skill=skill, passed=passed))
    if name := known_as(one, skill):
        practise(draft, one, "skill", name)
    elif passed:
        draft.emit(Rose(who=one.tag, sort="skill", name=skill, to=FIRST_RATING))
    for granting, effect in one.sheet.grants.items():
        if passed and folded(granting) == folded(skill):
            grant(draft, one, effect)
    return passed


def will_rolls(one: Fighter, other: Fighter | int) -> tuple[Roll, Roll]:
    """An object is given as its WP."""
    if isinstance(other, int):
        ours = one.dice("wp", "will", COMBAT, OBJECT_TARGET)
        return ours, Roll("will", Pool(other, 6, COMBAT, one.sheet.target))
    ours = one.dice("wp", "will", COMBAT, other.sheet.target)
    return ours, other.dice("wp", "will", COMBAT, one.sheet.target)


def battle_of_wills(draft: TerrisiDraft, one: Fighter, other: Fighter | int) -> None:
    tag = "" if isinstance(other, int) else other.tag
    draft.emit(Acted(who=one.tag, act="will", other=tag))
    while True:
        ours, theirs = will_rolls(one, other)
        if not ours.pool.dice and not theirs.pool.dice:
            raise Refusal("Neither side has a WP die to roll.")
        margin = use(draft, one, "wp", ours)
        margin -= (
            draft.roll(None, theirs) if isinstance(other, int) else use(draft, other, "wp", theirs)
        )
        if margin:
            draft.emit(WillsDecided(who=one.tag, winner=one.tag if margin > 0 else tag))
            return
        draft.remark(one, "A tie: again", "dim", depth=1)
