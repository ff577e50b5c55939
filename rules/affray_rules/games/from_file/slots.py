"""The gaps in the commands of games from files."""

import re
from typing import NamedTuple

from affray_rules.dice.expression import Expression, is_dice, parse_dice
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.slots import Choice, Option, Scope, Slot, Who
from affray_rules.words import folded, matches, pick, whole_number

from .attacks import EDGES, Manner
from .creature import Creature, rules_of
from .schema.vocabulary import UNTYPED

MULTIATTACK, MAGIC, CRITICAL = "Multiattack", "magic", "critical"
ON_A_PASS = ("half", "none")
SYNONYMS = {"adv": "advantage", "dis": "disadvantage", "magical": MAGIC, "crit": CRITICAL}


def _full_word(text: str) -> str:
    return SYNONYMS.get(folded(text), folded(text))


class Targets(Who):
    """A key asks for several only of someone who has an attack that can catch several."""

    def asks_for_several(self, scope: Scope) -> bool:
        one: Creature = scope.subject
        return any(attack.save and one.sheet.can_make(attack) for attack in one.sheet.attacks)


def attack_options(scope: Scope) -> list[Option]:
    one: Creature = scope.subject
    sheet = one.sheet
    routine = [Option(MULTIATTACK, ", ".join(sheet.multiattack))] if sheet.multiattack else []
    attacks = list(sheet.attacks)
    if len(scope.values[1]) > 1:
        routine, attacks = [], sorted(attacks, key=lambda a: (not a.save, not a.damage))
    elif (
        scope.fight.running
        and one is not scope.fight.active
        and any(map(sheet.is_off_turn, attacks))
    ):
        routine, attacks = [], sorted(attacks, key=lambda a: not sheet.is_off_turn(a))
    options = [
        Option(a.name, sheet.summary_of(a) + " (spent)" * (not sheet.can_make(a))) for a in attacks
    ]
    return (
        routine + options if routine or not sheet.multiattack else [*options, Option(MULTIATTACK)]
    )


class WhichAttack(Choice):
    def is_asked(self, scope: Scope) -> bool:
        return len(self.options(scope)) > 1

    def take(self, scope: Scope, spare: int) -> str:
        first = scope.words[0]
        is_named = any(
            folded(o.word).startswith(folded(first.text) + " ") for o in self.options(scope)
        )
        if not (first.quoted or is_named) and _full_word(first.text) in (*EDGES, MAGIC):
            return ""
        return super().take(scope, spare)


class AttackManner(Slot):
    def take(self, scope: Scope, spare: int) -> Manner:
        said = {
            pick(_full_word(word.text), (*EDGES, MAGIC), "way to attack") for word in scope.words
        }
        scope.words.clear()
        if len(edges := said - {MAGIC}) > 1:
            raise Refusal("Say only one of adv, dis and flat.")
        return Manner("".join(edges), MAGIC in said)

    def __str__(self) -> str:
        return "[adv|dis|flat] [magic]"


class DamageAmount(Slot):
    """A number or dice, up to the last word with a figure in it: `2d6 fire + 1d4`."""

    def take(self, scope: Scope, spare: int) -> Expression:
        words = [word.text for word in scope.words]
        last = max(
            (n for n, word in enumerate(words) if re.search("[0-9]", word) or is_dice(word)),
            default=0,
        )
        del scope.words[: last + 1]
        text = " ".join(words[: last + 1])
        dice = parse_dice(str(text if whole_number(text) is None else whole_number(text)))
        if dice.need is not None or dice.whole.bounds()[1] < 0:
            raise Refusal(
                f"{self.name.upper()} should be a number from 0, or dice, not {quoted(text)}."
            )
        types = rules_of(scope.fight).damage_types
        labelled = (
            part._replace(
                label=pick(part.label, (*types, UNTYPED), "type of damage")
                if part.label and types
                else part.label
            )
            for part in dice.parts
        )
        return dice._replace(parts=tuple(labelled))


class DamageWords(NamedTuple):
    """The words after an amount."""

    type: str = ""
    magic: bool = False
    critical: bool = False
    scale: str = ""

    def of(self, damage: Expression) -> Expression:
        *first, last = damage.parts
        parts = (*first, last._replace(label=self.type or last.label))
        return damage._replace(parts=parts, scale=self.scale or damage.scale)


def _damage_type_options(scope: Scope) -> list[Option]:
    people: list[Creature] = scope.values[0]
    guarded = {
        w.split()[-1]
        for c in people
        for w in (*c.sheet.resist, *c.sheet.immune, *c.sheet.vulnerable)
    }
    types = rules_of(scope.fight).damage_types
    return [Option(UNTYPED), *(Option(t, "changed by their sheet" * (t in guarded)) for t in types)]


class WhichDamageWords(Choice):
    """A type, `magic` and `critical`. After a save, `half` is left for the next slot."""

    before_a_pass: bool = False

    def is_asked(self, scope: Scope) -> bool:
        matters = any(option.about for option in self.options(scope))
        return matters or self.before_a_pass

    def take(self, scope: Scope, spare: int) -> DamageWords:  # type: ignore[override]
        kind, types = DamageWords(), [option.word for option in self.options(scope)]
        while scope.words and not (self.before_a_pass and self._is_on_a_pass(scope, types)):
            word = _full_word(scope.take_name(types, len(scope.words)).text)
            if word in (MAGIC, CRITICAL):
                kind = kind._replace(magic=True) if word == MAGIC else kind._replace(critical=True)
            elif word in ("half", "quarter", "double", "triple") and not kind.scale:
                kind = kind._replace(scale=word)
            elif kind.type:
                raise Refusal(
                    f"{quoted(word)} is too much. Two types are given as in: 4 fire + 3 cold."
                )
            elif not matches(word, types):
                raise Refusal(f"{quoted(word)} is no type of damage. {hint(word, types[1:])}")
            else:
                kind = kind._replace(type=pick(word, types, "type"))
        return kind

    def _is_on_a_pass(self, scope: Scope, types: list[str]) -> bool:
        word = scope.words[0].text
        return len(scope.words) == 1 and bool(matches(word, ON_A_PASS)) and not matches(word, types)


def damage_words_slot(before_a_pass: bool = False) -> WhichDamageWords:
    return WhichDamageWords(
        "type", _damage_type_options, before_a_pass, optional=True, default=DamageWords()
    )


def counter_options(scope: Scope) -> list[Option]:
    """Also the stats that play can lower."""
    one: Creature = scope.subject
    counters = (Option(c.name, f"{c.left} of {c.uses} left") for c in one.sheet.counters)
    options = [
        *counters,
        *(Option(stat, str(one.stat(stat))) for stat in one.rules.lowerable_stats),
    ]
    if not options:
        raise Refusal(f"{one.name} has no counters. `counter` gives one, as the sheet form does.")
    return options
