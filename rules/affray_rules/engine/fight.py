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
from affray_rules.engine.model import Bonus, Model, Sheet, named
from affray_rules.engine.naming import kind_of, names_seen, number_of
from affray_rules.text import listed

if TYPE_CHECKING:
    from affray_rules.engine.game import Game

GM = "GM"
"""Rolls the dice that are nobody's. Tags are lower case, so this is never one."""

Status = Literal["fighting", "frozen", "unconscious", "dying", "fled", "dead"]


class Role(NamedTuple):
    name: str
    player: bool = False
    hidden: bool = False


class Names(dict[str, Role]):
    """Who each tag is. It is replaced, never changed, so each step can keep its own."""

    def __missing__(self, tag: str) -> Role:
        return Role(GM)

    def __call__(self, tag: str) -> str:
        return self[tag].name


class Cast(Model):
    spell: str
    targets: tuple[str, ...]
    power: int = 0


class Order(Model):
    verb: str
    target: str = ""
    detail: str = Field(default="", alias="area")  # A word of the game's own, shown in brackets.
    casts: tuple[Cast, ...] = ()
    finish: bool = False  # Given against someone who was already down.
    suggested: bool = False  # So it is thought over again each round.
    weapon: str = ""  # To be taken in hand first.

    @property
    def aimed_at(self) -> str:
        """The target of its blow, or else of its first spell."""
        return self.target or next((tag for cast in self.casts for tag in cast.targets), "")

    def words(self, names: Names) -> str:
        spells = [
            f"{cast.spell}{f' {cast.power}' if cast.power else ''} "
            f"on {listed(map(names, cast.targets))}"
            for cast in self.casts
        ]
        if self.target:
            blow = f"{self.verb} {names(self.target)}{self.detail and f' ({self.detail})'}"
            blow += self.weapon and f" with {self.weapon}"
            return f"cast {spells[0]} and {blow}" if spells else blow
        return f"{self.verb} {', then '.join(spells)}".strip()


class Condition(Model):
    name: str
    modifiers: dict[str, Bonus] = Field(default={})
    last_round: int = 0
    edge: Literal["start", "end"] | None = None
    of: str = ""  # Whose turn's edge ends it: their next, or with `last_round`, that round's.
    held_by: str = ""  # It also ends when they stop keeping it up.

    def effects(self) -> str:
        return ", ".join(f"{stat} {amount:+}" for stat, amount in self.modifiers.items())

    def ending(self, names: Names) -> str:
        if self.held_by:
            at_most = (
                f", {self.replace(held_by='').ending(names)}"
                if self.edge or self.last_round
                else ""
            )
            return f"while {names(self.held_by)} keeps it up{at_most}"
        if self.edge:
            in_round = f" in round {self.last_round}" if self.last_round else ""
            return f"until the {self.edge} of {names(self.of)}'s turn{in_round}"
        return f"to the end of round {self.last_round}" if self.last_round else "until cleared"


@cache
def _fields_of(kind: type) -> Callable[[object], tuple[object, ...]]:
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
    status_round: int = 0
    present: bool = True
    dismissed: bool = False
    conditions: tuple[Condition, ...] = ()
    initiative: int | None = None
    initiative_round: int = -1
    initiative_why: dict[str, int] = field(default_factory=dict)
    standing_order: Order | None = None
    next_order: Order | None = None
    # This round only:
    order: Order | None = None
    late: bool = False
    declared: bool = False
    committed: bool = False
    began: bool = False
    delayed: bool = False  # Their turn began, and is to be taken up again.
    lapsed: tuple[tuple[str, Condition], ...] = ()  # What the start of their turn ended, on whom.
    done: bool = False
    attacks_made: int = 0
    spells_cast: int = 0

    @property
    def order_next_round(self) -> Order | None:
        return self.next_order or self.standing_order

    def begin_round(self) -> None:
        self.order, self.next_order = self.order_next_round, None
        self.late = self.declared = self.committed = self.began = self.done = False
        self.attacks_made = self.spells_cast = 0
        self.delayed, self.lapsed = False, ()

    def become(self, status: Status, in_round: int) -> None:
        self.status, self.status_round = status, in_round

    def copy(self) -> Self:
        kind: type = type(self)
        return cast("Self", kind(*_fields_of(kind)(self)))

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def side(self) -> str:
        return self.sheet.side or ("party" if self.sheet.player else "foes")

    @property
    def health(self) -> int:
        return self.sheet.health_max - self.sheet.hurt

    @property
    def at_half(self) -> bool:
        return 2 * self.health <= self.sheet.health_max

    @property
    def standing(self) -> bool:
        """Still in the fight, if only frozen to the spot."""
        return self.present and self.status in ("fighting", "frozen")

    @property
    def gone(self) -> bool:
        return not self.present or self.status in ("dead", "fled")

    def has(self, condition: str) -> bool:
        return bool(self.conditions) and named(self.conditions, condition) is not None

    def modifiers(self, stat: str) -> list[tuple[str, int]]:
        if not self.conditions:
            return []
        return [(c.name, c.modifiers[stat]) for c in self.conditions if stat in c.modifiers]

    def modifier(self, stat: str) -> int:
        return sum(amount for _, amount in self.modifiers(stat)) if self.conditions else 0


