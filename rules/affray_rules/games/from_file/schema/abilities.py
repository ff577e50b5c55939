"""Abilities as data: attacks, spells and traits, and the riders that follow them.

Each has a cost, targets, a gate and effects. Each description here is a line of the manual's
reference, and the help under a field of the form.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from affray_rules.engine.model import (
    Count,
    IsBonus,
    LibraryEntry,
    Name,
    Positive,
    Text,
    seldom,
)
from affray_rules.text import counted, format_modifiers, listed

from .counter import HIGHEST_SLOT
from .formula import Figure, with_values
from .influence import Influence

Aim = Literal["foes", "friends", "self"]
Reach = Literal["melee", "ranged"]
Takes = Literal["action", "bonus action", "reaction", "with attacks"]
Until = Literal["my turn starts", "my turn ends", "their turn starts", "their turn ends"]
Occasion = Literal["a hit", "their own hit", "damage", "a spell"]
Breaker = Literal["damage", "attacking", "being attacked"]
Fate = Literal["dead", "at zero", "stable", "revived"]
When = Literal[
    "turn start", "turn end", "foe's turn start", "hits", "is hit", "damaged", "drops", "dies",
    "kills",
]  # fmt: skip
Proviso = Literal["ally near", "advantage or ally near", "target hurt", "target yet to act"]

WHEN_IN_WORDS: dict[When, str] = {
    "turn start": "as its turn starts",
    "turn end": "as its turn ends",
    "foe's turn start": "as a foe's turn starts",
    "hits": "on a hit",
    "is hit": "when hit",
    "damaged": "when damaged",
    "drops": "at 0 HP",
    "dies": "as it dies",
    "kills": "when it fells someone",
}
USUAL_DC = 10
LASTING_FIELDS = "rounds until save_ends escape also modifiers"


class Effects(LibraryEntry):
    """What an ability does to one target, and any save that stands in the way."""

    SYNONYMS: ClassVar[Mapping[str, str]] = {
        "to_hit": "bonus",
        "dmg": "damage",
        "notes": "note",
        "heals": "heal",
        "healing": "heal",
        "rider": "then",
        "riders": "then",
    }

    damage: Figure | None = Field(default=None, description="Such as 1d8+2, with any type after it")
    save: Name | None = Field(
        default=None, description="Its targets save with this ability, or just: save"
    )
    dc: Figure | None = Field(
        default=None,
        title="DC",
        description="What the save has to reach. If empty, the caster's or the last one",
    )
    half: bool = Field(default=False, description="A pass takes half the damage")
    heal: Figure | None = seldom(None, "The health that it gives back")
    temp_hp: Figure | None = seldom(None, "Given unless they have more", title="Temporary HP")
    cures: tuple[Name, ...] = seldom((), "Conditions that it ends")
    fate: Fate | None = seldom(None, "What becomes of the target. The revived have 1 HP")

    condition: Name | None = Field(default=None, description="Given by a hit, or a failed save")
    rounds: Positive | None = seldom(None, "How long it lasts. If empty, until cleared")
    length: Name | None = seldom(None, "What to call so many rounds, as in: 8 hours")
    until: Until | None = seldom(None, "Or the next turn at which the condition ends")
    save_ends: bool = seldom(False, "The save is rolled again as each of their turns ends")
    worsens: Name | None = seldom(None, "What the condition becomes if that save fails")
    broken_by: tuple[Breaker, ...] = seldom((), "It ends on: damage, attacking, being attacked")
    escape: Figure | None = seldom(None, "The DC to escape it", title="Escape DC")
    holds: bool = seldom(False, "It ends once whoever gave it cannot act, as a grapple does")
    also: tuple[Name, ...] = seldom((), "Further conditions, which end with it")
    modifiers: dict[Name, Annotated[Figure, IsBonus()]] = seldom(
        {}, "What the condition adds, as in: ac 2, attack 1d4"
    )
    stacks: bool = seldom(False, "Given again, its modifiers and its damage each turn add up")
    grants: tuple["Trait", ...] = seldom((), "Traits that they have while the condition lasts")

    aim: Aim | None = seldom(None, "Whom it is for. If empty: foes, or friends if it heals")
    needs: tuple[Name, ...] = seldom((), "The target has to have one of these conditions")
    only: tuple[Name, ...] = seldom((), "It works on these kinds alone, as in: humanoid")
    spares: tuple[Name, ...] = seldom((), "Kinds or conditions that it spares, as in: undead, self")
    most_hp: Figure | None = seldom(None, "It does nothing to those with more", title="Most HP")
    once: bool = seldom(False, "Whoever passes its save is safe from it for the fight")
    magic: bool = Field(default=False, description="It counts as magical")

    then: tuple["Rider", ...] = seldom((), "What follows a hit or a failed save")
    note: Text = Field(default="", description="A reminder, shown in the log when it lands")
    unplayed: bool = seldom(False, "What the note says would change a forecast")
    main_threat: bool = seldom(False, "It is unplayed, and is what makes its owner dangerous")
    about: Text = seldom("", "Shown on the sheet alone, such as its range")

    @property
    def aimed_at(self) -> Aim:
        """Whom it is for, where that is left to be guessed from its effects."""
        if self.aim:
            return self.aim
        helps = self.heal or self.temp_hp or self.cures or self.fate in ("stable", "revived")
        return "friends" if helps and self.damage is None and not self.save else "foes"

    @property
    def rolls_to_hit(self) -> bool:
        return False

    @property
    def has_effects(self) -> bool:
        """Whether Affray plays any of it. If not, it is a reminder or only colour."""
        played = (self.heal, self.temp_hp, self.cures, self.fate, self.condition, self.then)
        return self.damage is not None or any(played)

    @property
    def is_played_in_full(self) -> bool:
        """Whether no part of it is marked as left to the GM."""
        return not any(part.unplayed for part in self.parts())

    def parts(self) -> Iterator["Effects"]:
        """Yield it, and all the riders and traits inside it."""
        yield self
        for inner in (*self.then, *self.grants):
            yield from inner.parts()

    def summary(self) -> str:
        effects = ", ".join(self.describe_effects())
        head = " ".join(filter(None, (self.describe_gate(), effects)))
        riders = (f"then {rider.summary()}" for rider in self.then)
        limits = ", ".join(self.describe_limits())
        note = f"not played: {self.note}" if self.unplayed and self.note else self.note
        return "; ".join(filter(None, (head, *riders, limits, note, self.about)))

    def describe_gate(self) -> str:
        """Return the roll that stands before its effects, or an empty string."""
        if self.save == "save":
            return "save"
        if not self.save:
            return ""
        return f"DC {self.dc} {self.save.upper()}" if self.dc else f"{self.save.upper()} save"

    def describe_effects(self) -> Iterator[str]:
        """Yield each of its effects in a few words."""
        if self.damage:
            yield str(self.damage)
        if self.half:
            yield "half on a pass"
        if self.heal:
            yield f"heals {self.heal}" + (" to itself" if self.aim == "self" else "")
        if self.temp_hp:
            yield f"{self.temp_hp} temp HP"
        if self.cures:
            yield f"ends {listed(self.cures)}"
        if self.fate:
            yield self.fate
        if self.condition:
            names = listed((self.condition, *self.also))
            terms = ", ".join((*self.describe_benefits(), *self.describe_ending()))
            yield f"{names} ({terms})" if terms else names

    def describe_benefits(self) -> Iterator[str]:
        """Yield what its condition does, beyond what the game says of a condition of that name."""
        if self.modifiers:
            yield format_modifiers(self.modifiers)
        yield from filter(None, (trait.summary() for trait in self.grants))

    def describe_rounds(self) -> str:
        return self.length or counted(self.rounds or 0, "round")

    def describe_ending(self) -> Iterator[str]:
        """Yield each of the ways in which its condition ends."""
        if self.until:
            yield f"until {self.until.replace('my', 'its')}"
        elif self.rounds:
            yield self.describe_rounds()
        if self.save_ends:
            yield f"a save ends it, or else {self.worsens}" if self.worsens else "a save ends it"
        if self.escape:
            yield f"escape DC {self.escape}"
        if self.broken_by:
            yield f"ends on {listed(self.broken_by, 'or')}"

    def describe_limits(self) -> Iterator[str]:
        """Yield what a target has to be, for it to work."""
        if self.needs:
            yield f"on the {listed(self.needs, 'or')}"
        if self.only:
            yield f"only {listed(self.only, 'or')}"
        if self.spares:
            yield f"not {listed(self.spares, 'or')}"
        if self.most_hp:
            yield f"up to {self.most_hp} HP"


class Rider(Effects):
    """Something that follows a hit or a failed save, such as the poison after a bite."""

    SHELF = "rider"
    INVITATION = "what follows a hit, such as poison. Enter to browse"
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Rider": "name save dc damage half condition",
        "How the condition lasts…": LASTING_FIELDS,
        "More…": "",
    }

    UNNAMED: ClassVar[str] = "What follows"

    name: Name = Field(default=UNNAMED, description="Such as Poison")
    failed_by: Positive | None = seldom(None, "It follows only a save that failed by this much")

    def summary(self) -> str:
        proviso = f"if failed by {self.failed_by}, " if self.failed_by else ""
        if self.only:  # At the end, it would seem to limit all that came before.
            proviso += f"if {listed(self.only, 'or')}, "
        return proviso + Effects.summary(self.replace(only=()))


class Ability(Effects):
    """Effects that someone has, with what they cost and how many they catch."""

    targets: Figure = Field(default=1, description="How many it catches, unless you say whom")
    reach: Reach | None = seldom(None, "Melee is for someone next to them")
    spends: Name | None = Field(
        default=None, description="A counter, if not the one of its own name"
    )
    cost: Positive = Field(default=1, description="How many uses of that counter it takes")

    @property
    def catches(self) -> int:
        """How many it is likely to catch. A formula has to have been worked out first."""
        return max(1, self.targets) if isinstance(self.targets, int) else 1


class Action(Ability):
    """An ability that someone chooses to use: an attack or a spell."""

    bonus: Annotated[Figure, IsBonus()] = Field(default=0, description="To hit")
    sure: bool = seldom(False, "It lands with no roll to hit")
    times: Figure | None = seldom(None, "How many rays or darts it has, shared among its targets")
    pool: Figure | None = seldom(None, "It takes the weakest first, for this much health in all")
    damage_at_half: Figure | None = seldom(None, "Its damage once they are at half health")
    takes: Takes | None = seldom(None, "If empty, their action. With attacks is free beside them")
    answers: Occasion | None = seldom(None, "What it is a reaction to. It is offered then")
    parries: Figure | None = seldom(None, "The hit that it answers needs this much more")
    halves: bool = seldom(False, "It halves the damage of the hit that it answers")
    blocks: Figure | None = seldom(None, "It takes this much off the damage of that hit")
    once_a_round: bool = seldom(False, "It cannot be used again until their next turn starts")
    only_when: Text = seldom("", "What you alone can judge, such as a run-up. Space never picks it")

    @property
    def rolls_to_hit(self) -> bool:
        is_part_of_a_hit = self.answers == "their own hit"
        return not (self.save or self.sure or is_part_of_a_hit) and self.aimed_at == "foes"

    @property
    def aimed_at(self) -> Aim:
        return "self" if self.guards and not self.aim else super().aimed_at

    @property
    def guards(self) -> bool:
        """Whether it takes something off one hit."""
        return self.halves or self.parries is not None or self.blocks is not None

    @property
    def needs_a_hit(self) -> bool:
        """Whether it means nothing except in answer to a hit."""
        return self.guards or self.answers == "their own hit"

    def describe_gate(self) -> str:
        if not (self.rolls_to_hit and self.bonus):
            return super().describe_gate()
        return f"{self.bonus:+}" if isinstance(self.bonus, int) else f"+{self.bonus}"

    def describe_effects(self) -> Iterator[str]:
        if self.pool:
            yield f"{self.pool} HP of targets"
        yield from super().describe_effects()
        blow = f"a {self.reach} hit" if self.reach else "a hit"
        if self.parries is not None:
            yield f"{blow} on them needs {self.parries} more"
        if self.halves:
            yield f"halves the damage of {blow}"
        if self.blocks is not None:
            yield f"takes {self.blocks} off {blow}"
        if self.times:
            yield f"×{self.times}"
        if self.damage_at_half:
            yield f"{self.damage_at_half} at half HP"

    def describe_limits(self) -> Iterator[str]:
        if self.only_when:
            yield self.only_when
        if self.once_a_round:
            yield "once a round"
        yield from super().describe_limits()
        if self.answers == "their own hit":
            yield "added to a hit"
        elif self.takes and self.takes != "action":
            yield self.takes


class Attack(Action):
    """A weapon, a claw, a breath or a healing touch."""

    SHELF = "attack"
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Attack": "name bonus damage reach then",
        "With a save instead…": "save dc half targets",
        "A condition…": f"condition {LASTING_FIELDS}",
        "More…": "",
    }

    dc: Figure = Field(default=USUAL_DC, title="DC", description="What the save has to reach")
    repeats_attacks: bool = seldom(False, "It is their whole multiattack, or first attack, again")
    by_the_point: bool = seldom(False, "Its healing spends one use for each point that is needed")

    def describe_effects(self) -> Iterator[str]:
        if self.repeats_attacks:
            yield "all their attacks again"
        yield from super().describe_effects()
        if self.by_the_point:
            yield "or less if that is enough"

    def describe_limits(self) -> Iterator[str]:
        if self.magic and self.rolls_to_hit:
            yield "magic"
        yield from super().describe_limits()

    def made_magic(self, plus: int) -> Self:
        """Return it as a magic weapon, with `plus` added to hit and to its first type of damage."""
        bonus = self.bonus + plus if isinstance(self.bonus, int) else f"{self.bonus} + {plus}"
        magic = self.replace(name=f"{self.name} +{plus}", bonus=bonus, magic=True)
        # The plus has no type of its own, so it takes that of the dice after it.
        at_half = self.damage_at_half and f"{plus} + {self.damage_at_half}"
        return magic.replace(damage=f"{plus} + {self.damage}", damage_at_half=at_half)


class Spell(Action):
    """An action that is magic, takes its caster's figures, and spends a slot."""

    SHELF = "spell"
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Spell": "name level damage save half targets",
        "Healing, or a condition…": f"heal temp_hp condition concentration {LASTING_FIELDS}",
        "More…": "",
    }

    level: Annotated[Count, Field(le=HIGHEST_SLOT)] = Field(
        default=1, description="The lowest slot that it takes. A cantrip is 0"
    )
    concentration: bool = seldom(False, "It lasts only while the caster keeps it up")
    again: Takes | None = seldom(None, "While it lasts, this casts it again with no slot")
    at_will: bool = seldom(False, "It takes no slot")

    @property
    def rolls_to_hit(self) -> bool:
        return super().rolls_to_hit and self.has_effects

    def summary(self) -> str:
        """Return its summary, with any figures that grow as they are at its own level."""
        lowest = with_values(self, {"slot": self.level})
        kind = f"level {self.level}" if self.level else "cantrip"
        return f"{kind}: {Action.summary(lowest)}"

    def describe_limits(self) -> Iterator[str]:
        yield from super().describe_limits()
        if self.concentration:
            yield "concentration"
        if self.rounds and (self.until or not self.condition):
            yield f"lasts {self.describe_rounds()}"
        if self.again == "with attacks":
            yield "again each turn, for free"
        elif self.again:
            yield f"again as {'an' if self.again == 'action' else 'a'} {self.again}"


