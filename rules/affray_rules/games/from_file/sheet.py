"""What the sheets of all games from files have in common. `models.py` adds each game's own."""

import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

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
from affray_rules.text import listed
from affray_rules.words import folded

from .formula import names_in
from .menu import AtZero, GameFile, Refill, Rollers
from .vocabulary import check_types

NONMAGICAL = "nonmagical"
FROM_NONMAGICAL = re.compile(r"(?:and )?(.+) from non-?magical(?: attacks| weapons)?")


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
        return _made_again, (self.GAME, self.ROLE, self.__dict__)


def _made_again(game: object, role: str, values: Raw) -> object:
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
        """In "piercing, and slashing from nonmagical attacks", the ending covers the whole run."""
        for key in {"resist", "immune", "vulnerable"} & raw.keys():
            items: list[str] = []
            for item in map(folded, map(str, raw[key])):
                if found := FROM_NONMAGICAL.fullmatch(item):
                    run = found[1].replace(" and ", ",").split(",")
                    while item.startswith("and ") and items and len(run) < 3:
                        run.insert(0, items.pop())
                    items += [f"{NONMAGICAL} {kind.strip()}" for kind in run if kind.strip()]
                else:
                    items.append(item)
            raw[key] = items
        return raw

    @classmethod
    def upgraded(cls, raw: Raw) -> Raw:
        """A party outlives edits to its game's file, so a figure with no field is set aside."""
        if not raw.get("set_aside") and all(fits(cls, *pair) for pair in raw.items()):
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
        for item in given:
            if (kind := item.removeprefix(f"{NONMAGICAL} ")) not in cls.RULES.damage_types:
                near = hint(kind, cls.RULES.damage_types)
                raise ValueError(f"{quoted(item)} is no type of damage. {near}")
        return given

    @field_validator("attacks", check_fields=False)
    @classmethod
    def _playable(cls, attacks: tuple[Attack, ...], info: ValidationInfo) -> tuple[Attack, ...]:
        checked = []
        for attack in attacks:
            try:
                checked.append(_checked(attack, cls.RULES, info.data.get("counters")))
            except Refusal as refusal:
                raise ValueError(f"{attack.name[:60]}: {refusal}") from None
        return tuple(checked)

    @field_validator("multiattack", check_fields=False)
    @classmethod
    def _their_own(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        attacks = info.data.get("attacks")
        for name in names if attacks is not None else ():
            if not named(attacks or (), name):
                near = hint(name, (attack.name for attack in attacks or ()))
                raise ValueError(f"{quoted(name)} is not one of their attacks. {near}")
        return names


def _checked(attack: Attack, rules: GameFile, counters: tuple[Counter, ...] | None) -> Attack:
    """Refuse what this game would pass over in silence."""
    check_types(str(attack.damage or 0), rules.damage_types)
    if attack.bonus and "bonus" not in names_in(rules.attack.roll, rules.attack.need):
        raise Refusal("has a bonus, which this game's attack roll does not use.")
    known = [*(counter.name for counter in counters or ()), *rules.counter]
    if attack.spends and counters is not None and folded(attack.spends) not in map(folded, known):
        raise Refusal(
            f"spends {quoted(attack.spends)}, which is no counter. {hint(attack.spends, known)}"
        )
    if not attack.save:
        return attack
    saves = rules.abilities or ("save",) * bool(rules.save)
    meant = [each for each in saves if folded(attack.save).startswith(each)]
    if not meant:
        choices = f"It should be {listed(saves, 'or')}." if saves else "This game has no saves."
        raise Refusal(f"{quoted(attack.save)} is no save. {choices}")
    return attack.replace(save=meant[0])


def short_name(stat: str) -> str:
    return stat.upper() if len(stat) < 4 else stat.replace("_", " ").capitalize()
