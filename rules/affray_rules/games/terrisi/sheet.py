"""What is written down about a Terrisi fighter, their gear, and the table's house rules."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from affray_rules import limits
from affray_rules.engine.effect import TimedCondition
from affray_rules.engine.model import (
    Amount,
    Bonus,
    Count,
    IsBonus,
    LibraryEntry,
    Model,
    Name,
    Positive,
    Sheet,
    Text,
)
from affray_rules.games import arms

ATTRIBUTES = {"str": "strength", "ws": "ws", "bs": "bs", "wp": "wp", "toughness": "toughness"}
MODIFIERS = (*ATTRIBUTES, "damage", "attacks", "shots")
MOST_RUNES = 3


def _by_strength(table: dict[str, int]) -> dict[str, int]:
    if not all(key.isascii() and key.isdigit() and len(key) < 5 for key in table):
        raise ValueError("should go from STR scores to numbers, like { 8 = 1, 10 = 2 }.")
    return table


Score = Annotated[int, Field(ge=0, le=limits.DICE)]
Times = Annotated[int, Field(ge=1, le=20)]
Difficulty = Annotated[int, Field(ge=1, le=6)]
ByStrength = Annotated[dict[str, Bonus], AfterValidator(_by_strength)]


class SpellCondition(TimedCondition):
    STATS = MODIFIERS


def at_strength(table: dict[str, int], strength: int, otherwise: int) -> int:
    """The entry for the highest STR that this one reaches."""
    reached = [key for key in table if int(key) <= strength]
    return table[max(reached, key=int)] if reached else otherwise


class Rune(LibraryEntry):
    SHELF = "rune"

    kind: Literal["weapon", "armor", "other"]
    wp: Score = 5
    bonus: Bonus = 0
    note: Text = ""

    def summary(self) -> str:
        effect = f"{self.bonus:+}" if self.bonus else self.note
        return f"{self.kind} rune, WP {self.wp}: {effect}"


class Item(LibraryEntry):
    """Anything that a rune can be cut into."""

    SHELF = "item"
    KIND: ClassVar[str] = "other"
    PERSONAL = frozenset({"magic", "runes", "failed_runes", "wear", "covers"})

    magic: bool = False
    runes: tuple[Rune, ...] = ()
    failed_runes: Annotated[int, Field(ge=0, le=2)] = 0

    @model_validator(mode="after")
    def _runes_fit(self) -> Self:
        if len(self.runes) > MOST_RUNES or any(rune.kind != self.KIND for rune in self.runes):
            raise ValueError(f"holds at most {MOST_RUNES} runes, all of kind {self.KIND}.")
        return self

    @property
    def enchanted(self) -> bool:
        return self.magic or bool(self.runes)

    @property
    def rune_bonus(self) -> int:
        return sum(rune.bonus for rune in self.runes)

    def marks(self) -> list[str]:
        return (["magic"] if self.magic else []) + [f"{rune.name} rune" for rune in self.runes]


class Weapon(Item):
    SHELF = KIND = "weapon"

    damage: Bonus
    weight: Literal["light", "normal", "heavy"] = "normal"
    type: Literal["melee", "ranged", "flail", "polearm"] = "melee"
    shots: Times = 1
    shots_by_str: ByStrength = Field(default={})
    melee: bool = Field(default=False, description="A ranged weapon that can also strike")

    @property
    def shoots(self) -> bool:
        return self.type == "ranged"

    def summary(self) -> str:
        traits = [t for t in (self.weight, self.type) if t not in ("normal", "melee")]
        shots = [f"{self.shots} shots"] if self.shots > 1 else []
        return ", ".join([f"{self.damage + self.rune_bonus:+}", *traits, *shots, *self.marks()])


class Armor(Item):
    SHELF = KIND = "armor"
    SPENT: ClassVar[Mapping[str, str]] = {"hp": "wear"}

    bonus: Annotated[Score, IsBonus()]
    hp: Count
    wear: Count = Field(default=0, description="HP already lost")
    covers: tuple[Name, ...] = ()

    @property
    def hp_left(self) -> int:
        return max(0, self.hp - self.wear)

    @property
    def protection(self) -> int:
        return self.bonus + self.rune_bonus

    def summary(self) -> str:
        return ", ".join([f"{self.protection:+}", f"{self.hp_left} HP", *self.marks()])


class Spell(LibraryEntry):
    SHELF = "spell"
    PERSONAL = frozenset({"level"})

    level: Annotated[int, Field(ge=1, le=5)] = 1
    damage: Amount | None = None
    heal: Amount | None = None
    condition: SpellCondition | None = None
    drain: Score | None = Field(default=None, description="A fixed drain, in place of the die's")
    note: Text = ""

    def summary(self) -> str:
        effects = (
            f"level {self.level}",
            self.damage and f"damage {self.damage}",
            self.heal and f"heals {self.heal}",
            self.condition and self.condition.name,
            self.note,
        )
        return ", ".join(str(effect) for effect in effects if effect)


class TerrisiSheet(Sheet):
    SPENT: ClassVar[Mapping[str, str]] = {"str": "drain"}
    LASTING = frozenset({"str"})
    SYNONYMS: ClassVar[Mapping[str, str]] = {
        "strength": "str",
        "weapon_skill": "ws",
        "ballistic_skill": "bs",
        "will_power": "wp",
        "willpower": "wp",
        "weapon": "weapons",
        "spell": "spells",
        "skill": "skills",
        "note": "notes",
    }

    strength: Score = Field(default=5, alias="str")
    ws: Score = 5
    bs: Score = 5
    wp: Score = 5
    toughness: Score = 4
    wounds: Positive = 10
    weapons: tuple[Weapon, ...] = ()
    armor: tuple[Armor, ...] = ()
    spells: tuple[Spell, ...] = ()
    skills: dict[Name, Annotated[int, Field(ge=0, le=100)]] = Field(default={})
    target: Annotated[int, Field(ge=2, le=6)] = Field(default=4, description="Foes' dice need this")
    attacks: Times = 1
    str_bonus: Bonus = 0
    shield: bool = False
    wielding: Name | None = None
    grants: dict[Name, SpellCondition] = Field(
        default={}, description="Conditions that skills grant"
    )
    attributes: dict[Name, Score] = Field(default={}, description="Further attributes")
    items: tuple[Item, ...] = ()
    fear: Annotated[int, Field(ge=0, le=6)] = Field(default=0, description="The fear it causes")
    fearless: bool = False
    morale: bool | None = Field(default=None, description="Rolls morale; players do not")
    morale_target: Difficulty | None = None
    morale_successes: Score | None = None
    dalthwin: bool = False
    bard: Text = Field(default="", description="singer, musician, storyteller or another art")
    drain: Score = Field(default=0, description="STR drained")
    points: dict[Name, Count] = Field(default={}, description="Experience points")

    @model_validator(mode="after")
    def _wields_their_own(self) -> Self:
        arms.check_wielding(self.weapons, self.wielding)
        return self

    @property
    def health_field(self) -> str:
        return "wounds"

    def base(self, attribute: str) -> int:
        if attribute in ATTRIBUTES:
            score: int = getattr(self, ATTRIBUTES[attribute])
            return score
        return self.attributes[attribute]

    def fresh(self) -> Self:
        return super().fresh().replace(armor=tuple(piece.replace(wear=0) for piece in self.armor))

    def worn(self, piece: int, amount: int) -> Self:
        """With so much more wear on one piece of armor."""
        armor = list(self.armor)
        armor[piece] = armor[piece].replace(wear=armor[piece].wear + amount)
        return self.replace(armor=tuple(armor))

    def in_hand(self) -> Weapon | None:
        return arms.in_hand(self.weapons, self.wielding)

    def bow(self) -> Weapon | None:
        return arms.bow(self.weapons, self.wielding)

    def summary(self) -> str:
        gear = [f"{item.name} {item.summary().split(',')[0]}" for item in self.weapons + self.armor]
        traits = ([f"fear {self.fear}"] if self.fear else []) + [
            spell.name for spell in self.spells
        ]
        return ", ".join([f"WS {self.ws}", f"{self.wounds} wounds", *gear, *traits])


class HouseRules(Model):
    thrust_bonus: Literal["always", "against-block"] = Field(
        default="always", description="When a thrust has its +1 die"
    )
    extra_attacks: Literal["unopposed", "defended"] = Field(
        default="unopposed", description="Whether a later attack with no partner meets a roll"
    )
    morale_target: Difficulty = Field(default=4, description="What each morale die needs")
    morale_successes: Score = Field(default=4, description="Successes that hold morale")
    experience: Literal["players", "everyone", "nobody"] = Field(
        default="players", description="Who keeps experience points"
    )
    str_bonus_table: ByStrength = Field(
        default={}, description="Damage bonus from each STR upward, such as 8=1, 10=2"
    )
