"""The state of a fight. Only events change it."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, Self, cast

from pydantic import Field
from typing_extensions import TypeVar

from affray_rules.engine.memo import Memo
from affray_rules.engine.model import Bonus, Model, Raw, Sheet, named
from affray_rules.engine.naming import kind_of, names_for_players, number_of
from affray_rules.text import format_modifiers, listed

if TYPE_CHECKING:
    from affray_rules.engine.game import Game

GM = "GM"
"""Stands in for a tag where no combatant is meant. Tags are lower case, so this is never one."""

Status = Literal["fighting", "frozen", "unconscious", "dying", "fled", "dead"]


SURPRISED = "surprised"
"""The name of the condition that `surprise` gives."""


class Role(NamedTuple):
    """What the log needs to know about a combatant in order to speak of them."""

    name: str
    player: bool = False
    hidden: bool = False


class Names(dict[str, Role]):
    """The role of each tag. Calling it with a tag returns that combatant's name.

    It is replaced, never changed, so each step can keep its own.
    """

    def __missing__(self, tag: str) -> Role:
        return Role(GM)

    def in_place_of(self, word: str) -> str:
        """Return the names that a word such as `@a,@c` means, or the word if a tag is unknown."""
        tags = word.removeprefix("@").split(",@")
        return listed(map(self, tags), most=4) if self.keys() >= set(tags) else word

    def __call__(self, tag: str) -> str:
        return self[tag].name


class Cast(Model):
    """One spell of an order, and the tags of those whom it is cast on."""

    spell: str
    targets: tuple[str, ...]
    power: int = 0

    def describe(self, names: Names) -> str:
        """Return the spell, its power and its targets in words, as in "Fireball 2 on Orc"."""
        spell = f"{self.spell} {self.power}" if self.power else self.spell
        return f"{spell} on {listed(map(names, self.targets))}"


class Order(Model):
    """What a combatant has declared that they will do."""

    verb: str
    target: str = ""
    detail: str = Field(default="", alias="area")  # A word of the game's own, shown in brackets.
    casts: tuple[Cast, ...] = ()
    finish: bool = False  # Given against someone who was already down.
    suggested: bool = False  # Affray chose it, and so chooses again each round.
    weapon: str = ""  # To be taken in hand first.
    instead_of: "Order | None" = None  # Theirs, until an amendment felled its target.

    @property
    def aimed_at(self) -> str:
        """The tag of its blow's target, or else of its first spell's, or else empty."""
        return self.target or next((tag for cast in self.casts for tag in cast.targets), "")

    def words(self, names: Names) -> str:
        """Return the order as the words that follow "will", as in "attack Orc with Axe"."""
        spells = [cast.describe(names) for cast in self.casts]
        if not self.target:
            return f"{self.verb} {', then '.join(spells)}".strip()
        blow = f"{self.verb} {names(self.target)}"
        if self.detail:
            blow += f" ({self.detail})"
        if self.weapon:
            blow += f" with {self.weapon}"
        return f"cast {spells[0]} and {blow}" if spells else blow

    def all_targets(self) -> list[str]:
        """Return the tag of its blow's target, if it has one, and then those of its spells'."""
        spell_targets = (tag for cast in self.casts for tag in cast.targets)
        return [tag for tag in (self.target, *spell_targets) if tag]


class Condition(Model):
    """A named state that a combatant is in, what it adds to their stats, and when it ends."""

    name: str
    modifiers: dict[str, Bonus] = Field(default={})
    last_round: int = 0  # It is 0 if no round ends it.
    edge: Literal["start", "end"] | None = None  # The edge of a turn at which it ends, if any.
    of: str = ""  # Whose turn's edge ends it: their next, or with `last_round`, that round's.
    held_by: str = ""  # It also ends when they stop keeping it up.
    dice: dict[str, str] = Field(default={})  # Modifiers that are rolled each time.
    terms: str = ""  # How it ends, if its game has put that in words.
    carries: Raw = Field(default={})  # Whatever else its game keeps with it.
    costs_the_turn: bool = False  # It came of `surprise`, and not of the GM's naming it so.

    def effects(self) -> str:
        """Return its modifiers in words, as in "ws -2, str +1"."""
        return format_modifiers(self.modifiers | self.dice)

    def ending(self, names: Names) -> str:
        """Return when it ends in words, as in "to the end of round 3"."""
        if self.held_by:
            words = f"while {names(self.held_by)} keeps it up"
            if self.edge or self.last_round or self.terms:
                words += f", {self.replace(held_by='').ending(names)}"
            return words
        if self.terms:
            return self.terms
        if self.edge:
            in_round = f" in round {self.last_round}" if self.last_round else ""
            return f"until the {self.edge} of {names(self.of)}'s turn{in_round}"
        return f"to the end of round {self.last_round}" if self.last_round else "until cleared"


@cache
def _field_getter(kind: type) -> Callable[[object], tuple[object, ...]]:
    """Return a function that gives the values of all of a dataclass's fields, in order."""
    return attrgetter(*(each.name for each in fields(kind)))