DECLARE = "declare"


class Turn(NamedTuple):
    phase: str
    who: str = ""


C = TypeVar("C", bound=Combatant, default=Combatant)
# A game's own fight can be handed to code that knows only what every combatant has.
C_co = TypeVar("C_co", bound=Combatant, default=Combatant, covariant=True)
# A game's house rules, in the same two ways.
S = TypeVar("S", bound=Model, default=Model)
S_co = TypeVar("S_co", bound=Model, default=Model, covariant=True)


@dataclass
class Fight(Generic[C_co, S_co]):
    game: "Game[C_co, S_co]"
    settings: S_co
    chosen_settings: frozenset[str] = frozenset()
    everyone: dict[str, C_co] = field(default_factory=dict)  # Those who left, too.
    lineup: tuple[str, ...] = ()
    names: Names = field(default_factory=Names)
    # Whom the players have seen in play: their name at the time, and what the players call them.
    sighted: dict[str, tuple[str, str]] = field(default_factory=dict)
    round: int = 0
    turn: Turn = Turn("line-up")  # noqa: RUF009 (a tuple, so safe to share)
    under_way: bool = False  # This round's first action, or its initiative, has been rolled.
    disturbed: bool = False  # Since then, someone's health or conditions have changed.
    delays: tuple[tuple[str, str], ...] = ()
    rolls: dict[str, int] = field(default_factory=dict)
    marks: frozenset[str] = frozenset()  # What its game has noted as having happened.
    salt: int = 0
    verdict: str = ""
    winner: str | None = None  # Empty when the fight is decided and nobody won.
    verdict_round: int = 0
    ended: bool = False
    is_party: bool = False  # It is a party's record, and everyone in it is a member.
    is_supposed: bool = False  # It is an encounter's line-up, and no fight has been made of it.
    memo: Memo = field(default_factory=Memo, init=False, compare=False, repr=False)

    def __getitem__(self, tag: str) -> C_co:
        return self.everyone[tag]

    def __iter__(self) -> Iterator[C_co]:
        return map(self.everyone.__getitem__, self.lineup)

    def copy(self) -> "Fight[C_co, S_co]":
        everyone = {tag: one.copy() for tag, one in self.everyone.items()}
        return replace(self, everyone=everyone, rolls=dict(self.rolls))

    def with_changed(self, *changed: Combatant) -> "Fight[C_co, S_co]":
        """To ask what would be so if these were otherwise. The rest are shared, so only read it."""
        everyone = cast("dict[str, C_co]", {one.tag: one for one in changed})
        return replace(self, everyone=cast("dict[str, C_co]", ChainMap(everyone, self.everyone)))

    @property
    def running(self) -> bool:
        return self.round > 0 and not self.ended

    def look_around(self, *tags: str) -> None:
        """Note which of these the players can now see for the first time."""
        kinds: dict[str, list[Combatant]] = {}
        for one in (self[tag] for tag in tags if self.round and tag not in self.sighted):
            if one.present and not one.sheet.hidden:
                kinds.setdefault(kind_of(one.name), []).append(one)
        for kind, new in kinds.items():
            new.sort(key=lambda one: number_of(one.name))
            seen = [alias for name, alias in self.sighted.values() if kind_of(name) == kind]
            unseen = (c for c in self if c.sheet.hidden and c.tag not in self.sighted)
            hidden = [one.name for one in unseen if kind_of(one.name) == kind]
            aliases = names_seen([one.name for one in new], seen, hidden)
            pairs = zip(new, aliases, strict=True)
            self.sighted = self.sighted | {one.tag: (one.name, alias) for one, alias in pairs}

    def is_at_hand(self, tag: str) -> bool:
        """Whether a spell can reach them. Those who fled are back once the fight is over."""
        one = self[tag]
        return not one.gone or (self.ended and one.present and one.status == "fled")

    @property
    def rounds_fought(self) -> int:
        """The round that opens after the winning blow does not count."""
        return self.round if self.winner is None else self.verdict_round

    @property
    def active(self) -> C_co | None:
        return self.everyone.get(self.turn.who)
