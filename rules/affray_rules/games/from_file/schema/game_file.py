"""All that a game file can say, as one model for each of its tables.

Each description here is a line of the manual's reference.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from affray_rules.engine.model import Amount, IsBonus, Model, Name, Positive, Raw, Signed
from affray_rules.language.reading import Place
from affray_rules.words import folded, plain_key

from .experience import LEVEL, XP, ExperienceRule
from .formula import Figure, names_in
from .influence import ROLLED_EACH_TIME, Influence
from .vocabulary import TYPED_DAMAGE, formula, one_of

STATUSES = ("dead", "dying", "unconscious", "fled", "frozen")  # The gravest first.
SIDE_TRIGGERS = {"first death", "half down", "ally down"}  # These befall a whole side at once.
TABLES_WITH_FORMULAS = ("initiative", "attack", "armor", "zero", "save")
WHOLE_NUMBER_KEYS = (
    "always_hits", "always_misses", "critical", "least_damage", "revives_on", "fails_twice_on",
    "killed_by",
)  # fmt: skip
FORMULA_KEYS = ("roll", "at_least", "at_most", "adds", "subtracts", "bonus", "escape")
LONGEST_QUOTED_NAME = 60  # A message about a problem cuts a longer name short.

Formula = Annotated[Name, formula()]
NumberStat = Annotated[Name, one_of("stat that is a plain number", lambda words: words.numbers)]
SavingStat = Annotated[Name, one_of("ability that saves", lambda words: words.abilities)]
KnownCondition = Annotated[Name, one_of("condition of this game", lambda words: words.conditions)]
StatusOrCondition = Annotated[
    Name, one_of("status or condition", lambda words: [*STATUSES, *words.conditions])
]
AttackFormula = Annotated[Name, formula("bonus", "target.")]
SaveFormula = Annotated[Name, formula("dc", "score", "bonus")]
Modified = Annotated[
    Name,
    one_of("stat that is a plain number", lambda words: [*words.numbers, *ROLLED_EACH_TIME]),
]
CheckFormula = Annotated[Name, formula("damage", "rolls", "failures", "save.")]

NumberOrFormula = Annotated[int | str, formula()]

Rollers = Literal["each", "group", "side"]
AtZero = Literal["dead", "dying", "unconscious", "fled"]
Refill = Literal["sleep", "half by sleep", "rest", "round", "turn start", "never"]
Trigger = Literal[
    "damaged", "half health", "spilled", "dying", "turn start", "turn end",
    "first death", "half down", "ally down",
]  # fmt: skip


class Stat(Model):
    """One entry under `[stats]`: a figure that every sheet of the game has."""

    SHORTHAND = "default"

    default: Amount = Field(default=0, description="A number, or dice for a stat that holds dice")
    label: Name | None = Field(default=None, description="Its name in the form")
    about: Name | None = Field(default=None, description="Its help in the form")
    least: Signed | None = Field(
        default=None, description="The lowest allowed: 0, unless the default is 0 or less"
    )
    most: Positive = Field(default=1_000, description="The highest allowed")
    restored: bool = Field(default=True, description="Sleep gives back what play has taken off it")
    shown: bool = Field(default=True, description="The Sheet pane shows it")

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        if isinstance(self.default, str):
            return self
        is_too_low = self.least is not None and self.default < self.least
        if is_too_low or self.default > self.most:
            raise ValueError("its default has to be between least and most.")
        return self


class InitiativeRule(Model):
    """The `[initiative]` table: how the order of turns is decided."""

    roll: Formula | None = Field(
        default=None,
        description="The highest goes first. With none it is 1d20, and sides take turns unrolled",
    )
    by: Rollers = Field(
        default="each", description="Who shares a roll. A group is the copies of one monster"
    )
    every_round: bool = Field(default=False, description="Roll anew as each round opens")
    lowest_first: bool = Field(default=False, description="The lowest number goes first")
    lair: Positive | None = Field(
        default=None, description="The number on which a lair acts, losing ties"
    )

    @property
    def dice(self) -> str:
        """The formula that is rolled, or an empty string if sides take turns without a roll."""
        if self.roll:
            return self.roll
        return "" if self.by == "side" else "1d20"


class RollRule(Model):
    """A roll, and the number that it has to reach or to stay under."""

    roll: str | None = None
    at_least: str | None = None
    at_most: str | None = None

    @model_validator(mode="after")
    def _one_number(self) -> Self:
        numbers = [number for number in (self.at_least, self.at_most) if number]
        if len(numbers) != (1 if self.roll else 0):
            raise ValueError("needs a roll together with either at_least or at_most.")
        return self

    @property
    def need(self) -> str:
        """The formula for the number that the roll is compared with."""
        return self.at_least or self.at_most or "0"

    @property
    def low(self) -> bool:
        """Whether low rolls are the good ones."""
        return bool(self.at_most)


class AttackRule(RollRule):
    """The `[attack]` table: how an attack hits, and what a hit adds to its damage."""

    roll: AttackFormula | None = Field(
        default=None,
        description="It can name `bonus`, and `target.` and a stat. With none, blows always land",
    )
    at_least: AttackFormula | None = Field(
        default=None, description="What a hit has to reach. The target rolls any dice in it"
    )
    at_most: AttackFormula | None = Field(
        default=None, description="Or what it has to stay at or under"
    )
    always_hits: NumberOrFormula | None = Field(
        default=None, description="A natural roll this good hits anyway"
    )
    always_misses: NumberOrFormula | None = Field(
        default=None, description="A natural roll this bad misses anyway"
    )
    critical: NumberOrFormula | None = Field(
        default=None, description="A hit with a natural roll this good is critical"
    )
    critical_damage: Literal["double dice", "double", "highest"] = Field(
        default="double dice",
        description="Twice the dice, twice the total, or every die at its highest",
    )
    adds: Annotated[Name, formula("margin", "target.")] | None = Field(
        default=None, description="Added to the damage. It can name `margin`, by which the roll hit"
    )
    least_damage: NumberOrFormula = Field(
        default=0, description="What a hit deals at least, before armor"
    )
    reactions: bool = Field(
        default=False, description="An attack out of turn takes their one reaction of the round"
    )

    @property
    def uses_bonus(self) -> bool:
        return "bonus" in names_in(self.roll, self.need)


class ArmorRule(Model):
    """The `[armor]` table: what armor takes off a blow, and how it wears."""

    subtracts: Formula = Field(description="What it takes off each blow. The wearer rolls any dice")
    wears: Literal["never", "every hit", "when pierced", "breaks", "soaks"] = Field(
        default="never",
        description="When it wears, and by how much",
    )
    durability: NumberStat | None = Field(
        default=None,
        description="The stat that wears, if not the one subtracted. At 0 the armor is useless",
    )

    @property
    def wearing_stat(self) -> str:
        """The stat that falls as the armor wears, or an empty string if it never wears."""
        if self.wears == "never":
            return ""
        return self.durability or self.subtracts


class ZeroRule(Model):
    """The `[zero]` table: what happens to someone at 0 HP."""

    foes: AtZero = Field(default="dead", description="What becomes of anyone else at 0 HP")
    players: AtZero = Field(default="dying", description="What becomes of a player character")
    spills_into: NumberStat | None = Field(
        default=None,
        description="Damage past 0 HP lowers this stat, and they fall only when it is 0",
    )
    killed_by: Formula | None = Field(
        default=None, description="So much damage past 0 kills outright"
    )
    counts_as: KnownCondition | None = Field(
        default=None, description="The condition whose effects the dying and the unconscious have"
    )


class SleepRule(Model):
    """The `[sleep]` table: what a night's sleep does, besides healing."""

    ends_temp_hp: bool = Field(default=False, description="Temporary HP are lost")
    ends: tuple[KnownCondition, ...] = Field(default=(), description="Conditions that it ends")
    wakes: bool = Field(default=False, description="The unconscious get up, if they have health")
    helps_the_dying: bool = Field(default=True, description="If false, they get nothing from it")


