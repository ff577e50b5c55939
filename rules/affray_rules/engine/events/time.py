"""Rounds, turns, orders and conditions."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from affray_rules.engine.event import CombatantEvent, Event
from affray_rules.engine.fight import DECLARE, Condition, Fight, Names, Order, Turn
from affray_rules.text import Line, Span, counted, dim, format_working, line, strong, warn


class RoundBegan(Event):
    CHANGES = "standing"

    kind: Literal["round-began"] = "round-began"
    round: int
    decided: bool = False  # The fight is already won, so the log has no use for a heading.

    def to_recount(self, fight: Fight) -> Iterable[str]:
        return [c.tag for c in fight.everyone.values() if c.order is not c.order_next_round]

    def apply(self, fight: Fight) -> None:
        fight.round, fight.turn = self.round, Turn("opening")
        fight.under_way, fight.delays, fight.rolls = False, (), {}
        for one in fight.everyone.values():
            one.begin_round()
        if self.round == 1:
            fight.look_around(*fight.lineup)

    def tell(self, names: Names) -> Line:
        return line(Span(self.tell_players(names), "heading"))

    def tell_players(self, names: Names) -> str:
        return "" if self.decided else f"Round {self.round}"


class GotUnderWay(Event):
    CHANGES = "figures"
    kind: Literal["got-under-way"] = "got-under-way"

    def apply(self, fight: Fight) -> None:
        fight.under_way, fight.disturbed = True, False


class TurnPassed(Event):
    CHANGES = "figures"
    kind: Literal["turn-passed"] = "turn-passed"
    phase: str
    to: str = ""

    def apply(self, fight: Fight) -> None:
        fight.turn = Turn(self.phase, self.to)

    def concerns(self) -> tuple[str, ...]:
        return (self.to,) if self.to else ()


class TurnBegan(CombatantEvent):
    CHANGES = "figures"
    kind: Literal["turn-began"] = "turn-began"
    announced: bool = False

    def apply(self, fight: Fight) -> None:
        fight[self.who].began, fight[self.who].delayed = True, False

    def tell(self, names: Names) -> Line:
        return line(strong(f"{names(self.who)}'s turn")) if self.announced else ()


class TurnTakenBack(CombatantEvent):
    """Someone else turns out to be first, so their turn has not begun after all."""

    kind: Literal["turn-taken-back"] = "turn-taken-back"

    def apply(self, fight: Fight) -> None:
        fight[self.who].began, fight[self.who].lapsed, fight.disturbed = False, (), False


class TurnEnded(CombatantEvent):
    CHANGES = "figures"
    kind: Literal["turn-ended"] = "turn-ended"

    def apply(self, fight: Fight) -> None:
        fight[self.who].done = fight[self.who].committed = True


class InitiativeSet(CombatantEvent):
    DEPTH = 1

    CHANGES = "standing"
    kind: Literal["initiative-set"] = "initiative-set"
    number: int | None = None  # With none, it is to be rolled again.
    round: int
    why: dict[str, int] = Field(default={})

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.initiative, one.initiative_round, one.initiative_why = self.number, self.round, self.why

    def tell(self, names: Names) -> Line:
        if len(self.why) == 1 or self.number is None:
            return ()  # The roll's own line has said it.
        how = f" ({format_working(self.why)})" if self.why else ""
        return line(f"{names(self.who)} acts on ", strong(str(self.number)), dim(how))


class Delayed(CombatantEvent):
    kind: Literal["delayed"] = "delayed"
    after: str

    def apply(self, fight: Fight) -> None:
        delays = {who: after for who, after in fight.delays if who != self.who}
        ahead = self.after
        while ahead in delays and delays[ahead] != self.who:
            ahead = delays[ahead]
        delays.pop(ahead, None)  # They waited for someone who now waits for them.
        fight.delays = (*delays.items(), (self.who, self.after))
        fight[self.who].delayed = fight[self.who].began
        if fight.turn.who == self.who:
            fight.turn = Turn(fight.turn.phase)

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)} delays until after {names(self.after)}")

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.after


class Ordered(CombatantEvent):
    CHANGES = "standing"
    kind: Literal["ordered"] = "ordered"
    order: Order
    stands: bool = False
    waits: bool = False
    why: str = ""

    def keeps_the_beats(self, fight: Fight) -> bool:
        first, old = fight.memo.beats[-1], fight[self.who].order
        is_like_the_old = first.who == self.who and old is not None and old.verb == self.order.verb
        return first.phase == DECLARE or is_like_the_old

    def apply(self, fight: Fight) -> None:
        one, order = fight[self.who], self.order
        if order.weapon:
            one.sheet, order = one.sheet.holding(order.weapon), order.replace(weapon="")
        if self.stands:
            one.standing_order = order.replace(finish=False) if order.finish else order
        if self.waits:
            one.next_order = order
        else:
            one.order, one.declared = order, True

    def tell(self, names: Names) -> Line:
        words = f"{names(self.who)} will {self.order.words(names)}"
        return line(dim(words), warn(f": {self.why}" if self.why else ""))

    def concerns(self) -> tuple[str, ...]:
        targets = (tag for cast in self.order.casts for tag in cast.targets)
        return tuple(filter(None, (self.who, self.order.target, *targets)))


class Confirmed(CombatantEvent):
    """Their order stays as it stood."""

    CHANGES = "figures"
    kind: Literal["confirmed"] = "confirmed"

    def apply(self, fight: Fight) -> None:
        fight[self.who].declared = True


class ConditionBegan(CombatantEvent):
    CHANGES = "standing"
    kind: Literal["condition-began"] = "condition-began"
    condition: Condition

    def apply(self, fight: Fight) -> None:
        _drop_condition(fight, self.who, self.condition.name)
        fight[self.who].conditions += (self.condition,)
        fight.disturbed = True

    def tell(self, names: Names) -> Line:
        it = self.condition
        effects = f" ({it.effects()})" if it.modifiers else ""
        return line(f"{names(self.who)}: ", warn(it.name), f"{effects}, {it.ending(names)}")

    def tell_players(self, names: Names) -> str:
        return f"{names(self.who)}: {self.condition.name}" if names[self.who].player else ""


class ConditionEnded(CombatantEvent):
    CHANGES = "standing"
    kind: Literal["condition-ended"] = "condition-ended"
    name: str
    as_turn_begins: bool = False

    def apply(self, fight: Fight) -> None:
        for condition in _drop_condition(fight, self.who, self.name):
            if self.as_turn_begins:
                fight[condition.of].lapsed += ((self.who, condition),)

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)}: {self.name} ends")

    def tell_players(self, names: Names) -> str:
        return f"{names(self.who)}: {self.name} ends" if names[self.who].player else ""


def _drop_condition(fight: Fight, tag: str, name: str) -> list[Condition]:
    one = fight[tag]
    dropped = [c for c in one.conditions if c.name.casefold() == name.casefold()]
    one.conditions = tuple(c for c in one.conditions if c not in dropped)
    return dropped


class Announced(Event):
    """A victory or a stalemate; or, with no verdict, that the fight is open again."""

    CHANGES = "figures"
    kind: Literal["announced"] = "announced"
    verdict: str = ""
    winner: str | None = None

    def apply(self, fight: Fight) -> None:
        fight.verdict, fight.winner = self.verdict, self.winner
        fight.verdict_round = fight.round

    def tell(self, names: Names) -> Line:
        return line(Span(self.verdict, "heading") if self.verdict else dim("The fight goes on"))


class TimePassed(Event):
    """So many turns of rest; or with none, a night's sleep."""

    kind: Literal["time-passed"] = "time-passed"
    turns: int = 0

    def tell(self, names: Names) -> Line:
        rest = f"Everyone rests for {counted(self.turns, 'turn')}"
        return line(strong(rest if self.turns else "A night passes"))


class Ended(Event):
    kind: Literal["ended"] = "ended"

    def apply(self, fight: Fight) -> None:
        fight.ended, fight.turn = True, Turn("over")

    def tell(self, names: Names) -> Line:
        return line(Span(self.tell_players(names), "heading"))

    def tell_players(self, names: Names) -> str:
        return "The fight is over"


class Rerolled(Event):
    """The app's dice fall differently from here on."""

    kind: Literal["salted"] = "salted"
    salt: int

    def apply(self, fight: Fight) -> None:
        fight.salt = self.salt

    def tell(self, names: Names) -> Line:
        return line(dim("Rerolled:"))