@dataclass(slots=True)
class Combatant:
    """A sheet, and what is true of its owner in this fight only. No field is changed in place.

    Slots make a forecast a tenth quicker. With them, a subclass cannot call a bare `super()`.
    """

    tag: str
    sheet: Sheet
    member: str = ""  # The name by which a party file knows them.
    status: Status = "fighting"
    status_round: int = 0  # The round in which they came to that status.
    present: bool = True  # They have not been taken out of the fight.
    dismissed: bool = False  # They have left the party too.
    conditions: tuple[Condition, ...] = ()
    initiative: int | None = None
    initiative_round: int = -1
    standing_order: Order | None = None  # What they do in each round, unless told otherwise.
    next_order: Order | None = None  # An order that is waiting for the next round.
    # This round only:
    order: Order | None = None
    late: bool = False  # They came in during the round, and act only from the next.
    declared: bool = False
    committed: bool = False  # They have begun to carry out their order.
    began: bool = False  # Their turn has begun.
    delayed: bool = False  # Their turn began, and is to be taken up again.
    lapsed: tuple[tuple[str, Condition], ...] = ()  # What the start of their turn ended, on whom.
    done: bool = False  # Their turn has ended.
    attacks_made: int = 0
    spells_cast: int = 0

    @property
    def order_next_round(self) -> Order | None:
        return self.next_order or self.standing_order

    def begin_round(self) -> None:
        """Take up the order for the new round, and forget what was true only of the last."""
        self.order = self.order_next_round
        self.next_order = None
        self.late = self.declared = self.committed = self.began = self.delayed = self.done = False
        self.attacks_made = self.spells_cast = 0
        self.lapsed = ()

    def become(self, status: Status, in_round: int) -> None:
        self.status = status
        self.status_round = in_round

    def copy(self) -> Self:
        kind: type = type(self)
        return cast("Self", kind(*_field_getter(kind)(self)))

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def side(self) -> str:
        if self.sheet.side:
            return self.sheet.side
        return "party" if self.sheet.player else "foes"

    @property
    def health(self) -> int:
        return self.sheet.health_max - self.sheet.hurt

    @property
    def at_half(self) -> bool:
        """Whether they have half their health or less."""
        return 2 * self.health <= self.sheet.health_max

    @property
    def standing(self) -> bool:
        """Whether they are still in the fight, if only frozen to the spot."""
        return self.present and self.status in ("fighting", "frozen")

    @property
    def gone(self) -> bool:
        """Whether they have died, fled or been taken out of the fight."""
        return not self.present or self.status in ("dead", "fled")

    @property
    def is_surprised(self) -> bool:
        return bool(self.conditions) and any(each.costs_the_turn for each in self.conditions)

    def has(self, condition: str) -> bool:
        return bool(self.conditions) and named(self.conditions, condition) is not None

    def modifiers(self, stat: str) -> list[tuple[str, int]]:
        """Return the name of each of their conditions that adds to a stat, and what it adds."""
        if not self.conditions:
            return []
        return [(c.name, c.modifiers[stat]) for c in self.conditions if stat in c.modifiers]

    def modifier(self, stat: str) -> int:
        """Return what all their conditions together add to a stat."""
        return sum(amount for _, amount in self.modifiers(stat)) if self.conditions else 0


class Wave(NamedTuple):
    """Some copies of a sheet, who are to join the fight as a later round begins."""

    round: int
    sheet: Sheet
    number: int

    @property
    def side(self) -> str:
        return self.sheet.side or "foes"

    def __str__(self) -> str:
        return self.sheet.name if self.number == 1 else f"{self.number} × {self.sheet.name}"


DECLARE = "declare"
"""The phase of a round in which orders are given."""


class Turn(NamedTuple):
    """A beat: the phase of the round that it is in, and the tag of whoever it is for, if any."""

    phase: str
    who: str = ""


OPENING = Turn("opening")
"""The turn as a round begins, before anyone has it."""

C = TypeVar("C", bound=Combatant, default=Combatant)
# A game's own fight can be handed to code that knows only what every combatant has.
C_co = TypeVar("C_co", bound=Combatant, default=Combatant, covariant=True)
# A game's house rules, in the same two ways.
S = TypeVar("S", bound=Model, default=Model)
S_co = TypeVar("S_co", bound=Model, default=Model, covariant=True)


