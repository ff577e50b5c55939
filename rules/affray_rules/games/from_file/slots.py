"""The slots, or typed gaps, that the commands of games from files have of their own."""

import re
from typing import NamedTuple

from affray_rules.dice.expression import Expression, is_dice, parse_dice
from affray_rules.engine.model import named
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.slots import Choice, Number, Option, Scope, Slot, Who
from affray_rules.words import Word, folded, matches, pick, whole_number

from .abilities.use import Manner
from .bonuses import summary_as_it_stands
from .creature import Creature, FileFight, rules_of
from .damage import Defence
from .moves import MULTIATTACK
from .rounds import coming_plan
from .schema.abilities import Attack
from .schema.ability_faults import CRITICAL
from .schema.influence import MAGIC
from .schema.vocabulary import UNTYPED
from .trial import EDGES

REACHES = ("melee", "ranged")
MANNER_WORDS = (*EDGES, MAGIC, CRITICAL, *REACHES)
SCALES = ("half", "quarter", "double", "triple")
ON_A_PASS = ("half", "none")
SYNONYMS = {"adv": "advantage", "dis": "disadvantage", "crit": CRITICAL}
SYNONYMS |= {"m": MAGIC, "magical": MAGIC}


def _full_word(text: str) -> str:
    """Return a word with its case folded, and in full if it is short for one, as "adv" is."""
    return SYNONYMS.get(folded(text), folded(text))


def is_a_manner(text: str) -> bool:
    """Say whether a word is one of those that can end an attack, such as `adv`."""
    return _full_word(text) in MANNER_WORDS


class Targets(Who):
    """The targets of an attack.

    A key asks for several only of someone who has an attack that can catch several.
    """

    def asks_for_several(self, scope: Scope) -> bool:
        one: Creature = scope.subject
        return any(
            (attack.save or attack.targets != 1) and one.sheet.can_make(attack)
            for attack in one.sheet.attacks
            if not attack.needs_a_hit
        )


def attack_options(scope: Scope) -> list[Option]:
    """Return the attacker's attacks, with the likeliest first.

    That is one that helps for a friend, one with a save against several targets, an off-turn one
    or else a single swing on another's turn, and otherwise their multiattack. A player who calls
    totals makes one swing at a time.
    """
    one: Creature = scope.subject
    sheet = one.sheet
    targets = scope.values[1]
    if not sheet.routine():
        return _types_of_blow(scope, targets)
    is_off_turn = scope.fight.running and one is not scope.fight.active
    attacks = [attack for attack in sheet.attacks if not attack.needs_a_hit]
    routine = sheet.routine()
    attacks.sort(
        key=lambda attack: (
            attack.aimed_at != "foes",
            not sheet.prefers_it(attack.name),
            attack not in routine,
        )
    )
    multiattack_leads = False
    if targets[0].side == one.side and attacks and attacks[-1].aimed_at != "foes":
        attacks.sort(key=lambda attack: (attack.aimed_at == "foes", not attack.has_effects))
    elif len(targets) > 1:
        attacks.sort(key=lambda attack: (not attack.save, not attack.damage))
    elif is_off_turn and any(map(sheet.is_off_turn, attacks)):
        attacks.sort(key=lambda attack: not sheet.is_off_turn(attack))
    else:
        is_one_swing = (is_off_turn and one.rules.attack.reactions) or _calls_totals(scope)
        prefers_another = sheet.prefers_it(attacks[0].name) and attacks[0] not in routine
        multiattack_leads = not (is_one_swing or prefers_another)
        if not (sheet.multiattack or sheet.player) and one is scope.fight.active:
            planned = _swing_planned_by(scope.fight, one)
            attacks.sort(key=lambda attack: attack.name != planned)

    options = []
    for attack in attacks:
        about = summary_as_it_stands(one, attack)
        if not sheet.can_make(attack):
            about += " (spent)"
        options.append(Option(attack.name, about))
    if sheet.multiattack and multiattack_leads:
        options.insert(0, Option(MULTIATTACK, ", ".join(sheet.multiattack)))
    elif sheet.multiattack:
        options.append(Option(MULTIATTACK))
    return options


def _swing_planned_by(fight: FileFight, one: Creature) -> str:
    """Return the name of the single blow that Space would have them strike, if it is one."""
    plan = coming_plan(fight, one)
    actions = plan.move.actions if plan and plan.move.takes == "action" else ()
    return actions[0].name if len(actions) == 1 and actions[0].rolls_to_hit else ""


def _calls_totals(scope: Scope) -> bool:
    return bool(scope.dice_mode == "totals" and scope.subject.sheet.player)


