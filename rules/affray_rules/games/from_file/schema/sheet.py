"""What the sheets of all games from files have in common.

`game_models.py` adds the fields that are each game's own.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Self, TypeVar

from pydantic import (
    AfterValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.model import (
    LONGEST_ABBREVIATION,
    Amount,
    Count,
    LibraryEntry,
    Raw,
    Sheet,
    Text,
    named,
    seldom,
)
from affray_rules.engine.stored import has_field_of_shape
from affray_rules.errors import hint, quoted
from affray_rules.games.shared.preferences import check_preference, kept_preference
from affray_rules.language.reading import Problem
from affray_rules.text import counted
from affray_rules.words import folded

from .abilities import USUAL_DC, Ability, Attack, Effects, Spell, Trait
from .ability_faults import faults_of, save_meant_by, slips_for_conditions
from .counter import HIGHEST_SLOT, Counter, label_of, slots_of_level
from .defences import NONMAGICAL, defences_in
from .experience import LEVEL, rating_in_text
from .formula import Value, with_values
from .game_file import LONGEST_QUOTED_NAME, GameFile
from .made_from_file import MadeFromFile
from .magic_weapons import best_like, is_same_weapon, plus_of

E = TypeVar("E", bound=Effects)

SUMMARY_ATTACKS = 3  # The most that a sheet's summary names.


def _check_at_least_1(hp: int | str) -> int | str:
    if isinstance(hp, int) and hp < 1:
        raise ValueError(f"should be at least 1, not {hp}.")
    return hp


HitPoints = Annotated[Amount, AfterValidator(_check_at_least_1)]


class FileSheet(MadeFromFile, Sheet):
    """The part of a sheet that is the same in every game from a file."""

    ROLE = "sheet"
    BOOKKEEPING = frozenset({"rolled", "set_aside", "tally_while_dying", "figures_of_their_own"})

    if TYPE_CHECKING:  # Where a game has no use for one of these, it is an empty constant.
        hp: int | str = 10
        initiative: int | str | None = None
        attacks: tuple[Attack, ...] = ()
        multiattack: tuple[str, ...] = ()
        saves: Mapping[str, int] = {}
        resist: tuple[str, ...] = ()
        immune: tuple[str, ...] = ()
        vulnerable: tuple[str, ...] = ()
        lair: bool = False
        # People write these by shorter keys, which some games have for stats of their own.
        list_of_traits: tuple[Trait, ...] = ()
        list_of_spells: tuple[Spell, ...] = ()
        list_of_kinds: tuple[str, ...] = ()
        dc_of_spells: int | None = None
        bonus_of_spells: int = 0
        modifier_of_spells: int = 0
        level_as_caster: int = 0
        condition_immunities: tuple[str, ...] = ()
        what_they_prefer: str | None = None
        name_of_class: str | None = None
        rating_as_a_foe: str | None = None

    temp_hp: Count = Field(default=0, title="Temporary HP", description="Lost before the rest")
    counters: tuple[Counter, ...] = Field(
        default=(), description="Things that are used up and refill"
    )
    text: Text = Field(default="", title="Stat block", description="Whatever else there is to know")
    hit_dice: Amount | None = Field(
        default=None, description="Rolled for HP, if the setting says so"
    )
    rolled: bool = Field(default=False, description="Their HP was rolled, so a copy rolls its own")
    set_aside: dict[str, str] = Field(
        default={}, description="What the game's file has stopped using"
    )
    tally_while_dying: dict[str, int] = seldom({}, "Their passes and failures so far")
    figures_of_their_own: tuple[str, ...] = seldom(
        (), "Given outright, even if as the class has them"
    )

    @property
    def health_field(self) -> str:
        return "hp"

    @property
    def health_max(self) -> int:
        return self.hp if isinstance(self.hp, int) else max(1, int(parse_dice(self.hp).mean()))

    def fully_rested(self) -> Self:
        counters = tuple(counter.replace(spent=0) for counter in self.counters)
        return super().fully_rested().replace(temp_hp=0, counters=counters, tally_while_dying={})

    def label_for_row(self, key: str, name: str) -> str:
        return f"{short_name(name)} save" if key == "saves" else name

    def as_template(self) -> Self:
        if self.rolled and self.hit_dice:
            return self.fully_rested().replace(hp=self.hit_dice, hit_dice=None, rolled=False)
        return self.fully_rested()

    def summary(self) -> str:
        parts = [f"{self.hp} HP"]
        if stats := [name for name in self.RULES.stats if name not in ("hp", "initiative")]:
            parts.append(f"{short_name(stats[0])} {getattr(self, stats[0])}")
        if self.name_of_class and (level := getattr(self, LEVEL)):
            parts.insert(0, f"{self.name_of_class} {level}")
        elif self.attacks:
            parts += [attack.name for attack in self.attacks[:SUMMARY_ATTACKS]]
        elif self.initiative is not None:
            parts.append(f"initiative {self.initiative}")
        return ", ".join(parts)

    def figures(self) -> dict[str, Value]:
        """Return what each name in an ability's formulas comes to, by this sheet alone."""
        stats = {name: getattr(self, name) for name in self.RULES.stats if name != "initiative"}
        return stats | {"hp": self.health_max, "slot": 0} | self.figures_for_casting()

    def figures_for_casting(self) -> dict[str, Value]:
        return {
            "caster_level": max(1, self.level_as_caster),
            "spell_modifier": self.modifier_of_spells,
            "spell_dc": self.dc_of_spells or USUAL_DC,
        }

    def summary_of_item(self, item: LibraryEntry) -> str:
        if isinstance(item, Effects):
            item = with_values(item, self.figures() | {"slot": getattr(item, "level", 0)})
        return item.summary()

    def counter_of(self, attack: Ability) -> Counter | None:
        """Return the counter that this attack spends, if there is one."""
        return named(self.counters, attack.spends or attack.name) if self.counters else None

    def can_make(self, attack: Ability) -> bool:
        """Say whether they have enough uses left to pay for this attack."""
        counter = self.counter_of(attack)
        return counter is None or counter.left >= attack.cost

    def is_off_turn(self, attack: Ability) -> bool:
        """Say whether this attack is made on the turns of others, as a legendary action is."""
        counter = self.counter_of(attack)
        return counter is not None and counter.off_turn

    def summary_of(self, attack: Ability) -> str:
        """Return an attack's summary, with what it costs them."""
        counter = self.counter_of(attack)
        if not counter or (isinstance(attack, Attack) and attack.by_the_point):
            return attack.summary()
        is_its_own = folded(counter.name) == folded(attack.name)
        if not is_its_own:
            cost = f"costs {attack.cost} of {label_of(counter.name)}"
            cost += f" ({counter.summary()})" if counter.recharge else ""
        elif counter.recharge and counter.uses == 1:
            cost = counter.summary()
        else:
            cost = f"costs {counted(attack.cost, 'use')}"
        return ", ".join(filter(None, (attack.summary(), cost)))

    def routine(self) -> tuple[Attack, ...]:
        """Return the attacks of their multiattack, or else their first attack alone."""
        found = (named(self.attacks, name) for name in self.multiattack)
        swings = (attack for attack in self.attacks if not attack.needs_a_hit)
        return tuple(filter(None, found)) or tuple(islice(swings, 1))

    def magic_version_of(self, weapon: LibraryEntry, plus: int) -> LibraryEntry | None:
        """Return the weapon with a plus. If they own a plain one, its bonuses carry over."""
        plain = named(self.attacks, weapon.name) or weapon
        if isinstance(plain, Attack) and plain.rolls_to_hit and plain.damage:
            return plain.made_magic(plus)
        return None

    def taking_up(self, gear: LibraryEntry) -> Self:
        """Have a magic weapon take the place of a lesser one of its kind, wherever that is used."""

        def is_bettered(name: str) -> bool:
            return is_same_weapon(name, gear.name) and plus_of(name) < plus_of(gear.name)

        sheet = self
        if any(map(is_bettered, self.multiattack)):
            swings = (gear.name if is_bettered(name) else name for name in self.multiattack)
            sheet = sheet.replace(multiattack=tuple(swings))
        if self.attacks and is_bettered(self.attacks[0].name):
            attacks = sorted(self.attacks, key=lambda attack: attack is not gear)
            sheet = sheet.replace(attacks=tuple(attacks))
        if is_bettered(self.what_they_prefer or ""):
            sheet = sheet.replace(what_they_prefer=gear.name)
        return sheet

    def without_missing_gear(self) -> Self:
        """Drop what they lack from their multiattack, unless another of its kind can stand in."""
        owned = [attack.name for attack in self.attacks]
        swings = (n if named(self.attacks, n) else best_like(n, owned) for n in self.multiattack)
        kept = tuple(filter(None, swings))
        sheet = self.replace(multiattack=kept) if self.multiattack else self
        if self.what_they_prefer and not kept_preference(
            self.what_they_prefer, self._ways_to_fight()
        ):
            return sheet.replace(what_they_prefer=None)
        return sheet

    def _ways_to_fight(self) -> list[str]:
        names = [each.name for each in (*self.attacks, *self.list_of_spells)]
        return [*names, "Multiattack"] if self.multiattack else names

    def prefers_it(self, name: str) -> bool:
        """Say whether this is the attack or the spell that they use whenever they can."""
        return self.what_they_prefer is not None and folded(name) == folded(self.what_they_prefer)

    @model_validator(mode="after")
    def _check_preference(self) -> Self:
        check_preference(self.what_they_prefer, self._ways_to_fight())
        return self

    # Reading.

    @classmethod
    def derived(cls, base: Raw, changes: Raw) -> Raw:
        """Start from another sheet. Attacks that are not kept drop out of its multiattack."""
        raw = cls.overlay(base, changes)
        attacks = changes.get("attacks")
        if isinstance(attacks, list) and "multiattack" in base and "multiattack" not in changes:
            names = (a.get("name", a.get("from")) if isinstance(a, dict) else a for a in attacks)
            kept = {folded(str(name)) for name in names}
            raw["multiattack"] = [name for name in base["multiattack"] if folded(name) in kept]
        return raw

    @classmethod
    def overlay(cls, base: Raw, changes: Raw) -> Raw:
        """Lay changes over a sheet. Hit points that are given outright are no longer rolled."""
        is_given = changes.get("hp", base.get("hp")) != base.get("hp")
        if is_given:
            base = {key: value for key, value in base.items() if key not in ("hit_dice", "rolled")}
        return base | changes

    @classmethod
    def completed(cls, raw: Raw) -> Raw:
        """Read defences and a rating that are in a stat block's words, and make counters of slots.

        What is not understood is kept as it is, for validation to refuse.
        """
        for key in {"resist", "immune", "vulnerable"} & raw.keys():
            found, unread = defences_in(", ".join(map(str, raw[key])), cls.RULES.damage_types)
            raw[key] = found + unread
        if "slots_by_level" in cls.model_fields:
            _make_slot_counters(raw, cls.model_fields["slots_by_level"].alias or "slots_by_level")
        if (rule := cls.RULES.experience) and "cr" not in (*raw, *cls.RULES.stats):
            raw["cr"] = rule.rating_meant_by(rating_in_text(raw.get("text", ""))) or None
        return raw

    @classmethod
    def upgraded(cls, raw: Raw) -> Raw:
        """Set aside each stored figure that fits no field, and bring back any that fits again.

        This lets a party outlive edits to its game's file.
        """
        # These are the same in every game that has them, and slow to try.
        sure_to_fit = set(FileSheet.model_fields)
        if "attacks" in cls.model_fields:
            sure_to_fit.add("attacks")
        was_aside = raw.get("set_aside", {})
        if not was_aside and all(
            key in sure_to_fit or has_field_of_shape(cls, key, value) for key, value in raw.items()
        ):
            return raw
        if not has_field_of_shape(cls, "set_aside", was_aside):
            return raw
        figures = {key: json.loads(text) for key, text in was_aside.items()} | raw
        kept: Raw = {}
        set_aside = {}
        for key, value in figures.items():
            if has_field_of_shape(cls, key, value) or key in FileSheet.model_fields:
                kept[key] = value
            else:
                set_aside[key] = json.dumps(value)
        return kept | {"set_aside": set_aside}

    @field_validator("resist", "immune", "vulnerable", check_fields=False)
    @classmethod
    def _check_damage_types(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        _raise_faults(_unknown_types(given, cls.RULES))
        return given

    @field_validator("attacks", "list_of_spells", "list_of_traits", check_fields=False)
    @classmethod
    def _check_abilities(cls, abilities: tuple[E, ...], info: ValidationInfo) -> tuple[E, ...]:
        """Refuse abilities that this game cannot play, and give each save its proper name."""
        counters = info.data.get("counters")
        faults = [
            Problem(
                (index, *fault.place) if fault.place else (),
                f"{ability.name[:LONGEST_QUOTED_NAME]}: {fault.message}",
            )
            for index, ability in enumerate(abilities)
            for fault in faults_of(ability, cls.RULES, counters)
        ]
        _raise_problems(faults)
        return tuple(with_proper_saves(ability, cls.RULES) for ability in abilities)

    @field_validator("condition_immunities", check_fields=False)
    @classmethod
    def _check_conditions(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        _raise_faults(slips_for_conditions("names", names, cls.RULES))
        return tuple(map(folded, names))

    @field_validator("rating_as_a_foe", check_fields=False)
    @classmethod
    def _check_rating(cls, given: str | None) -> str | None:
        rule = cls.RULES.experience
        if given is None or rule is None:
            return given
        if rating := rule.rating_meant_by(given):
            return rating
        raise ValueError(f"{quoted(given)} is no challenge rating. {hint(given, rule.ratings)}")

    @field_validator("counters")
    @classmethod
    def _check_counters(cls, counters: tuple[Counter, ...]) -> tuple[Counter, ...]:
        """Refuse healing whose formula names what is no stat."""
        for counter in (counter for counter in counters if counter.heals):
            as_an_ability = Effects.model_construct(name=counter.name, heal=counter.heals)
            faults = faults_of(as_an_ability, cls.RULES, counters=None)
            _raise_faults(f"{counter.name}: {fault.message}" for fault in faults)
        return counters

    @field_validator("multiattack", check_fields=False)
    @classmethod
    def _check_multiattack(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        attacks = info.data.get("attacks")
        if attacks is None:  # They have faults of their own.
            return names
        known = [attack.name for attack in attacks]
        _raise_faults(
            f"{quoted(name)} is not one of their attacks. {hint(name, known)}"
            for name in dict.fromkeys(names)
            if not named(attacks, name)
        )
        return names


def with_proper_saves(ability: E, rules: GameFile) -> E:
    """Return an ability with the game's own name for its save, and for those inside it."""
    if not (ability.save or ability.then or ability.grants):
        return ability
    return ability.replace(
        save=save_meant_by(ability.save, rules) if ability.save else None,
        then=tuple(with_proper_saves(rider, rules) for rider in ability.then),
        grants=tuple(with_proper_saves(trait, rules) for trait in ability.grants),
    )


def _make_slot_counters(raw: Raw, key: str) -> None:
    """Turn the numbers of spell slots under a key into counters, in place of any from before."""
    numbers = raw.get(key, ())
    if len(numbers) > HIGHEST_SLOT or not all(isinstance(n, int) and n >= 0 for n in numbers):
        return  # Validation says what is wrong with them.
    counters = list(raw.get("counters", ()))
    for level, uses in enumerate(raw.pop(key, ()), 1):
        name = slots_of_level(level)
        counters = [c for c in counters if not isinstance(c, dict) or c.get("name") != name]
        if uses:
            counters.append({"name": name, "uses": uses})
    if numbers:
        raw["counters"] = counters


def _raise_faults(faults: Iterable[str]) -> None:
    _raise_problems([Problem((), fault) for fault in faults])


def _raise_problems(problems: list[Problem]) -> None:
    """Raise any faults of one field together, each as a problem of its own."""
    if problems:
        raise ValidationError.from_exception_data(
            "sheet",
            [
                {"type": "value_error", "loc": place, "input": None, "ctx": {"error": message}}
                for place, message in problems
            ],
        )


def _unknown_types(given: Iterable[str], rules: GameFile) -> Iterator[str]:
    """Yield a fault for each of these defences that names no type of damage in this game."""
    for item in given:
        kind = item.removeprefix(f"{NONMAGICAL} ")
        if NONMAGICAL in kind:
            yield f"{quoted(item)} is not clear. Put {NONMAGICAL} before each type that it covers."
        elif kind not in rules.damage_types:
            yield f"{quoted(item)} is no type of damage. {hint(kind, rules.damage_types)}"


def short_name(stat: str) -> str:
    """Return a stat's name as it is shown, such as "AC" or "Mail hp"."""
    if len(stat) <= LONGEST_ABBREVIATION:
        return stat.upper()
    return stat.replace("_", " ").capitalize()
