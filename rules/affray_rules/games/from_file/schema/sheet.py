"""What the sheets of all games from files have in common. `models.py` adds each game's own."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, ValidationInfo, field_validator

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.model import (
    Amount,
    Bonus,
    Count,
    LibraryEntry,
    Model,
    Name,
    Positive,
    Raw,
    Sheet,
    Text,
    named,
)
from affray_rules.engine.stored import fits
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.text import counted, listed
from affray_rules.words import folded

from .defences import NONMAGICAL, defences_in
from .formula import names_in
from .game_file import AtZero, GameFile, Refill, Rollers
from .vocabulary import check_damage_types


class Attack(LibraryEntry):
    SHELF = "attack"
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Attack": "name bonus damage",
        "With a save instead…": "save dc half targets",
        "More…": "",
    }
    SYNONYMS: ClassVar[Mapping[str, str]] = {"to_hit": "bonus", "dmg": "damage", "notes": "note"}

    bonus: Bonus = Field(default=0, description="To hit")
    damage: Amount | None = Field(default=None, description="Such as 1d8+2, with any type after it")
    save: Name | None = Field(
        default=None, description="Its targets save with this ability, or just: save"
    )
    dc: Count = Field(default=10, title="DC", description="What the save has to reach")
    half: bool = Field(default=False, description="A pass takes half the damage")
    targets: Positive = Field(default=1, description="How many it catches, unless you say whom")
    condition: Name | None = Field(default=None, description="Given by a hit, or a failed save")
    magic: bool = Field(default=False, description="It counts as magical")
    spends: Name | None = Field(
        default=None, description="A counter, if not the one of its own name"
    )
    cost: Positive = Field(default=1, description="How many uses of that counter it takes")
    note: Text = Field(default="", description="Shown in the log when it lands")

    def summary(self) -> str:
        how = f"{self.bonus:+}" if self.bonus else ""
        if self.save:
            how = "save" if self.save == "save" else f"DC {self.dc} {self.save.upper()}"
        effects = (str(self.damage or ""), "half on a pass" * self.half, self.condition)
        return " ".join(filter(None, (how, ", ".join(filter(None, effects)))))


class Counter(LibraryEntry):
    SHELF = "counter"
    SPENT: ClassVar[Mapping[str, str]] = {"uses": "spent"}
    LASTING = frozenset({"uses"})
    PERSONAL = frozenset({"uses", "spent"})
    GROUPS: ClassVar[Mapping[str, str]] = {"Counter": "name uses refill", "More…": ""}

    uses: Positive = Field(default=1, description="How many there are when it is full")
    spent: Count = Field(default=0, description="How many are gone")
    refill: Refill = Field(default="sleep", description="When it is full again")
    recharge: Annotated[int, Field(ge=0, le=6)] = Field(
        default=0, description="It also refills on a d6 of this or more, as their turn begins"
    )
    off_turn: bool = Field(default=False, description="It is spent on the turns of others")
    resists: bool = Field(default=False, description="A use can turn a failed save into a pass")

    @property
    def left(self) -> int:
        return max(0, self.uses - self.spent)

    def summary(self) -> str:
        if self.recharge:
            return f"recharge {self.recharge}{'-6' * (self.recharge < 6)}"
        return f"{self.uses}, refill: {self.refill}"


def _at_least_1(hp: int | str) -> int | str:
    if isinstance(hp, int) and hp < 1:
        raise ValueError(f"should be at least 1, not {hp}.")
    return hp


HitPoints = Annotated[Amount, AfterValidator(_at_least_1)]


class MadeFromFile(Model):
    """A class that is made as a game file is read, and so cannot be found by its name."""

    RULES: ClassVar[GameFile]
    GAME: ClassVar[object]
    ROLE: ClassVar[str]

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.GAME, self.ROLE, self.__dict__)


def _unpickle(game: object, role: str, values: Raw) -> object:
    return getattr(game, role).model_construct(**values)


class FileSettings(MadeFromFile):
    ROLE = "settings"

    if TYPE_CHECKING:
        initiative_by: Rollers
        initiative_rolled: Literal["once", "every round"]
        hit_points: Literal["as written", "rolled"]
        players_at_zero: AtZero


class FileSheet(MadeFromFile, Sheet):
    ROLE = "sheet"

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

    @property
    def health_field(self) -> str:
        return "hp"

    @property
    def health_max(self) -> int:
        return self.hp if isinstance(self.hp, int) else max(1, int(parse_dice(self.hp).mean()))

    def fresh(self) -> Self:
        counters = tuple(counter.replace(spent=0) for counter in self.counters)
        return super().fresh().replace(temp_hp=0, counters=counters)

    def pattern(self) -> Self:
        if self.rolled and self.hit_dice:
            return self.fresh().replace(hp=self.hit_dice, hit_dice=None, rolled=False)
        return self.fresh()

    def summary(self) -> str:
        first = [name for name in self.RULES.stats if name not in ("hp", "initiative")][:1]
        figures = [f"{self.hp} HP", *(f"{short_name(n)} {getattr(self, n)}" for n in first)]
        if self.attacks or self.initiative is None:
            return ", ".join([*figures, *(attack.name for attack in self.attacks[:3])])
        return ", ".join([*figures, f"initiative {self.initiative}"])

    def counter_of(self, attack: Attack) -> Counter | None:
        return named(self.counters, attack.spends or attack.name) if self.counters else None

    def can_make(self, attack: Attack) -> bool:
        counter = self.counter_of(attack)
        return counter is None or counter.left >= attack.cost

    def is_off_turn(self, attack: Attack) -> bool:
        counter = self.counter_of(attack)
        return counter is not None and counter.off_turn

    def summary_of(self, attack: Attack) -> str:
        """With what it costs them."""
        if not (counter := self.counter_of(attack)):
            return attack.summary()
        is_its_own = folded(counter.name) == folded(attack.name)
        cost = counted(attack.cost, "use") if is_its_own else f"{attack.cost} of {counter.name}"
        return f"{attack.summary()}, costs {cost}".removeprefix(", ")

    def routine(self) -> tuple[Attack, ...]:
        """Their multiattack, or else their first attack."""
        found = (named(self.attacks, name) for name in self.multiattack)
        return tuple(filter(None, found)) or self.attacks[:1]

    def without_loose_ends(self) -> Self:
        kept = tuple(name for name in self.multiattack if named(self.attacks, name))
        return self.replace(multiattack=kept) if self.multiattack else self

    # Reading.

    @classmethod
    def overlay(cls, base: Raw, changes: Raw) -> Raw:
        """Hit points that are given outright are not rolled."""
        is_given = changes.get("hp", base.get("hp")) != base.get("hp")
        kept = {k: v for k, v in base.items() if not (is_given and k in ("hit_dice", "rolled"))}
        return kept | changes

    @classmethod
    def completed(cls, raw: Raw) -> Raw:
        """Defences can be in a stat block's words. What is not understood is left to be refused."""
        for key in {"resist", "immune", "vulnerable"} & raw.keys():
            found, unread = defences_in(", ".join(map(str, raw[key])), cls.RULES.damage_types)
            raw[key] = found + unread
        return raw

    @classmethod
    def upgraded(cls, raw: Raw) -> Raw:
        """A party outlives edits to its game's file, so a figure with no field is set aside."""
        # These are the same in every game that has them, and slow to try.
        alike = {*FileSheet.model_fields, *({"attacks"} & cls.model_fields.keys())}
        if not raw.get("set_aside") and all(k in alike or fits(cls, k, v) for k, v in raw.items()):
            return raw
        aside = raw.get("set_aside", {})
        if not fits(cls, "set_aside", aside):
            return raw
        given = {key: json.loads(text) for key, text in aside.items()} | raw
        left = {
            k: json.dumps(v)
            for k, v in given.items()
            if not fits(cls, k, v) and k not in FileSheet.model_fields
        }
        return {k: v for k, v in given.items() if k not in left} | {"set_aside": left}

    @field_validator("resist", "immune", "vulnerable", check_fields=False)
    @classmethod
    def _known_types(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        _raise_faults(_unknown_types(given, cls.RULES))
        return given

    @field_validator("attacks", check_fields=False)
    @classmethod
    def _playable(cls, attacks: tuple[Attack, ...], info: ValidationInfo) -> tuple[Attack, ...]:
        counters = info.data.get("counters")
        _raise_faults(
            f"{attack.name[:60]}: {fault}"
            for attack in attacks
            for fault in faults_of_attack(attack, cls.RULES, counters)
        )
        return tuple(
            attack.replace(save=_save_meant_by(attack.save, cls.RULES)) if attack.save else attack
            for attack in attacks
        )

    @field_validator("multiattack", check_fields=False)
    @classmethod
    def _their_own(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        attacks = info.data.get("attacks")
        known = [attack.name for attack in attacks or ()]
        _raise_faults(
            f"{quoted(name)} is not one of their attacks. {hint(name, known)}"
            for name in dict.fromkeys(names)
            if attacks is not None and not named(attacks, name)
        )
        return names


def _raise_faults(faults: Iterable[str]) -> None:
    """Raise any faults of one field together, each as a problem of its own."""
    if found := list(faults):
        raise ValidationError.from_exception_data(
            "sheet", [{"type": "value_error", "input": None, "ctx": {"error": it}} for it in found]
        )


def _unknown_types(given: Iterable[str], rules: GameFile) -> Iterator[str]:
    for item in given:
        if NONMAGICAL in (kind := item.removeprefix(f"{NONMAGICAL} ")):
            yield f"{quoted(item)} is not clear. Put {NONMAGICAL} before each type that it covers."
        elif kind not in rules.damage_types:
            yield f"{quoted(item)} is no type of damage. {hint(kind, rules.damage_types)}"


def _save_names(rules: GameFile) -> tuple[str, ...]:
    return rules.abilities or ("save",) * bool(rules.save)


def _save_meant_by(word: str, rules: GameFile) -> str:
    return max(filter(folded(word).startswith, _save_names(rules)), key=len, default="")


def faults_of_attack(
    attack: Attack, rules: GameFile, counters: Iterable[Counter] | None
) -> Iterator[str]:
    """What this game would pass over in silence. `counters` is None if they are not known."""
    try:
        check_damage_types(str(attack.damage or 0), rules.damage_types)
    except Refusal as refusal:
        yield str(refusal)
    if attack.bonus and "bonus" not in names_in(rules.attack.roll, rules.attack.need):
        yield "has a bonus, which this game's attack roll does not use."
    known = [*(counter.name for counter in counters or ()), *rules.counter]
    if attack.spends and counters is not None and folded(attack.spends) not in map(folded, known):
        yield f"spends {quoted(attack.spends)}, which is no counter. {hint(attack.spends, known)}"
    if attack.condition and (given := folded(attack.condition)) not in rules.condition:
        # Any other name is a reminder of the GM's own.
        longer = [n for n in rules.condition if re.fullmatch(f"{re.escape(given)}.?(?:e?d|ing)", n)]
        if near := longer or get_close_matches(given, rules.condition, n=1, cutoff=0.85):
            yield f"gives {quoted(given)}, which has no rules. Did you mean {quoted(near[0])}?"
    if attack.save and not _save_meant_by(attack.save, rules):
        saves = _save_names(rules)
        choices = f"It should be {listed(saves, 'or')}." if saves else "This game has no saves."
        yield f"{quoted(attack.save)} is no save. {choices}"


def short_name(stat: str) -> str:
    return stat.upper() if len(stat) < 4 else stat.replace("_", " ").capitalize()