class SaveRule(RollRule):
    """The `[save]` table: how a saving throw is rolled."""

    roll: SaveFormula = Field(
        description="It can name `dc`, and with abilities `score` and `bonus`"
    )
    at_least: SaveFormula | None = Field(default=None, description="What a pass has to reach")
    at_most: SaveFormula | None = Field(
        default=None, description="Or what it has to stay at or under"
    )
    abilities: tuple[NumberStat, ...] = Field(
        default=(), description="The stats that a save can be made with"
    )
    bonus: Annotated[Name, formula("score")] = Field(
        default="score", description="The bonus of an ability's `score`, where a sheet gives none"
    )
    escape: Formula | None = Field(
        default=None, description="What is rolled to reach the DC for escaping a condition"
    )


class Check(RollRule):
    """One `[[check]]` table: a roll such as morale, what calls for it, and what comes of it."""

    name: Name = Field(description="Such as morale")
    when: tuple[Trigger, ...] = Field(
        default=(), description="What calls for it. With none, only the GM does"
    )
    who: Literal["everyone", "foes", "players"] = Field(
        default="everyone", description="Whom its triggers apply to"
    )
    by: Literal["each", "side"] = Field(
        default="each", description="A side shares one roll of the same dice, which is the GM's"
    )
    only_if: KnownCondition | None = Field(
        default=None, description="Only those with this condition roll it"
    )
    roll: CheckFormula = Field(
        description="It can name `damage`, earlier `rolls` and `failures`, and such as `save.con`"
    )
    at_least: CheckFormula | None = Field(default=None, description="What a pass has to reach")
    at_most: CheckFormula | None = Field(
        default=None, description="Or what it has to stay at or under"
    )
    fail: StatusOrCondition | None = Field(
        default=None, description="The status or the condition that a failure brings"
    )
    ends: KnownCondition | None = Field(default=None, description="A condition that a failure ends")
    loses: dict[NumberStat, CheckFormula] = Field(
        default={}, description="What a failure takes off stats"
    )
    failures: Positive = Field(default=1, description="How many failures it takes")
    success: StatusOrCondition | None = Field(default=None, description="What passing brings")
    success_ends: KnownCondition | None = Field(
        default=None, description="A condition that passing ends"
    )
    successes: Positive = Field(default=1, description="How many passes that takes")
    is_a_save: bool = Field(
        default=False, description="What changes all saves changes it, though it names no ability"
    )
    revives_on: NumberOrFormula | None = Field(
        default=None, description="A natural roll this good heals 1 HP"
    )
    fails_twice_on: NumberOrFormula | None = Field(
        default=None, description="A natural roll this bad is two failures"
    )
    damage_fails: bool = Field(
        default=False, description="Damage at 0 HP is a failure, and a critical hit two"
    )

    @property
    def saves_with(self) -> str:
        """The ability whose save its roll names, which makes it a save, or an empty string."""
        saves = (name for name in names_in(self.roll) if name.startswith("save."))
        return next(saves, "").removeprefix("save.")


