"""The events of games from files."""

from typing import Annotated, Literal

from pydantic import Field

from affray_rules.engine.event import CombatantEvent, Event, Tally
from affray_rules.engine.fight import Fight, Names, Order
from affray_rules.engine.model import Raw
from affray_rules.engine.news import Aside, Cause, News, Outcome
from affray_rules.engine.stored import from_save
from affray_rules.text import Line, bad, dim, good, line, listed, strong, warn

from .creature import FileFight, Told
from .schema.abilities import Action, Attack, Spell
from .schema.counter import label_of


class Aimed(CombatantEvent):
    """Someone has chosen a foe, and keeps to them until they are down or another is attacked."""

    CHANGES = "standing"
    kind: Literal["aimed"] = "aimed"
    target: str
    from_afar: bool = False

    def keeps_the_beats(self, fight: Fight) -> bool:
        return True

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.order = one.standing_order = Order(verb="attack", target=self.target)
        one.keeps_away = self.from_afar

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.target


class Chose(CombatantEvent):
    """The GM let someone make the attack that was suggested, which was this one."""

    kind: Literal["chose"] = "chose"
    move: str
    targets: Annotated[tuple[str, ...], Field(min_length=1)]
    blows: tuple[str, ...] = ()  # The target of each blow, if an amendment has dropped any.

    def concerns(self) -> tuple[str, ...]:
        return self.who, *self.targets


class TurnOpened(CombatantEvent):
    """Someone's turn has begun. Any attacks that they made before it do not use it up."""

    CHANGES = "figures"
    kind: Literal["turn-opened"] = "turn-opened"
    upkeep: bool = False

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.attacks_made = 0
        one.has_upkeep = self.upkeep
        one.spent = frozenset()
        if not self.upkeep:
            one.stopped = frozenset()


class UpkeepDone(CombatantEvent):
    """What happens as someone's turn begins, such as a death save, has been played."""

    CHANGES = "figures"
    kind: Literal["upkeep-done"] = "upkeep-done"

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.has_upkeep = False
        one.stopped = frozenset()
        one.committed = True


class Spent(CombatantEvent):
    """Someone has used something that comes back with their turn, such as their bonus action."""

    CHANGES = "figures"
    kind: Literal["spent-this-turn"] = "spent-this-turn"
    what: str
    attacks_made: int | None = None  # What their count becomes, by which their action is known.

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.spent |= {self.what}
        if self.attacks_made is not None:
            one.attacks_made = self.attacks_made


class TraitWorked(CombatantEvent):
    """One of someone's traits was set off. What it did is told by later events."""

    kind: Literal["trait-worked"] = "trait-worked"
    trait: str
    on: tuple[str, ...] = ()  # The tags of its targets, other than its owner.

    def tell(self, names: Names) -> Line:
        whom = f", on {listed(map(names, self.on))}" if self.on else ""
        return line(strong(f"{names(self.who)}'s {self.trait}{whom}"))

    def concerns(self) -> tuple[str, ...]:
        return self.who, *self.on

    def news(self, names: Names) -> News:
        if not names[self.who].player:
            return Cause(f"Exposed to {names(self.who)}," if self.on else "")
        whose = f"{names(self.who)}'s " if self.on else ""
        return Cause(f"Because of {whose}{self.trait},")


class TraitStopped(CombatantEvent):
    """Some damage will keep one of someone's traits from working as their next turn starts."""

    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["trait-stopped"] = "trait-stopped"
    trait: str

    def apply(self, fight: FileFight) -> None:
        fight[self.who].stopped |= {self.trait}

    def tell(self, names: Names) -> Line:
        return line(warn(f"That stops {names(self.who)}'s next {self.trait}"))


class ShruggedOff(CombatantEvent):
    """Someone has passed the save of an ability that can never work on them again."""

    CHANGES = "figures"
    kind: Literal["shrugged-off"] = "shrugged-off"
    ability: str  # Its owner's tag, a slash, and its name.

    def apply(self, fight: FileFight) -> None:
        fight[self.who].safe_from |= {self.ability}


