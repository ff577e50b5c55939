"""Finding the parts of an ability that its game would pass over in silence, or could not play."""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches

from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import Place, Problem
from affray_rules.text import listed
from affray_rules.words import folded

from .abilities import Ability, Action, Attack, Effects, Rider, Spell, Trait
from .counter import HIGHEST_SLOT, Counter, slots_of_level
from .formula import FIGURES, SAMPLE_NUMBER, WHOLE_FIGURES, names_in_figure, work_out
from .game_file import GameFile
from .influence import ALL, FULL_HEALTH, MAGIC, Influence
from .vocabulary import CASTING_NAMES, DAMAGE_DEALT, HEALTH_NAMES, check_damage_types

NEED_A_CONDITION = ("until", "save_ends", "broken_by", "escape", "holds", "also", "grants")
FIGURES_BEFORE_DAMAGE = (
    "damage",
    "damage_at_half",
    "bonus",
    "targets",
    "times",
    "pool",
    "most_hp",
    "stops_spell",
    "parries",
    "blocks",
)
"""These are needed before any damage is known, so their formulas cannot name it."""
CRITICAL = "critical"


def _save_names(rules: GameFile) -> tuple[str, ...]:
    """Return what an ability's `save` can be: an ability, or "save" in a game that has none."""
    if rules.abilities:
        return rules.abilities
    return ("save",) if rules.save else ()


def save_meant_by(word: str, rules: GameFile) -> str:
    """Return the save that a word begins with, as "dex" for "Dexterity", or an empty string."""
    saves = [name for name in _save_names(rules) if folded(word).startswith(name)]
    return max(saves, key=len, default="")


def faults_of(
    ability: Effects, rules: GameFile, counters: Iterable[Counter] | None, place: Place = ()
) -> Iterator[Problem]:
    """Yield every fault of an ability, and of the riders and traits inside it.

    `counters` are those of whoever has the ability, or None if they are not known.
    """
    faults = [
        *_faults_of_figures(ability, rules),
        *_faults_of_names(ability, rules),
        *_idle_fields(ability),
    ]
    if isinstance(ability, Action) and ability.bonus and not rules.attack.uses_bonus:
        faults.append("has a bonus, which this game's attack roll does not use.")
    if isinstance(ability, Action):
        faults += _faults_of_reaction(ability)
    if isinstance(ability, Ability) and ability.spends and counters is not None:
        known = [counter.name for counter in counters] + list(rules.counter)
        slots = map(slots_of_level, range(1, HIGHEST_SLOT + 1))
        if folded(ability.spends) not in map(folded, (*known, *slots)):
            near = hint(ability.spends, known)
            faults.append(f"spends {quoted(ability.spends)}, which is no counter. {near}")
    if isinstance(ability, Trait):
        faults += [*faults_of_influence(ability, rules), *_faults_of_trigger(ability, rules)]
    yield from (Problem(place, fault) for fault in faults)
    for key in ("then", "grants"):
        for index, inner in enumerate(getattr(ability, key)):
            yield from faults_of(inner, rules, counters, (*place, key, index))
            if isinstance(inner, Rider) and inner.failed_by and not ability.save:
                yield Problem((*place, key, index), "failed_by needs a save before it.")


def _faults_of_figures(ability: Effects, rules: GameFile) -> Iterator[str]:
    """Find the formulas that name no stat, and the damage of no known type."""
    names = [*rules.stats, *HEALTH_NAMES, *CASTING_NAMES]
    figures = {key: getattr(ability, key, None) for key in FIGURES}
    figures |= {f"modifier {stat}": amount for stat, amount in ability.modifiers.items()}
    for key, figure in figures.items():
        if not isinstance(figure, str):
            continue
        known = names if key in FIGURES_BEFORE_DAMAGE else [*names, DAMAGE_DEALT]
        is_standing = isinstance(ability, Trait) and not ability.condition and key not in FIGURES
        if is_standing:  # It is worked out once, so it can name nothing that changes by the blow.
            known = [name for name in names if name != "health"]
        try:
            result = work_out(figure, dict.fromkeys(known, SAMPLE_NUMBER))
        except Refusal as refusal:
            unknown = [name for name in names_in_figure(figure) if name not in known]
            reasons = (f"{quoted(name)} is no stat. {hint(name, known)}" for name in unknown)
            yield f"{key}: {' '.join(reasons) or refusal}"
            continue
        adds_to_a_stat = is_standing and key.split()[-1] not in rules.modifiable_rolls
        if (key in WHOLE_FIGURES or adds_to_a_stat) and not isinstance(result, int):
            yield f"{key} should be a number, or a formula with no dice."
        elif key.startswith("damage"):
            try:
                check_damage_types(str(result), rules.damage_types)
            except Refusal as refusal:
                yield str(refusal)


