"""The base of everything that is written in a file, and the sheet that every game extends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from affray_rules import limits
from affray_rules.dice.expression import parse_dice
from affray_rules.errors import Refusal
from affray_rules.words import folded

Raw = dict[str, Any]


@dataclass(frozen=True)
class IsBonus:
    """Marks a field in which `+2` is the value itself, or is added to these dice."""

    dice: str = ""


def _number_or_dice(amount: int | str) -> int | str:
    try:
        parse_dice(str(amount))
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return amount


Name = Annotated[str, Field(min_length=1, max_length=limits.NAME)]
Text = Annotated[str, Field(max_length=limits.TEXT)]
Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
Positive = Annotated[int, Field(ge=1, le=limits.NUMBER)]
Signed = Annotated[int, Field(ge=-limits.DICE, le=limits.DICE)]
Bonus = Annotated[Signed, IsBonus()]
Amount = Annotated[int | str, AfterValidator(_number_or_dice)]


class Model(BaseModel):
    # Validators are built on first use, which keeps start-up short.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True
    )

    SYNONYMS: ClassVar[Mapping[str, str]] = {}
    """Other words that people write for this model's keys and choices."""
    SPENT: ClassVar[Mapping[str, str]] = {}
    """For each field that play uses up, the field that counts how much is gone."""
    GROUPS: ClassVar[Mapping[str, str]] = {}
    """For forms: titles, and the keys under each. A title that ends in … starts folded, and a
    last one with no keys takes all the others."""
    LASTING: ClassVar[frozenset[str]] = frozenset()
    """Those of them that `set` changes for good, as long as nothing is spent."""

    SHORTHAND: ClassVar[str] = ""
    """The key that is meant when a bare value stands for the whole table."""

    @classmethod
    def completed(cls, raw: Raw) -> Raw:
        """Fill in the fields that today's rules work out from the others, as a sheet is entered."""
        return raw

    @classmethod
    def upgraded(cls, raw: Raw) -> Raw:
        """Fill in what an older save left unsaid. These figures are frozen, and follow no rule."""
        return raw

    @classmethod
    def overlay(cls, base: Raw, changes: Raw) -> Raw:
        """Lay changed fields over the others."""
        return base | changes

    @classmethod
    def groups(cls, raw: Raw) -> Mapping[str, str]:
        """The groups for one sheet, where they depend on what it is."""
        return cls.GROUPS

    @classmethod
    def from_text(cls, text: str) -> Raw:
        """The fields that are meant when only some words are given."""
        return {"name": text}

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def to_dict(self) -> Raw:
        """Every field, so that a later change of defaults cannot alter a saved fight."""
        return self.model_dump(mode="json", exclude_none=True)

    def to_short_dict(self) -> Raw:
        """Only what a person would write."""
        return self.model_dump(mode="json", exclude_defaults=True)


class LibraryEntry(Model):
    """Something with a name, which a library can hold."""

    SHELF: ClassVar[str] = ""
    PERSONAL: ClassVar[frozenset[str]] = frozenset()
    """Fields that belong to one owner's copy. Giving only these still uses the library's entry."""

    name: Name = Field(description="As the log will show it")

    def summary(self) -> str:
        return ""

    def handed_on(self) -> Self:
        """As a new owner gets it, without what was true only of the last one."""
        return self


PURSE = {"Purse…": "coin loot"}
"""The form's group for what every sheet can carry."""


class Sheet(LibraryEntry):
    """All that a combatant takes from one fight to the next."""

    SHELF = "combatant"
    GEAR: ClassVar[tuple[str, ...]] = ()
    """Its lists of library entries that can change hands."""

    side: Name | None = Field(default=None, description="If empty: party, or foes")
    player: bool = Field(default=False, title="Player's", description="A player's own character")
    hidden: bool = Field(default=False, description="Kept out of the players' view")
    notes: Text = Field(default="", description="For you alone")
    hurt: Annotated[int, Field(ge=0)] = Field(
        default=0, title="Damage taken", description="Health already lost"
    )
    coin: Count = Field(default=0, description="The money that they carry")
    loot: tuple[Name, ...] = Field(default=(), description="Things with no rules: rope, ruby")

    @property
    def health_field(self) -> str:
        raise NotImplementedError

    @property
    def health_max(self) -> int:
        full: int = getattr(self, self.health_field)
        return full

    def cannot_hold(self, key: str) -> str:
        """Why nothing can be added to this list, if so."""
        return ""

    def holding(self, weapon: str) -> Self:
        """With this weapon in hand, in a game that has such a thing."""
        return self

    def fresh(self) -> Self:
        """Unhurt and rested, with gear as new."""
        return self.replace(**dict.fromkeys(("hurt", *self.SPENT.values()), 0))

    def without_loose_ends(self) -> Self:
        """With nothing that names gear that is gone."""
        return self

    def pattern(self) -> Self:
        """What another of the same kind is made from."""
        return self.fresh()


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def named(things: Iterable[N], name: str) -> N | None:
    wanted = folded(name)
    return next((thing for thing in things if folded(thing.name) == wanted), None)


def first_of_each_name(things: Iterable[N]) -> list[N]:
    """Those that an order can mean, since it holds only a name."""
    found: dict[str, N] = {}
    for thing in things:
        found.setdefault(folded(thing.name), thing)
    return list(found.values())
