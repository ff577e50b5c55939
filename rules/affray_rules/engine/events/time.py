"""The events of a fight's time: its rounds, turns, orders, conditions and end."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from affray_rules.engine.event import CombatantEvent, Event
from affray_rules.engine.fight import DECLARE, OPENING, Condition, Fight, Names, Order, Turn
from affray_rules.engine.news import Aside, News, Outcome, gaining, losing
from affray_rules.text import Line, Span, counted, dim, format_working, line, strong, warn


class RoundBegan(Event):
    """A round began, and all that was true only of the last one is forgotten."""

    CHANGES = "standing"

    kind: Literal["round-began"] = "round-began"
    round: int
    decided: bool = False  # The fight is already won, so the log has no use for a heading.

    def to_recount(self, fight: Fight) -> Iterable[str]:
        return [c.tag for c in fight.everyone.values() if c.order is not c.order_next_round]

    def apply(self, fight: Fight) -> None:
        fight.round = self.round
        fight.turn = OPENING
        fight.under_way = False
        fight.delays = ()
        fight.rolls = {}
        for one in fight.everyone.values():
            one.begin_round()
        if self.round == 1:
            fight.note_sightings(*fight.lineup)

    def tell(self, names: Names) -> Line:
        return line(Span("" if self.decided else f"Round {self.round}", "heading"))


class GotUnderWay(Event):
    """The round's first action, or its initiative, has been rolled."""

    CHANGES = "figures"
    kind: Literal["got-under-way"] = "got-under-way"

    def apply(self, fight: Fight) -> None:
        fight.under_way = True
        fight.disturbed = False


class TurnPassed(Event):
    """The next beat is in this phase, and is for the combatant `to` if there is one."""

    CHANGES = "figures"
    kind: Literal["turn-passed"] = "turn-passed"
    phase: str
    to: str = ""
    as_played: bool = False  # The rules would not have it next, but the table did.

    def apply(self, fight: Fight) -> None:
        fight.turn = Turn(self.phase, self.to)

    def concerns(self) -> tuple[str, ...]:
        return (self.to,) if self.to else ()


class TurnBegan(CombatantEvent):
    """Someone's turn began, or was taken up again after a delay."""

    CHANGES = "figures"
    kind: Literal["turn-began"] = "turn-began"
    announced: bool = False  # Whether the log gets a line for it.

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.began = True
        one.delayed = False

    def tell(self, names: Names) -> Line:
        return line(strong(f"{names(self.who)}'s turn")) if self.announced else ()


class TurnTakenBack(CombatantEvent):
    """Someone else turns out to be first, so their turn has not begun after all."""

    kind: Literal["turn-taken-back"] = "turn-taken-back"

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.began = False
        one.lapsed = ()
        fight.disturbed = False


class TurnEnded(CombatantEvent):
    """Someone has finished their turn for this round."""

    CHANGES = "figures"
    kind: Literal["turn-ended"] = "turn-ended"

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.done = one.committed = True


class InitiativeSet(CombatantEvent):
    """Someone was given the number on which they act."""

    DEPTH = 1

    CHANGES = "standing"
    kind: Literal["initiative-set"] = "initiative-set"
    number: int | None = None  # With none, it is to be rolled again.
    round: int
    why: dict[str, int] = Field(default={})  # The amounts that add up to the number.

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.initiative = self.number
        one.initiative_round = self.round

    def tell(self, names: Names) -> Line:
        if len(self.why) == 1 or self.number is None:
            return ()  # The roll's own line has said it.
        how = f" ({format_working(self.why)})" if self.why else ""
        return line(f"{names(self.who)} acts on ", strong(str(self.number)), dim(how))

    def news(self, names: Names) -> News | None:
        if self.number is None or not names[self.who].player:
            return None
        return Outcome(self.who, f"has initiative {self.number}")


class Delayed(CombatantEvent):
    """Someone put off their turn in this round until after another's."""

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

    def news(self, names: Names) -> News:
        return Outcome(self.who, f"waits until after {names(self.after)}")


class Ordered(CombatantEvent):
    """Someone was given an order, or declared the one that was suggested."""

    CHANGES = "standing"
    kind: Literal["ordered"] = "ordered"
    order: Order
    stands: bool = False  # It becomes their standing order, for later rounds too.
    waits: bool = False  # It takes effect only in the next round.
    why: str = ""

    def keeps_the_beats(self, fight: Fight) -> bool:
        coming = fight.memo.beats[-1]
        if coming.phase == DECLARE:
            return True
        old = fight[self.who].order
        return coming.who == self.who and old is not None and old.verb == self.order.verb

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        order = self.order
        if order.weapon:
            one.sheet = one.sheet.holding(order.weapon)
            order = order.replace(weapon="")
        if self.stands:
            one.standing_order = order.replace(finish=False) if order.finish else order
        if self.waits:
            one.next_order = order
        else:
            one.order = order
            one.declared = True

    def tell(self, names: Names) -> Line:
        words = f"{names(self.who)} will {self.order.words(names)}"
        why = "their target has fallen" if self.order.instead_of else self.why
        return line(dim(words), warn(f": {why}" if why else ""))

    def concerns(self) -> tuple[str, ...]:
        return self.who, *self.order.all_targets()