class LairActed(CombatantEvent):
    """Someone's lair has had its turn. What it does is left to the GM."""

    kind: Literal["lair-acted"] = "lair-acted"

    def tell(self, names: Names) -> Line:
        return line(strong(f"The lair of {names(self.who)} acts"))

    def news(self, names: Names) -> News:
        return Aside("The lair stirs")


class Marked(Event):
    """Something that happens only once has happened, and the fight keeps a mark of it."""

    CHANGES = "figures"
    kind: Literal["marked"] = "marked"
    marks: tuple[str, ...]

    def apply(self, fight: FileFight) -> None:
        fight.marks |= set(self.marks)


class StatChanged(CombatantEvent):
    """Someone's temporary HP, or a stat that play can lower, has gone from `old` to `new`."""

    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["stat-changed"] = "stat-changed"
    stat: str
    old: int
    new: int
    field: Annotated[str, Field(pattern="^temp_hp$|_lost$")]  # Where the sheet keeps the change.
    value: int  # What that field holds afterwards.

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.sheet = one.sheet.replace(**{self.field: self.value})
        fight.disturbed = True

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)}: {self.stat} {self.old} → {self.new}")

    def news(self, names: Names) -> News | None:
        change = self.new - self.old
        if not names[self.who].player or (self.field == "temp_hp" and change < 0):
            return None
        if self.field == "temp_hp":
            return Outcome(self.who, f"has {self.new} temporary HP")
        return Outcome(
            self.who, f"{'regains' if change > 0 else 'loses'} {abs(change)} {self.stat}"
        )


class CounterChanged(CombatantEvent):
    """The uses left in a counter have gone from `old` to `new`."""

    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["counter-changed"] = "counter-changed"
    counter: str
    uses: int
    old: int
    new: int

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        spent = self.uses - self.new
        counters = (
            counter.replace(spent=spent) if counter.name == self.counter else counter
            for counter in one.sheet.counters
        )
        one.sheet = one.sheet.replace(counters=tuple(counters))

    def tell(self, names: Names) -> Line:
        return line(
            f"{names(self.who)}: {label_of(self.counter)} {self.old} → {self.new}",
            dim(f" of {self.uses}"),
        )


class Resisting(CombatantEvent):
    """Someone's next failed save will pass, or, with `used`, one just has."""

    CHANGES = "figures"
    kind: Literal["resisting"] = "resisting"
    used: bool = False

    @property
    def is_a_choice(self) -> bool:
        return not self.used

    def withdrawal(self, fight: FileFight) -> Event | None:
        return self.replace(used=True) if fight[self.who].resisting else None

    def apply(self, fight: FileFight) -> None:
        fight[self.who].resisting = not self.used


class Reacting(CombatantEvent):
    """Someone is to take a reaction in this step, or, with `used`, is no longer to."""

    CHANGES = "figures"
    kind: Literal["reacting"] = "reacting"
    ability: str
    level: int = 0
    blow: int = 0
    spell: Raw = Field(default={})  # One of these two holds it, if it is the library's.
    attack: Raw = Field(default={})
    used: bool = False

    @property
    def is_a_choice(self) -> bool:
        return not self.used

    def _place_among(self, told: tuple[Told, ...]) -> int | None:
        wanted = self.ability, self.blow
        return next((n for n, each in enumerate(told) if (each.ability, each.blow) == wanted), None)

    def withdrawal(self, fight: FileFight) -> Event | None:
        if self._place_among(fight[self.who].told) is None:
            return None
        return Reacting(who=self.who, ability=self.ability, blow=self.blow, used=True)

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        if not self.used:
            borrowed: Action | None = None
            if self.spell or self.attack:
                borrowed = from_save(Spell if self.spell else Attack, self.spell or self.attack)
            one.told += (Told(self.ability, self.level, self.blow, borrowed),)
        elif (place := self._place_among(one.told)) is not None:
            one.told = one.told[:place] + one.told[place + 1 :]


