"""Finding the rules in a game file that can be read, but would never do what they seem to say."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum
from affray_rules.errors import Refusal, quoted
from affray_rules.language.reading import Place, Problem

from .ability_faults import faults_of_influence
from .experience import LEVEL, XP
from .formula import (
    SAMPLE_NUMBER,
    Value,
    fill_in,
    is_as_bad,
    is_as_good,
    names_in,
    with_edge,
    work_out,
)
from .game_file import SIDE_TRIGGERS, WHOLE_NUMBER_KEYS, GameFile, RollRule
from .game_models import BUILT_IN_STATS
from .vocabulary import HEALTH_NAMES, Vocabulary

NAMES_THAT_START_AT_ZERO = ("rolls", "failures", "margin")
GOOD_NATURAL_KEYS = ("always_hits", "critical", "revives_on")
BAD_NATURAL_KEYS = ("always_misses", "fails_twice_on")
LOW_AND_HIGH_STAT = (1, 20)


def contradictions(
    rules: GameFile, vocabulary: Vocabulary, spoilt_tables: Collection[object]
) -> Iterator[Problem]:
    """Yield every contradiction in these rules. `spoilt_tables` have had faulty parts taken out."""
    if "stats" not in spoilt_tables:
        yield from _unworkable_formulas(rules)
    if rules.attack.roll:
        yield from edges_with_no_die(rules)
    yield from _naturals_on_every_roll(rules.attack, ("attack",), rules)
    yield from _limits_on_dice(rules)
    yield from _attack_contradictions(rules)
    yield from _armor_contradictions(rules, vocabulary)
    yield from _save_contradictions(rules)
    yield from _check_contradictions(rules, spoilt_tables)
    yield from _condition_contradictions(rules)
    if rules.experience and not {LEVEL, XP} <= set(vocabulary.numbers):
        yield Problem(("experience",), f"needs the stats {LEVEL} and {XP}, as plain numbers.")
    if sum(condition.sustains for condition in rules.condition.values()) > 1:
        yield Problem(("condition",), "only one condition can sustain others.")


def _try_out(formula: str, rules: GameFile, number: int | None = None) -> Sum:
    """Work a formula out for a sheet of defaults, or with `number` for each name but dice."""

    def value_of(name: str) -> Value:
        default: Value = SAMPLE_NUMBER
        if stat := rules.stats.get(name.removeprefix("target.")):
            default = stat.default
        elif name in NAMES_THAT_START_AT_ZERO:
            default = 0
        if isinstance(default, int):
            return default if number is None else number
        if name == "hp" or name.endswith(".hp"):  # Its dice are rolled before anyone fights.
            return SAMPLE_NUMBER if number is None else number
        return default

    return fill_in(formula, value_of)


def _has_dice(formula: str, rules: GameFile) -> bool:
    with suppress(Refusal):
        return bool(_try_out(formula, rules).terms)
    return False


def _unworkable_formulas(rules: GameFile) -> Iterator[Problem]:
    """Find the formulas that would be refused in the middle of a fight."""
    for place, formula in rules.formulas():
        try:
            _try_out(formula, rules)
        except Refusal as refusal:
            yield Problem(place, f"cannot be worked out with the defaults. {refusal}")
        if place[-1] in WHOLE_NUMBER_KEYS and _has_dice(formula, rules):
            yield Problem(place, "cannot have dice in it.")


def edges_with_no_die(rules: GameFile) -> Iterator[Problem]:
    """Find conditions that give advantage or disadvantage to a roll that cannot have either."""
    try:
        roll = _try_out(rules.attack.roll or "0", rules, SAMPLE_NUMBER)
        if with_edge(roll, 1) != roll:
            return
    except Refusal:
        return
    reason = "needs an attack roll with a single die to roll twice. Use modifiers."
    for name, condition in rules.condition.items():
        for key in ("attacks", "attacked", "attacked_in_melee", "attacked_at_range"):
            if getattr(condition, key):
                yield Problem(("condition", name, key), reason)


def _naturals_on_every_roll(rule: RollRule, place: Place, rules: GameFile) -> Iterator[Problem]:
    """Find natural rolls that are set at the wrong end of the dice, and so take in every roll."""
    if not rule.roll:
        return
    extremes: list[int] = []
    for number in LOW_AND_HIGH_STAT:  # A stat may be the number of dice.
        with suppress(Refusal):
            first_pool = next(_try_out(rule.roll, rules, number).pools(), Pool(0))
            extremes += first_pool.bounds()
    if not extremes:
        return
    good, bad = ("low", "high") if rule.low else ("high", "low")
    reason = f"takes in every roll, since {good} rolls are good here and {bad} ones bad."
    for keys, takes_in in ((GOOD_NATURAL_KEYS, is_as_good), (BAD_NATURAL_KEYS, is_as_bad)):
        for key in keys:
            threshold = getattr(rule, key, None)
            if isinstance(threshold, int) and all(
                takes_in(n, threshold, rule.low) for n in extremes
            ):
                yield Problem((*place, key), reason)


def _limits_on_dice(rules: GameFile) -> Iterator[Problem]:
    """Find a `least` or a `most` on a stat that can hold dice, where it would be ignored."""
    for name, stat in rules.stats.items():
        if name in BUILT_IN_STATS or isinstance(stat.default, str):
            for key in sorted({"least", "most"} & stat.model_fields_set):
                yield Problem(("stats", name, key), "does nothing for a stat that can hold dice.")


def _attack_contradictions(rules: GameFile) -> Iterator[Problem]:
    attack = rules.attack
    for key in ("always_hits", "always_misses", "critical"):
        if getattr(attack, key) is not None and not attack.roll:
            yield Problem(("attack", key), "needs a roll.")
    if attack.model_fields_set and not rules.has_attacks:
        yield Problem(("attack",), "does nothing while has_attacks is false.")


def _armor_contradictions(rules: GameFile, vocabulary: Vocabulary) -> Iterator[Problem]:
    armor = rules.armor
    if not armor:
        return
    if armor.wearing_stat and armor.wearing_stat not in vocabulary.numbers:
        reason = "needs a durability: the stat that wears, which is a plain number."
        yield Problem(("armor", "wears"), reason)
    if armor.durability and not armor.wearing_stat:
        yield Problem(("armor", "durability"), "does nothing until `wears` says when it falls.")


def _save_contradictions(rules: GameFile) -> Iterator[Problem]:
    if rules.save and not rules.abilities:
        names = names_in(rules.save.roll, rules.save.need)
        if "score" in names or "bonus" in names:
            yield Problem(("save", "abilities"), "is missing, and score and bonus come from it.")


def _condition_contradictions(rules: GameFile) -> Iterator[Problem]:
    figures = dict.fromkeys((*rules.stats, *HEALTH_NAMES), SAMPLE_NUMBER)
    for name, condition in rules.condition.items():
        for fault in faults_of_influence(condition, rules):
            yield Problem(("condition", name), fault)
        amounts: dict[Place, Value] = {("heals",): condition.heals or 0}
        for stat, amount in condition.modifiers.items():
            amounts["modifiers", stat] = amount
            if stat not in rules.modifiable:
                reason = f"does nothing, since no {stat} roll of this game can take it."
                yield Problem(("condition", name, "modifiers", stat), reason)
        for place, amount in amounts.items():
            try:
                work_out(amount, figures)
            except Refusal as refusal:
                yield Problem(("condition", name, *place), str(refusal))


def _check_contradictions(rules: GameFile, spoilt_tables: Collection[object]) -> Iterator[Problem]:
    for index, check in enumerate(rules.check):
        yield from _naturals_on_every_roll(check, ("check", index), rules)
        if check.by == "side" and not SIDE_TRIGGERS.issuperset(check.when):
            reason = "for a side can only be first death, half down or ally down."
            yield Problem(("check", index, "when"), reason)
        if "spilled" in check.when and not rules.zero.spills_into and "zero" not in spoilt_tables:
            yield Problem(("check", index, "when"), "spilled needs spills_into, under [zero].")
        if check.damage_fails and "dying" not in check.when:
            yield Problem(("check", index, "damage_fails"), 'needs when = "dying".')
        if any(earlier.name == check.name for earlier in rules.check[:index]):
            yield Problem(("check", index, "name"), f"{quoted(check.name)} is there twice.")