def _types_of_blow(scope: Scope, targets: list[Creature]) -> list[Option]:
    """Return the types of damage that an attack on no sheet could deal, magic ones included."""
    untyped, *typed = _types_against(scope, targets)
    of_weapons = _types_dealt_by_weapons(scope)
    typed.sort(key=lambda option: option.word not in of_weapons)
    options = [untyped, *typed]
    kinds = (option.word for option in options)
    magic = (kind for kind in kinds if any(_only_magic_gets_past(kind, one) for one in targets))
    return [*options, *(Option(f"{MAGIC} {kind}") for kind in magic)]


def _only_magic_gets_past(kind: str, one: Creature) -> bool:
    return Defence.against(kind, one, is_mundane=True) != Defence.against(
        kind, one, is_mundane=False
    )


def _types_dealt_by_weapons(scope: Scope) -> set[str]:
    """Return the types of damage that the library's weapons deal."""
    library = scope.library
    weapons = (library.entry(Attack.SHELF, name) for name in library.names(Attack.SHELF))
    damages = (str(each.damage) for each in weapons if isinstance(each, Attack))
    words = {word for damage in damages for word in damage.split()}
    return words.intersection(rules_of(scope.fight).damage_types)


class WhichAttack(Choice):
    """The name of an attack, which a key asks for only if there is a choice."""

    def is_asked(self, scope: Scope) -> bool:
        if not scope.subject.sheet.routine():
            return any(option.about for option in self.options(scope))
        return len(self.options(scope)) > 1

    def title(self, scope: Scope) -> str:
        return self.name if scope.subject.sheet.routine() else "type of damage"

    def has_a_likeliest(self, scope: Scope) -> bool:
        """Say whether Enter alone may take the first option.

        It may not if their sheet has no attack, and the target takes a weapon's type unusually.
        """
        if scope.subject.sheet.routine():
            return True
        unusual = (option.word for option in self.options(scope) if option.about)
        return _types_dealt_by_weapons(scope).isdisjoint(unusual)

    def gives_way_to_a_number(self, scope: Scope) -> bool:
        return _calls_totals(scope) and self.has_a_likeliest(scope)

    def take(self, scope: Scope, spare: int) -> str:
        first = scope.words[0]
        # A word such as `magic` is left for the next slot, unless it starts "Magic Missile".
        prefix = folded(first.text) + " "
        names = [folded(option.word) for option in self.options(scope)]
        has_attacks = bool(scope.subject.sheet.routine())
        starts_a_name = has_attacks and any(name.startswith(prefix) for name in names)
        is_a_name = folded(first.text) in (CRITICAL, *REACHES) and folded(first.text) in names
        if not (first.quoted or starts_a_name or is_a_name) and is_a_manner(first.text):
            return ""
        return super().take(scope, spare)


class AttackManner(Slot):
    """The words that end an attack command, such as those that give it an edge.

    For healing that goes by the point, a key asks here for how many.
    """

    def is_asked(self, scope: Scope) -> bool:
        attack = named(scope.subject.sheet.attacks, str(scope.values[-1]))
        return attack is not None and attack.by_the_point

    def title(self, scope: Scope) -> str:
        return "points, if fewer than they need"

    def take(self, scope: Scope, spare: int) -> Manner:
        if self.is_asked(scope) and scope.words[0].text.isdigit():
            return Manner(points=Number("points", low=1).take(scope, spare))
        words = {pick(_full_word(word.text), MANNER_WORDS, "way to attack") for word in scope.words}
        scope.words.clear()
        edges, reaches = words.intersection(EDGES), words.intersection(REACHES)
        if len(edges) > 1:
            raise Refusal("Say only one of adv, dis and flat.")
        if len(reaches) > 1:
            raise Refusal("Say only one of melee and ranged.")
        return Manner("".join(edges), MAGIC in words, CRITICAL in words, "".join(reaches))

    def __str__(self) -> str:
        return "[adv|dis|flat] [magic] [critical] [melee|ranged]"


def _take_edge_words(scope: Scope) -> list[Word]:
    """Take any words such as `adv` off the line, wherever they stand, and return them."""
    found = [word for word in scope.words if _full_word(word.text) in EDGES]
    scope.words[:] = [word for word in scope.words if word not in found]
    return found


class DamageAmount(Slot):
    """A number or dice, up to the last word with a figure in it, as in `2d6 fire + 1d4`."""

    TAKES_A_LINE = True

    def take(self, scope: Scope, spare: int) -> Expression:
        words = [word.text for word in scope.words]
        last = 0
        for index, word in enumerate(words):
            if re.search("[0-9]", word) or is_dice(word):
                last = index
        del scope.words[: last + 1]
        text = " ".join(words[: last + 1])
        number = whole_number(text)
        dice = parse_dice(text if number is None else str(number))
        if dice.need is not None or dice.whole.bounds()[1] < 0:
            raise Refusal(
                f"{self.name.upper()} should be a number from 0, or dice, not {quoted(text)}."
            )
        types = rules_of(scope.fight).damage_types
        parts = []
        for part in dice.parts:
            if part.label and types:
                part = part._replace(label=pick(part.label, (*types, UNTYPED), "type of damage"))
            parts.append(part)
        return dice._replace(parts=tuple(parts))