class Trait(Influence, Ability):
    """Something that is always so of someone, or that happens by itself `when` its moment comes."""

    SHELF = "trait"
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Trait": "name when damage heal note",
        "With a save…": "save dc half reach",
        "A condition…": f"condition {LASTING_FIELDS}",
        "Advantage and defences…": " ".join((*Influence.model_fields, "provided", "during")),
        "More…": "",
    }

    when: When | None = seldom(None, "What sets off its effects and its note")
    provided: Proviso | None = seldom(None, "What has to be so, for its `attacks` or for a hit")
    during: Name | None = seldom(None, "It works only while they have this condition")
    once_a_turn: bool = seldom(False, "It adds to no more than one hit in a turn")
    set_off_by: tuple[Name, ...] = seldom((), "The types of damage that it answers, if not all")
    stopped_by: tuple[Name, ...] = seldom((), "Types of damage, or critical, that stop it once")
    survives: bool = seldom(False, "When they drop, they keep 1 HP if they pass any save")
    most_damage: Positive | None = seldom(None, "It does not answer a greater blow")
    lingers: bool = seldom(False, "At 0 HP they are down, and die only if it then fails to heal")
    ends_itself: bool = seldom(False, "Once it has worked, the condition that grants it ends")
    stops_spell: Figure | None = seldom(None, "Their next spell fails, if its level is no higher")
    frees: bool = seldom(False, "Passing its save ends the condition that grants it")

    @property
    def aimed_at(self) -> Aim:
        aim = super().aimed_at
        return "self" if self.frees or (aim == "friends" and not self.aim) else aim

    @property
    def has_effects(self) -> bool:
        return super().has_effects or self.survives or self.frees

    @property
    def standing_modifiers(self) -> Mapping[str, int | str]:
        """What it always adds. If it gives a condition, its modifiers are that condition's."""
        return {} if self.condition else self.modifiers

    def summary(self) -> str:
        if not self.when:
            return super().summary()
        whom = " next to it" if self.reach == "melee" else ""
        by = f" by {listed(self.set_off_by, 'or')}" if self.set_off_by else ""
        moment = WHEN_IN_WORDS[self.when] + (" in melee" if whom and "hit" in self.when else whom)
        return f"{moment}{by}: {super().summary()}"

    def describe_effects(self) -> Iterator[str]:
        yield from self.describe_influence()
        if self.standing_modifiers:
            yield format_modifiers(self.standing_modifiers)
        yield from super().describe_effects()
        if self.survives:
            yield "keeps 1 HP"
        if self.frees:
            yield "ends it"
        if self.stops_spell:
            yield f"stops a spell of up to level {self.stops_spell}"

    def describe_limits(self) -> Iterator[str]:
        if self.provided:
            yield f"with {self.provided}"
        if self.during:
            yield f"while {self.during}"
        if self.once_a_turn:
            yield "once a turn"
        if self.stopped_by:
            yield f"stopped by {listed(self.stopped_by, 'or')}"
        if self.most_damage:
            yield f"from a blow of up to {self.most_damage}"
        if self.lingers:
            yield "dies only if stopped at 0 HP"
        yield from super().describe_limits()


# Pydantic looks up the two names in quotes only as it builds a validator, which reading a save or
# opening a form never has it do.
for _model in (Rider, Attack, Spell, Trait):
    _model.model_fields["then"].annotation = tuple[Rider, ...]
    _model.model_fields["grants"].annotation = tuple[Trait, ...]
