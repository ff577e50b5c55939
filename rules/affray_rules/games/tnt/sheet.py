"""What is written down about a delver or a monster, their gear, and the house rules."""

import re
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from affray_rules import limits
from affray_rules.engine.effect import TimedCondition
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
)
from affray_rules.games import arms

from .levels import EXPERIENCE, level_for

Attribute = Literal["st", "iq", "lk", "con", "dex", "chr", "mag"]
Calling = Literal["warrior", "rogue", "mage"]
Kindred = Literal["human", "dwarf", "elf", "fairy", "hobbit", "leprechaun"]
Level = Annotated[int, Field(ge=1, le=len(EXPERIENCE))]

ATTRIBUTES: tuple[Attribute, ...] = ("st", "iq", "lk", "con", "dex", "chr", "mag")
MODIFIERS = ("st", "iq", "lk", "dex", "chr", "to_hit", "damage", "armor", "initiative", "vorpal")
HIGHEST_RATING = 9 * limits.DICE
BOOK_POINTS_A_RATING, HITS_A_RATING = 3, 2


def rating_of(book_rating: int) -> int:
    return max(1, book_rating // BOOK_POINTS_A_RATING)


def hits_for(book_rating: int) -> int:
    return HITS_A_RATING * rating_of(book_rating)


class Weapon(LibraryEntry):
    SHELF = "weapon"
    PERSONAL = frozenset({"chosen"})

    dice: Annotated[int, Field(ge=0, le=limits.DICE // 4)]
    adds: Bonus = 0
    weight: Count = 0
    chosen: bool = Field(default=False, description="A warrior's one studied weapon")
    ranged: bool | None = Field(default=None, description="If empty: any bow or sling")
    blade: bool = True

    @property
    def shoots(self) -> bool:
        by_name = bool(re.search(r"(bow|sling)\b", self.name.casefold()))
        return by_name if self.ranged is None else self.ranged

    def summary(self) -> str:
        return (
            f"{self.dice}d6{self.adds:+}"
            + (", ranged" if self.shoots else "")
            + (", chosen" if self.chosen else "")
        )


class Armor(LibraryEntry):
    SHELF = "armor"

    absorbs: Count
    weight: Count = 0

    def summary(self) -> str:
        return f"absorbs {self.absorbs}, weight {self.weight}"


class SpellCondition(TimedCondition):
    STATS = MODIFIERS


class Spell(LibraryEntry):
    SHELF = "spell"
    PERSONAL = frozenset({"level"})

    level: Level = 1
    cost: Count
    one_target: bool = True
    scales: bool = Field(
        default=False, description="Each level more adds the cost and damage again"
    )
    base_level: Level | None = Field(
        default=None, description="The level that the cost and damage are for; if empty, its own"
    )
    damage: Amount | None = None
    damage_from: Attribute | None = Field(default=None, description="Damage equal to this")
    blast: bool = Field(default=False, description="Damage of a d6 a level, plus combat adds")
    ignores_armor: bool = False
    heals: bool = Field(default=False, description="Heals 1 CON each time the cost is paid")
    routs: tuple[Attribute, ...] = Field(default=(), description="Their sum must beat the MR")
    condition: SpellCondition | None = None
    note: Text = ""

    @classmethod
    def overlay(cls, base: Raw, changes: Raw) -> Raw:
        """A spell that scales, given another level, keeps the figures of the one it had."""
        relevelled = base.get("scales") and "level" in changes and "cost" not in changes
        return ({"base_level": base.get("level", 1)} if relevelled else {}) | base | changes

    @classmethod
    def upgraded(cls, raw: Raw) -> Raw:
        built_in = (raw.get("name"), raw.get("cost")) == ("Take That You Fiend", 6)
        return {"base_level": 1} | raw if built_in and raw.get("level") != 1 else raw

    def times_at(self, level: int) -> int:
        return max(1, level - (self.base_level or self.level) + 1) if self.scales else 1

    @property
    def harms(self) -> bool:
        return bool(self.damage or self.damage_from or self.blast)

    def summary(self) -> str:
        cost = f"{self.cost} a CON" if self.heals else self.cost * self.times_at(self.level)
        return f"level {self.level}, cost {cost}"


class Scroll(LibraryEntry):
    SHELF = "scroll"

    spells: tuple[Spell, ...]

    def summary(self) -> str:
        return ", ".join(spell.name for spell in self.spells)


class DelverSheet(Sheet):
    SPENT: ClassVar[Mapping[str, str]] = {"st": "st_lost", "mag": "mag_spent"}
    LASTING = frozenset({"st"})
    SYNONYMS: ClassVar[Mapping[str, str]] = {
        "wizard": "mage",
        "strength": "st",
        "str": "st",
        "intelligence": "iq",
        "luck": "lk",
        "constitution": "con",
        "dexterity": "dex",
        "charisma": "chr",
        "magic": "mag",
        "experience": "xp",
        "race": "kindred",
        "monster_rating": "mr",
        "weapon": "weapons",
        "spell": "spells",
        "scroll": "scrolls",
        "note": "notes",
    }

    calling: Calling | None = Field(default=None, alias="class", description="If empty: warrior")
    kindred: Kindred = "human"
    level: Level = 1
    xp: Annotated[int, Field(ge=0)] = 0
    st: Count = 10
    iq: Count = 10
    lk: Count = 10
    con: Positive = 10
    dex: Count = 10
    chr: Count = 10
    mag: Count = 10
    weapons: tuple[Weapon, ...] = ()
    wielding: Name | None = None
    armor: tuple[Armor, ...] = ()
    spells: tuple[Spell, ...] = ()
    scrolls: tuple[Scroll, ...] = ()
    staff: bool = Field(default=False, description="Has a magic staff")
    pack: Count = Field(default=0, description="Weight carried besides weapons and armor")
    natural_con: Count = Field(default=0, description="CON as rolled; 17 and 18 regenerate")
    mr: Annotated[int, Field(ge=1, le=HIGHEST_RATING)] | None = Field(
        default=None, description="A monster's book rating"
    )
    hits: Positive | None = Field(default=None, description="If empty: by its rating")
    st_lost: Count = 0
    mag_spent: Count = 0
    rested: Count = Field(default=0, description="Turns left over toward regeneration")
    raises: tuple[Level, ...] = Field(default=(), description="Levels whose raise is unchosen")

    @classmethod
    def completed(cls, raw: Raw) -> Raw:
        level, xp = raw.get("level"), raw.get("xp")
        if level is None and isinstance(xp, int) and xp >= 0:
            raw = raw | {"level": level_for(xp)}
        elif xp is None and level and 1 <= level <= len(EXPERIENCE):
            raw = raw | {"xp": EXPERIENCE[level - 1]}
        if raw.get("mr", 0) > 0 and "hits" not in raw:
            raw = raw | {"hits": hits_for(raw["mr"])}
        return raw

    @classmethod
    def upgraded(cls, raw: Raw) -> Raw:
        if type(raw.get("mr")) is int and "hits" not in raw:
            return raw | {"hits": 2 * max(1, raw["mr"] // 3)}
        return raw

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.level != level_for(self.xp):
            raise ValueError(
                f"level {self.level} and xp {self.xp} disagree: that xp is level "
                f"{level_for(self.xp)}. Give only one of them."
            )
        if self.mr and (self.calling or self.weapons or self.spells or self.scrolls):
            raise ValueError("mr makes a monster, which has no class, weapons, spells or scrolls.")
        if self.mr and self.con != type(self).model_fields["con"].default:
            raise ValueError("con: a monster has hits instead, which its mr gives.")
        arms.check_wielding(self.weapons, self.wielding)
        if self.hits and not self.mr:
            raise ValueError("hits are for a monster with an mr; a delver has con.")
        if sum(weapon.chosen for weapon in self.weapons) > 1:
            raise ValueError("weapons: only one can be chosen.")
        return self

    @classmethod
    def overlay(cls, base: Raw, changes: Raw) -> Raw:
        implied = {"level", "xp"} if changes.keys() & {"level", "xp"} else set()
        if "mr" in changes and base.get("mr") and base.get("hits") == hits_for(base["mr"]):
            implied.add("hits")
        return {key: value for key, value in base.items() if key not in implied} | changes

    def brief(self) -> Raw:
        raw = super().brief()
        if self.mr and self.hits == hits_for(self.mr):
            del raw["hits"]
        return raw

    @property
    def role(self) -> str:
        return "monster" if self.mr else self.calling or "warrior"

    @property
    def rating(self) -> int:
        """A monster's rating in play."""
        return rating_of(self.mr) if self.mr else 0

    @property
    def monster_dice(self) -> int:
        return max(1, self.rating // 3)

    @property
    def health_field(self) -> str:
        return "hits" if self.mr else "con"

    @property
    def health_max(self) -> int:
        return self.hits or self.con

    @property
    def load(self) -> int:
        return self.pack + sum(w.weight for w in self.weapons) + sum(a.weight for a in self.armor)

    def in_hand(self) -> Weapon | None:
        return arms.in_hand(self.weapons, self.wielding)

    def bow(self) -> Weapon | None:
        return arms.bow(self.weapons, self.wielding)

    def summary(self) -> str:
        if self.mr:
            return f"MR {self.mr}: {self.health_max} hits, {self.monster_dice}d6"
        gear = [thing.name for thing in (*self.weapons, *self.armor, *self.spells)]
        return ", ".join([f"level {self.level} {self.role}", f"CON {self.con}", *gear])


class HouseRules(Model):
    weight_per_point: Count = Field(
        default=10, description="Weight units for each +1 on initiative; 0 for none"
    )
    warrior_armor: Literal["double", "plain"] = Field(
        default="double", description="What a warrior's armor absorbs"
    )
    overdraw: Literal["split", "each"] = Field(
        default="split", description="Unpaid MAG is shared by ST and CON, or comes off both"
    )
    monster_xp: Literal["reduced", "book"] = Field(
        default="reduced", description="Which rating a monster's killer earns"
    )