class DamageAfterSave(DamageAmount):
    """The damage that follows a save, if any. A word such as `adv` is left for the next slot."""

    def title(self, scope: Scope) -> str:
        return "damage, if any"

    def take(self, scope: Scope, spare: int) -> Expression | None:  # type: ignore[override]
        edges = _take_edge_words(scope)
        damage = super().take(scope, spare) if scope.words else None
        scope.words += edges
        return damage


class DamageWords(NamedTuple):
    """What the words after an amount of damage say about it."""

    type: str = ""
    magic: bool = False
    critical: bool = False
    scale: str = ""
    edge: str = ""  # That of the save which it follows.

    def apply_to(self, damage: Expression) -> Expression:
        """Return the damage with this scale, and with this type on its last part."""
        *earlier, last = damage.parts
        parts = (*earlier, last._replace(label=self.type or last.label))
        return damage._replace(parts=parts, scale=self.scale or damage.scale)


def _damage_type_options(scope: Scope) -> list[Option]:
    return _types_against(scope, scope.values[0])


def _types_against(scope: Scope, people: list[Creature]) -> list[Option]:
    """Return the types of damage, each with how these people take it if that is unusual."""
    options = [Option(UNTYPED)]
    for kind in rules_of(scope.fight).damage_types:
        effects = dict.fromkeys(filter(None, (_what_it_does(kind, one) for one in people)))
        options.append(Option(kind, ", ".join(effects)))
    return options


def _what_it_does(kind: str, one: Creature) -> str:
    """Say how someone takes a type of damage, such as "immune", or nothing if as usual."""
    defence = Defence.against(kind, one, is_mundane=True)
    if str(defence):
        return f"{defence}, unless magic" if _only_magic_gets_past(kind, one) else str(defence)
    stopped = (trait.name for trait in one.bearing.traits if kind in trait.stopped_by)
    return next((f"stops {name}" for name in stopped), "")


class WhichDamageWords(Choice):
    """The words after an amount of damage: a type, a scale such as `half`, `magic`, `critical`.

    After a save, a last `half` is left for the next slot, which says what a pass takes.
    """

    follows_a_save: bool = False

    def is_asked(self, scope: Scope) -> bool:
        type_matters = any(option.about for option in self.options(scope))
        return type_matters or self.follows_a_save

    def take(self, scope: Scope, spare: int) -> DamageWords:  # type: ignore[override]
        types = [option.word for option in self.options(scope)]
        edges = _take_edge_words(scope) if self.follows_a_save else []
        if len(edges) > 1:
            raise Refusal("Say only one of adv, dis and flat.")
        found = DamageWords(edge=_full_word(edges[0].text) if edges else "")
        while scope.words and not self._is_for_next_slot(scope, types):
            word = _full_word(scope.take_name(types, len(scope.words)).text)
            if word == MAGIC:
                found = found._replace(magic=True)
            elif word == CRITICAL:
                found = found._replace(critical=True)
            elif word in SCALES and not found.scale:
                found = found._replace(scale=word)
            elif found.type:
                raise Refusal(
                    f"{quoted(word)} is too much. Two types are given as in: 4 fire + 3 cold."
                )
            elif not matches(word, types):
                real_types = types[1:]  # The first option is "untyped".
                raise Refusal(f"{quoted(word)} is no type of damage. {hint(word, real_types)}")
            else:
                found = found._replace(type=pick(word, types, "type"))
        return found

    def _is_for_next_slot(self, scope: Scope, types: list[str]) -> bool:
        """Say whether all that is left is the word for what a passed save takes."""
        if not self.follows_a_save or len(scope.words) != 1:
            return False
        word = scope.words[0].text
        return bool(matches(word, ON_A_PASS)) and not matches(word, types)


def damage_words_slot(follows_a_save: bool = False) -> WhichDamageWords:
    return WhichDamageWords(
        "type", _damage_type_options, follows_a_save, optional=True, default=DamageWords()
    )


def counter_options(scope: Scope) -> list[Option]:
    """Return their counters and the stats that play can lower, or refuse if there are none."""
    one: Creature = scope.subject
    options = [
        Option(counter.name, f"{counter.left} of {counter.uses} left")
        for counter in one.sheet.counters
    ]
    options += [Option(stat, str(one.stat(stat))) for stat in one.rules.lowerable_stats]
    if not options:
        raise Refusal(f"{one.name} has no counters. Give one on their sheet, or with :counter.")
    return options