class Reacted(CombatantEvent):
    """Someone took a reaction, or added something to their own hit. Later events tell the rest."""

    DEPTH = 1
    kind: Literal["reacted"] = "reacted"
    ability: str
    level: int = 0  # That of the slot, if it was higher than it had to be.
    is_a_reaction: bool = True

    def tell(self, names: Names) -> Line:
        verb = "reacts with" if self.is_a_reaction else "adds"
        level = f" at level {self.level}" if self.level else ""
        return line(strong(f"{names(self.who)} {verb} {self.ability}{level}"))

    def news(self, names: Names) -> News | None:
        if names[self.who].player:
            return Outcome(self.who, f"uses {self.ability}", means=self.ability)
        return Outcome(self.who, "reacts") if self.is_a_reaction else None


def tally_keys(check: str) -> tuple[str, str]:
    """Return the keys under which a sheet keeps the passes and the failures of a check."""
    return f"{check}s passed", f"{check}s failed"


class CheckDecided(CombatantEvent):
    """Someone has passed or failed a save or a check. `so_far` is their passes and failures."""

    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["checked"] = "checked"
    check: str
    against: str = ""  # What a save was against. The players are not told, as it may be hidden.
    passed: bool
    why: str = ""
    so_far: tuple[int, int] | None = None
    counts: bool = False  # It takes several passes or failures, so the log gives them.
    nerve: bool = False  # It is a test of nerve, which the summary counts.

    def apply(self, fight: FileFight) -> None:
        if self.so_far:
            one = fight[self.who]
            one.tallies = one.tallies | {self.check: self.so_far}
            if self.counts and one.status == "dying":  # The sheet takes it to their next fight.
                tally = dict(zip(tally_keys(self.check), self.so_far, strict=True))
                one.sheet = one.sheet.replace(tally_while_dying=one.sheet.tally_while_dying | tally)

    def tell(self, names: Names) -> Line:
        details = []
        if self.why:
            details.append(self.why)
        if self.so_far and self.counts:
            passes, failures = self.so_far
            details.append(f"{passes} passed, {failures} failed")
        aside = f" ({'; '.join(details)})" if details else ""
        against = f" against {self.against}" if self.against else ""
        verdict = good("passes") if self.passed else bad("fails")
        return line(f"{names(self.who)} ", verdict, f" the {self.check}{against}", dim(aside))

    def news(self, names: Names) -> News | None:
        verdict = "passes" if self.passed else "fails"
        if names[self.who].player:
            return Outcome(self.who, f"{verdict} their {self.check}", is_rolled=True)
        is_the_save_of_an_action = not (self.against or self.so_far)
        if not is_the_save_of_an_action:
            return None
        return Outcome(self.who, f"{verdict} the save", is_for_the_attacker=True)

    def tally(self) -> Tally:
        return ((self.who, "held" if self.passed else "broke", int(self.nerve)),)


class Earned(CombatantEvent):
    """Someone has earned experience, and now has `total`."""

    CHANGES = "figures"
    kind: Literal["xp-earned"] = "xp-earned"
    xp: int
    total: int
    level_due: int = 0  # The level that the total reaches, if it is above their own.

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.sheet = one.sheet.replace(xp=self.total)

    def tell(self, names: Names) -> Line:
        due = good(f": level {self.level_due} is due" if self.level_due else "")
        return line(f"{names(self.who)} earns {self.xp:,} XP", dim(f", for {self.total:,}"), due)

    def news(self, names: Names) -> News | None:
        return Outcome(self.who, f"earns {self.xp:,} XP") if names[self.who].player else None

    def tally(self) -> Tally:
        return ((self.who, "experience", self.xp),)