def _faults_of_names(ability: Effects, rules: GameFile) -> Iterator[str]:
    """Find the saves, conditions and modifiers that the game does not have."""
    given = (ability.condition, ability.worsens, *ability.also)
    yield from slips_for_conditions("gives", filter(None, given), rules)
    yield from slips_for_conditions("names", (*ability.needs, *ability.cures), rules)
    if ability.save and not save_meant_by(ability.save, rules):
        saves = _save_names(rules)
        choices = f"It should be {listed(saves, 'or')}." if saves else "This game has no saves."
        yield f"{quoted(ability.save)} is no save. {choices}"
    yield from _unknown("modifiers", ability.modifiers, [*rules.modifiable, FULL_HEALTH])


def slips_for_conditions(verb: str, names: Iterable[str], rules: GameFile) -> Iterator[str]:
    """Find the names that are nearly the game's conditions. Any other is one of the GM's own."""
    for name in map(folded, names):
        if name not in rules.condition and (meant := _condition_meant_by(name, rules)):
            yield f"{verb} {quoted(name)}, which has no rules. Did you mean {quoted(meant)}?"


def _condition_meant_by(word: str, rules: GameFile) -> str:
    """Return the game's condition that a word seems to be a slip for, or an empty string."""
    participle = f"{re.escape(word)}.?(?:e?d|ing)"  # As "stunned" is of "stun".
    for name in rules.condition:
        if re.fullmatch(participle, name):
            return name
    close = get_close_matches(word, rules.condition, n=1, cutoff=0.85)
    return close[0] if close else ""


def _idle_fields(ability: Effects) -> Iterator[str]:
    """Find the fields that do nothing without some other field."""
    if not ability.condition:
        idle = [key for key in NEED_A_CONDITION if getattr(ability, key)]
        if ability.rounds and not isinstance(ability, Spell):
            idle.append("rounds")
        if ability.modifiers and not isinstance(ability, Trait):
            idle.append("modifiers")
        yield from (f"{key} does nothing without a condition." for key in idle)
    for key in ("save_ends", "once"):
        if getattr(ability, key) and not ability.save:
            yield f"{key} does nothing without a save."
    if isinstance(ability, Attack) and ability.by_the_point and not ability.heal:
        yield "by_the_point does nothing without heal."
    if ability.main_threat and not ability.unplayed:
        yield "main_threat does nothing without unplayed."
    if ability.worsens and not ability.save_ends:
        yield "worsens does nothing without save_ends."


def _faults_of_reaction(action: Action) -> Iterator[str]:
    if action.answers not in (None, "their own hit") and action.takes != "reaction":
        yield 'answers needs takes = "reaction".'
    if action.guards and action.answers != "a hit":
        yield 'parries, halves and blocks need answers = "a hit".'
    if action.parries is not None and (action.halves or action.blocks is not None):
        yield "parries cannot go with halves or blocks. Make two reactions of it."


def _faults_of_trigger(trait: Trait, rules: GameFile) -> Iterator[str]:
    """Find what keeps a trait from ever being set off, or from doing as it says."""
    if trait.has_effects and not trait.when:
        yield "needs a when, to set off its effects."
    if trait.survives != (trait.when == "drops") and trait.has_effects:
        yield 'survives goes with when = "drops", and no other effect does.'
    if trait.frees and not trait.save:
        yield "frees does nothing without a save."
    if trait.lingers and not (trait.when == "turn start" and trait.heal):
        yield 'lingers needs a heal, and when = "turn start".'
    if trait.during:
        yield from slips_for_conditions("names", [trait.during], rules)
    if rules.damage_types:
        yield from _unknown("set_off_by", trait.set_off_by, rules.damage_types)
        yield from _unknown("stopped_by", trait.stopped_by, [*rules.damage_types, CRITICAL])


def faults_of_influence(influence: Influence, rules: GameFile) -> Iterator[str]:
    """Find the words in a condition or a trait that mean nothing in this game."""
    saves, types = _save_names(rules), rules.damage_types
    against = [ALL, MAGIC, *saves, *types, *rules.condition]
    yield from _unknown("fails_saves", influence.fails_saves, saves)
    yield from _unknown("evades", influence.evades, saves)
    yield from _unknown("save_advantage", influence.save_advantage, against)
    yield from _unknown("save_disadvantage", influence.save_disadvantage, against)
    nonmagical = [f"nonmagical {kind}" for kind in types]
    yield from _unknown("resist", influence.resist, [ALL, *types, *nonmagical])
    yield from _unknown("immune", influence.immune, [ALL, *types, *nonmagical, *rules.condition])
    yield from _unknown("absorbs", influence.absorbs, types)
    if (influence.save_advantage or influence.save_disadvantage) and not rules.save:
        yield "gives an edge on saves, and this game has none."


def _unknown(key: str, words: Iterable[str], known: Collection[str]) -> Iterator[str]:
    for word in words:
        if word not in known:
            yield f"{key} cannot take {quoted(word)}. {hint(word, known)}"