class Confirmed(CombatantEvent):
    """Someone declared that they keep the order that they had."""

    CHANGES = "figures"
    kind: Literal["confirmed"] = "confirmed"

    def apply(self, fight: Fight) -> None:
        fight[self.who].declared = True


class ConditionBegan(CombatantEvent):
    """Someone gained a condition, in place of any that they had of the same name."""

    CHANGES = "standing"
    kind: Literal["condition-began"] = "condition-began"
    condition: Condition

    def apply(self, fight: Fight) -> None:
        _drop_condition(fight, self.who, self.condition.name)
        fight[self.who].conditions += (self.condition,)
        fight.disturbed = True

    def tell(self, names: Names) -> Line:
        condition = self.condition
        effects = f" ({condition.effects()})" if condition.modifiers or condition.dice else ""
        ending = condition.ending(names)
        return line(f"{names(self.who)}: ", warn(condition.name), f"{effects}, {ending}")

    def news(self, names: Names) -> News | None:
        name = self.condition.name
        return Outcome(self.who, gaining(name), condition=name) if names[self.who].player else None


class ConditionEnded(CombatantEvent):
    """Someone lost the condition of this name."""

    CHANGES = "standing"
    kind: Literal["condition-ended"] = "condition-ended"
    name: str
    as_turn_begins: bool = False  # If so, it returns should that turn be taken back.

    def apply(self, fight: Fight) -> None:
        for condition in _drop_condition(fight, self.who, self.name):
            if self.as_turn_begins:
                fight[condition.of].lapsed += ((self.who, condition),)

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)}: {self.name} ends")

    def news(self, names: Names) -> News | None:
        return Outcome(self.who, losing(self.name)) if names[self.who].player else None


def _drop_condition(fight: Fight, tag: str, name: str) -> list[Condition]:
    """Take any condition of this name off a combatant, and return those taken off."""
    one = fight[tag]
    dropped = [c for c in one.conditions if c.name.casefold() == name.casefold()]
    one.conditions = tuple(c for c in one.conditions if c not in dropped)
    return dropped


class Announced(Event):
    """The fight was found to be won or stuck. With no verdict, it is open again."""

    CHANGES = "figures"
    kind: Literal["announced"] = "announced"
    verdict: str = ""
    winner: str | None = None

    def apply(self, fight: Fight) -> None:
        fight.verdict = self.verdict
        fight.winner = self.winner
        fight.verdict_round = fight.round

    def tell(self, names: Names) -> Line:
        return line(Span(self.verdict, "heading") if self.verdict else dim("The fight goes on"))


class TimePassed(Event):
    """Everyone rested for so many turns. With no turns, they slept for so many nights."""

    CHANGES = "figures"

    kind: Literal["time-passed"] = "time-passed"
    turns: int = 0
    called: str = ""  # The game's own name for so long, such as "a short rest".
    nights: int = 1

    def apply(self, fight: Fight) -> None:
        if not self.turns:
            fight.days += self.nights

    def tell(self, names: Names) -> Line:
        if self.called:
            return line(strong(f"Everyone takes {self.called}"))
        rest = f"Everyone rests for {counted(self.turns, 'turn')}"
        sleep = "A night passes" if self.nights == 1 else f"{self.nights:,} nights pass"
        return line(strong(rest if self.turns else sleep))


class Ended(Event):
    """The GM ended the fight."""

    kind: Literal["ended"] = "ended"

    def apply(self, fight: Fight) -> None:
        fight.ended = True
        fight.turn = Turn("over")

    def tell(self, names: Names) -> Line:
        return line(Span("The fight is over", "heading"))

    def news(self, names: Names) -> News:
        return Aside("The fight is over")


class Rerolled(Event):
    """The GM asked for a reroll, so the app's dice fall differently from here on."""

    kind: Literal["salted"] = "salted"
    salt: int

    @property
    def is_a_choice(self) -> bool:
        return True

    def apply(self, fight: Fight) -> None:
        fight.salt = self.salt

    def tell(self, names: Names) -> Line:
        return line(dim("Rerolled:"))