@dataclass
class Fight(Generic[C_co, S_co]):
    """The state of a fight at one moment. Index it by tag, or iterate over its line-up."""

    game: "Game[C_co, S_co]"
    settings: S_co
    chosen_settings: frozenset[str] = frozenset()  # The keys of those changed at the table.
    everyone: dict[str, C_co] = field(default_factory=dict)  # Those who left, too.
    lineup: tuple[str, ...] = ()  # The tags of those who are present.
    waves: tuple[Wave, ...] = ()  # Those who are still to come, the soonest first.
    names: Names = field(default_factory=Names)
    # Whom the players have seen in play: their name at the time, and what the players call them.
    sighted: dict[str, tuple[str, str]] = field(default_factory=dict)
    round: int = 0  # It is 0 until the fight starts.
    turn: Turn = Turn("line-up")  # noqa: RUF009 (a tuple, so safe to share)
    under_way: bool = False  # This round's first action, or its initiative, has been rolled.
    disturbed: bool = False  # Since then, someone's health or conditions have changed.
    delays: tuple[tuple[str, str], ...] = ()  # Who waits this round, and until after whom.
    rolls: dict[str, int] = field(default_factory=dict)  # How often each has rolled this round.
    marks: frozenset[str] = frozenset()  # What its game has noted as having happened.
    salt: int = 0  # A reroll changes it, and with it how the app's dice fall.
    verdict: str = ""  # The words that announced a victory or a stalemate.
    winner: str | None = None  # Empty when the fight is decided and nobody won.
    verdict_round: int = 0
    ended: bool = False
    title: str = ""  # What the players are told that it is called. The save's title is the GM's.
    days: int = 0  # How many have passed in it, in sleep or at a craft.
    is_party: bool = False  # It is a party's record, and everyone in it is a member.
    is_supposed: bool = False  # It is an encounter's line-up, and no fight has been made of it.
    memo: Memo = field(default_factory=Memo, init=False, compare=False, repr=False)

    def __getitem__(self, tag: str) -> C_co:
        return self.everyone[tag]

    def __iter__(self) -> Iterator[C_co]:
        return map(self.everyone.__getitem__, self.lineup)

    def copy(self) -> "Fight[C_co, S_co]":
        """Return a copy that events can change without changing this fight."""
        everyone = {tag: one.copy() for tag, one in self.everyone.items()}
        return replace(self, everyone=everyone, rolls=dict(self.rolls))

    def with_changed(self, *changed: Combatant) -> "Fight[C_co, S_co]":
        """Return the fight with these combatants in place of those with the same tags.

        It is for asking what would be so. The others are shared with this fight, so only read it.
        """
        everyone = cast("dict[str, C_co]", {one.tag: one for one in changed})
        return replace(self, everyone=cast("dict[str, C_co]", ChainMap(everyone, self.everyone)))

    @property
    def running(self) -> bool:
        """Whether the fight has started, and has not been ended."""
        return self.round > 0 and not self.ended

    def note_sightings(self, *tags: str) -> None:
        """Note which of these the players see for the first time, and what they call them."""
        if not self.round:
            return
        kinds: dict[str, list[Combatant]] = {}
        for one in (self[tag] for tag in tags if tag not in self.sighted):
            if one.present and not one.sheet.hidden:
                kinds.setdefault(kind_of(one.name), []).append(one)
        for kind, new in kinds.items():
            new.sort(key=lambda one: number_of(one.name))
            seen = [alias for name, alias in self.sighted.values() if kind_of(name) == kind]
            unseen = (c for c in self if c.sheet.hidden and c.tag not in self.sighted)
            hidden = [one.name for one in unseen if kind_of(one.name) == kind]
            aliases = names_for_players([one.name for one in new], seen, hidden)
            pairs = zip(new, aliases, strict=True)
            self.sighted = self.sighted | {one.tag: (one.name, alias) for one, alias in pairs}

    def is_at_hand(self, tag: str) -> bool:
        """Say whether a spell can reach them. Those who fled are back once the fight is over."""
        one = self[tag]
        return not one.gone or (self.ended and one.present and one.status == "fled")

    @property
    def rounds_fought(self) -> int:
        """How many rounds it has lasted. One that opens after the winning blow is left out."""
        return self.round if self.winner is None else self.verdict_round

    @property
    def active(self) -> C_co | None:
        """The combatant who has the turn, if anyone has."""
        return self.everyone.get(self.turn.who)