class CounterRule(Model):
    """One `[counter.NAME]` table: something that is used up and refills, and who has it."""

    SHORTHAND = "uses"

    uses: Positive = Field(default=1, description="How many there are when it is full")
    refill: Refill = Field(default="sleep", description="When it is full again")
    who: Literal["everyone", "foes", "players", "listed"] = Field(
        default="everyone", description="Who has it. `listed` is those whose sheets list it"
    )
    off_turn: bool = Field(default=False, description="It is spent on the turns of others")
    resists: bool = Field(default=False, description="A use can turn a failed save into a pass")
    heals: Figure | None = Field(default=None, description="What each use heals, as a hit die")


class ConditionRule(Influence):
    """One `[condition.NAME]` table: what a condition does to whoever has it."""

    SHORTHAND = "about"

    about: Name | None = Field(
        default=None, description="A reminder, shown in the list of conditions"
    )
    modifiers: dict[Modified, Annotated[Figure, IsBonus()]] = Field(
        default={}, description="What it adds to stats, or to `attack`, `damage` and `save` rolls"
    )
    fails_saves: tuple[SavingStat, ...] = Field(
        default=(), description="Saves that they fail unrolled"
    )
    damage: Annotated[Name, TYPED_DAMAGE] | None = Field(
        default=None, description="Dealt as each turn of theirs begins, past armor"
    )
    heals: Figure | None = Field(default=None, description="Healed as each turn of theirs begins")
    sustains: bool = Field(
        default=False,
        description="What is given `while` someone has it ends with it. It ends if they fall",
    )
    one_at_a_time: bool = Field(
        default=False, description="Keeping up something else with it ends what it kept up before"
    )
    spares_giver: bool = Field(
        default=False, description="Space does not have them attack whoever gave it"
    )

    @property
    def eases_attacks(self) -> bool:
        """Whether it changes the odds of an attack on whoever has it."""
        edges = (self.attacked, self.attacked_in_melee, self.attacked_at_range)
        saves = (self.fails_saves, self.save_advantage, self.save_disadvantage)
        return any((*edges, *saves, self.modifiers, self.critical_in_melee, self.resist))


class GameFile(Model):
    """The rules in one game file, without the combatants and weapons that it may also list."""

    SYNONYMS: ClassVar[Mapping[str, str]] = {
        "name": "title",
        "stat": "stats",
        "checks": "check",
        "counters": "counter",
        "conditions": "condition",
        "combatants": "combatant",
        "weapons": "weapon",
        "spells": "spell",
        "traits": "trait",
        "saves": "save",
        "attacks": "attack",
    }

    title: Name = Field(default="", description="Its name on the screen, or else the file's name")
    about: Name | None = Field(default=None, description="A few words for the list of games")
    library: Name | None = Field(
        default=None, description="A built-in game file whose monsters it uses"
    )
    has_attacks: bool = Field(
        default=True, description="If false, Space only ends a turn, and there is no forecast"
    )
    damage_types: tuple[Name, ...] = Field(
        default=(), description="With these, sheets have `resist`, `immune` and `vulnerable`"
    )
    sleep_heals: Formula = Field(default="hp", description="What a night's sleep heals")
    usual_kinds: tuple[Name, ...] = Field(
        default=(), description="What someone is taken to be, if their sheet has no `kinds`"
    )
    one_slot_a_turn: bool = Field(
        default=False, description="A spell as a bonus action leaves only a cantrip for the action"
    )
    stats: dict[Name, Stat] = Field(
        default={}, description="What a sheet holds. `hp` is always there"
    )
    initiative: InitiativeRule
    attack: AttackRule
    armor: ArmorRule | None = None
    zero: ZeroRule
    sleep: SleepRule
    save: SaveRule | None = None
    experience: ExperienceRule | None = None
    check: tuple[Check, ...] = ()
    counter: dict[Name, CounterRule] = Field(default={})
    condition: dict[Name, ConditionRule] = Field(default={})

    @classmethod
    def completed(cls, raw: Raw) -> Raw:
        """Fold the case of names, and add any missing table that every game needs."""
        needed_tables: Raw = {"initiative": {}, "attack": {}, "zero": {}, "sleep": {}}
        folded_names = {
            "stats": {plain_key(name): stat for name, stat in raw.get("stats", {}).items()},
            "condition": {folded(name): rule for name, rule in raw.get("condition", {}).items()},
            "damage_types": [folded(str(name)) for name in raw.get("damage_types", ())],
        }
        return needed_tables | raw | folded_names

    @property
    def wearing_stat(self) -> str:
        """The stat that falls as armor wears, or an empty string if armor does not wear."""
        return self.armor.wearing_stat if self.armor else ""

    @cached_property
    def lowerable_stats(self) -> list[str]:
        """The stats that play can lower, by wear, by damage past 0 HP or by a failed check."""
        stats = [self.wearing_stat, self.zero.spills_into]
        for check in self.check:
            stats.extend(check.loses)
        return [stat for stat in dict.fromkeys(stats) if stat]

    @property
    def has_first_aid(self) -> bool:
        """Whether the dying can become stable."""
        return any(check.success == "unconscious" for check in self.check)

    @cached_property
    def names_of_figures(self) -> frozenset[str]:
        """The names in a formula that stand for someone's health and stats."""
        return frozenset(("hp", "health", *self.stats)) - {"initiative"}

    @cached_property
    def sustaining_condition(self) -> str:
        """The condition that keeps others going, such as concentration, or an empty string."""
        return next((name for name, rule in self.condition.items() if rule.sustains), "")

    @cached_property
    def abilities(self) -> tuple[str, ...]:
        """The stats that a save can be made with."""
        return self.save.abilities if self.save else ()

    @cached_property
    def modifiable(self) -> list[str]:
        """The names of the stats and the rolls that a condition can add to or take from."""
        fixed = ("hp", "initiative", *((LEVEL, XP) if self.experience else ()))
        names = [
            name
            for name, stat in self.stats.items()
            if isinstance(stat.default, int) and name not in fixed
        ]
        return names + self.modifiable_rolls

    @cached_property
    def modifiable_rolls(self) -> list[str]:
        """The rolls that a condition can add to. A stat of the same name takes a roll's place."""
        is_rolled = {
            "attack": self.has_attacks and self.attack.uses_bonus,
            "damage": self.has_attacks,
            "save": self.save is not None,
        }
        return [name for name in ROLLED_EACH_TIME if is_rolled[name] and name not in self.stats]

    def formulas(self) -> Iterator[tuple[Place, str]]:
        """Yield every formula of the game's rules, each after its place."""
        yield ("sleep_heals",), self.sleep_heals
        tables: dict[Place, object] = {(key,): getattr(self, key) for key in TABLES_WITH_FORMULAS}
        tables |= {("check", index): check for index, check in enumerate(self.check)}
        for place, table in tables.items():
            for key in (*FORMULA_KEYS, *WHOLE_NUMBER_KEYS):
                if isinstance(formula := getattr(table, key, None), str):
                    yield (*place, key), formula
            for formula in getattr(table, "loses", {}).values():
                yield (*place, "loses"), formula

    def key_of(self, formula: str) -> str:
        """Return where in the file a formula stands, as in "attack.at_least"."""
        places = (place for place, text in self.formulas() if text == formula)
        return ".".join(part for part in next(places, ("formula",)) if isinstance(part, str))

    @cached_property
    def names_health(self) -> bool:
        """Whether any of its formulas depends on how much health someone has left."""
        names = names_in(*(formula for _, formula in self.formulas()))
        return "health" in names or "target.health" in names
