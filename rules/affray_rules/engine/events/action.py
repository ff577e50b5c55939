"""The events of dice, blows and spells, and of what they do to people."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from affray_rules import limits
from affray_rules.dice.counting import Counting
from affray_rules.dice.faces import Throw
from affray_rules.dice.pool import Pool
from affray_rules.dice.roll import Roll
from affray_rules.engine.event import CombatantEvent, Event, Tally, describe_mismatch
from affray_rules.engine.fight import GM, Fight, Names, Status
from affray_rules.engine.model import Model
from affray_rules.engine.news import Action, Blow, Cause, Miss, News, Outcome, Swing, Total, Wound
from affray_rules.text import (
    Line,
    Part,
    Span,
    bad,
    counted,
    dim,
    format_working,
    good,
    line,
    plain,
    strong,
    tied,
    warn,
)


def _check_counting(name: str) -> str:
    if name not in Counting.BY_NAME:
        raise ValueError("is no way of counting dice.")
    return name


def _format_need(need: int, low: bool) -> str:
    return f"{need} or less" if low else str(need)


class Call(Model):
    """The whole total that someone called for a roll, in place of its faces."""

    total: int
    natural: int | None = None  # What they said that the die showed.
    dice: str = ""  # All that it stands for, by their sheet. It is empty if that has no such roll.
    need: int | None = None
    most: int | None = None  # The most that those dice could give, if the total is above that.

    @property
    def remarks(self) -> Line:
        """What the log says after the total: any natural roll, and if it is beyond the sheet."""
        natural = "" if self.natural is None else f" (natural {self.natural})"
        return line(natural, warn("" if self.most is None else f" (sheet's most: {self.most})"))

    @staticmethod
    def of(roll: Roll, throw: Throw) -> "Call | None":
        """Return what was called for a roll, or None if it was not thrown as a total."""
        if throw.total is None:
            return None
        _, most = roll.all_of_it.bounds()
        return Call(
            most=most if throw.total > most and not roll.is_unknown else None,
            total=throw.total,
            natural=throw.natural,
            dice="" if roll.is_unknown else str(roll.all_of_it),
            need=roll.need if roll.whole_needs is None else roll.whole_needs,
        )


class Rolled(CombatantEvent):
    """Someone rolled one pool of dice. The fields are those of its `Roll`, `Pool` and `Throw`."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["rolled"] = "rolled"
    label: str
    dice: Annotated[int, Field(ge=0, le=limits.DICE)]
    sides: Annotated[int, Field(ge=1, le=limits.SIDES)] = 6
    counting: Annotated[str, AfterValidator(_check_counting)] = "sum"
    target: int = 0
    faces: Annotated[str, Field(pattern=r"^[0-9 ]*$")] = ""
    result: int
    need: int | None = None
    low: bool = False
    why: dict[str, int] = Field(default={})
    typed: bool = False
    adds: int = 0
    keep: int = 0
    explodes: bool = False
    rerolls: Annotated[tuple[int, ...], Field(max_length=2)] = ()
    spare: Annotated[str, Field(pattern=r"^[0-9 ]*$")] = ""
    added: Annotated[str, Field(pattern=r"^[0-9 ]*$")] = ""
    call: Call | None = None

    @property
    def pool(self) -> Pool:
        counting = Counting.BY_NAME[self.counting]
        rerolls = self.rerolls[:2]
        if len(rerolls) == 1:  # A pool has both ends of a range, and one face stands for both.
            rerolls = (rerolls[0], rerolls[0])
        return Pool(self.dice, self.sides, counting, self.target, self.keep, self.explodes, rerolls)

    @property
    def roll(self) -> Roll:
        roll = Roll(self.label, self.pool, self.why, self.need, self.low, self.adds)
        return replace(roll, is_unknown=not self.call.dice) if self.call else roll

    @property
    def throw(self) -> Throw:
        texts = self.faces, self.spare, self.added
        faces, spare, added = (tuple(map(int, text.split())) for text in texts)
        throw = Throw(faces, self.result, self.typed, spare, added)
        if self.call:
            return throw._replace(total=self.call.total, natural=self.call.natural)
        return throw

    def as_typed(self) -> str:
        """Return the throw as a GM would type it."""
        return self.throw.as_typed(self.pool)

    def apply(self, fight: Fight) -> None:
        if self.dice:
            fight.rolls[self.who] = fight.rolls.get(self.who, 0) + 1

    def contradiction(self, fight: Fight) -> str:
        faces = self.throw.faces
        if not faces:
            return ""
        return describe_mismatch(f"the {self.label} roll", self.result, self.pool.score(faces))

    def tell(self, names: Names) -> Line:
        if self.call:
            return self._tell_of_a_call(names(self.who), self.call)
        adds = f"{self.adds:+}" if self.adds else ""
        parts: list[Part] = [f"{names(self.who)} ", dim(f"{self.label} {self.pool}{adds}: ")]
        total = str(self.result + self.adds)
        working = self._format_faces_and_adds()
        if plain(working).lstrip("0") != total:  # One bare die needs no sum.
            parts += [working, tied(" = ")]
        parts.append(strong(total))
        if self.need is not None:
            parts += [", needs", tied(f" {_format_need(self.need, self.low)}")]
        if len(self.why) > 1:
            parts.append(dim(f" ({format_working(self.why)})"))
        if self.spare:
            parts.append(dim(f" (without the {self.spare} also thrown)"))
        return line(*parts)

    def _tell_of_a_call(self, name: str, call: Call) -> Line:
        return line(
            f"{name} ",
            dim(f"{self.label} {call.dice}".rstrip() + ": called"),
            tied(" "),
            strong(str(call.total)),
            call.remarks,
            "" if call.need is None else f", needs {_format_need(call.need, self.low)}",
            dim(f" ({format_working(self.why)})" if len(self.why) > 1 else ""),
        )

    def _format_faces_and_adds(self) -> Line:
        """Return the left side of the roll's sum in the log."""
        faces = self.pool.format_faces(self.throw.faces)
        parts: list[Part] = [faces or dim("called" if self.dice else "no dice")]
        if self.adds and not self.faces:
            parts.append(tied(f" {self.result}"))
        if self.adds:
            parts.append(tied(f" {self.adds:+}"))
        return line(*parts)

    def news(self, names: Names) -> News | None:
        need = self.call.need if self.call else self.need
        # With no need, it is a test only if it counts successes in a game's own way.
        is_a_test = need is not None or (self.target and self.counting not in (">=", "<="))
        if not (names[self.who].player and is_a_test):
            return None  # An amount, or a part of a total, is told by the event that has all of it.
        total = self.call.total if self.call else self.result + self.adds
        words = counted(total, "success", "successes") if self.target else str(total)
        return Total(self.who, words)


class Totalled(CombatantEvent):
    """Several rolls, or a roll that is halved or doubled, came to this total."""

    DEPTH = 1

    kind: Literal["totalled"] = "totalled"
    dice: str
    total: int
    need: int | None = None
    low: bool = False

    def tell(self, names: Names) -> Line:
        need = "" if self.need is None else f", needs {_format_need(self.need, self.low)}"
        return line(dim(f"{self.dice} comes to "), strong(str(self.total)), need)

    def news(self, names: Names) -> News | None:
        is_told = names[self.who].player and self.need is not None
        return Total(self.who, str(self.total)) if is_told else None


class Remarked(CombatantEvent):
    """An aside in the log. Whatever has a meaning in the rules is an event of its own."""

    kind: Literal["remarked"] = "remarked"
    who: str = GM
    text: str
    tone: Literal["", "dim", "strong", "good", "warn", "bad"] = ""
    under: int = 0  # Its depth in the log.

    @property
    def depth(self) -> int:
        return self.under

    def tell(self, names: Names) -> Line:
        return line(Span(self.text, self.tone))


class Attacked(CombatantEvent):
    """Someone used one of their attacks. Whether it hit is told by a later event."""

    CHANGES = "figures"
    kind: Literal["attacked"] = "attacked"
    target: str
    verb: str = ""
    how: str  # The game's caption for it, or empty if another's has said it.

    def apply(self, fight: Fight) -> None:
        fight[self.who].attacks_made += 1
        fight[self.who].committed = True

    def tell(self, names: Names) -> Line:
        return line(strong(f"{names(self.who)} {self.how}")) if self.how else ()

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.target

    def news(self, names: Names) -> News:
        return Swing(self.who, self.target, is_an_answer=not self.how)


class Struck(CombatantEvent):
    """A blow or a spell hit `who`. The health that it cost them is a `Wounded` event."""

    DEPTH = 1

    kind: Literal["struck"] = "struck"
    by: str = GM
    working: dict[str, int]  # The sum, which ends with what toughness and armor took off.
    wounds: int  # What got through.
    stopped: int = 0
    spell: bool = False
    critical: bool = False

    def tell(self, names: Names) -> Line:
        who = names(self.who)
        hits = "critically hits" if self.critical else "hits"
        head = f"{who} is hit" if self.by == GM or self.spell else f"{names(self.by)} {hits} {who}"
        if not (self.working or self.wounds):
            return line(head)
        if list(self.working.values()) == [self.wounds]:
            return line(f"{head} for ", strong(str(self.wounds)))
        total = strong(str(self.wounds)) if self.wounds else dim("no harm")
        return line(f"{head}: {format_working(self.working)} = ", total)

    def news(self, names: Names) -> Blow:
        is_aimed = self.by != GM and not self.spell
        return Blow(self.who, self.by, self.wounds, is_aimed, self.critical, bool(self.working))

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.by

    def tally(self) -> Tally:
        hits = 0 if self.spell else 1
        return (self.by, "hits", hits), (self.who, "stopped", self.stopped)


class Missed(CombatantEvent):
    """Someone's attack missed its target."""

    DEPTH = 1

    kind: Literal["missed"] = "missed"
    target: str
    why: str = ""  # Empty when the other's hit has said it.

    def tell(self, names: Names) -> Line:
        return line(self.why) if self.why else ()

    def news(self, names: Names) -> News:
        return Miss(self.who, self.target)

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.target

    def tally(self) -> Tally:
        return ((self.who, "misses", 1),)


class Wounded(CombatantEvent):
    """Someone lost `amount` of their health, and has `left`."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["wounded"] = "wounded"
    by: str = GM
    amount: int
    left: int

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.sheet = one.sheet.replace(hurt=one.sheet.hurt + self.amount)
        fight.disturbed = True

    def contradiction(self, fight: Fight) -> str:
        return describe_mismatch(
            f"{fight.names(self.who)}'s health", self.left, fight[self.who].health
        )

    def tell(self, names: Names) -> Line:
        change = f": {self.left + self.amount} → {self.left}"
        return line(f"{names(self.who)} ", bad(f"loses {self.amount}"), change)

    def news(self, names: Names) -> News:
        return Wound(self.who, self.amount)

    def tally(self) -> Tally:
        return (self.who, "taken", self.amount), (self.by, "dealt", self.amount)


class Healed(CombatantEvent):
    """Someone regained `amount` of their health, and has `left`."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["healed"] = "healed"
    amount: int
    left: int

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.sheet = one.sheet.replace(hurt=one.sheet.hurt - self.amount)
        fight.disturbed = True

    def contradiction(self, fight: Fight) -> str:
        return describe_mismatch(
            f"{fight.names(self.who)}'s health", self.left, fight[self.who].health
        )

    def tell(self, names: Names) -> Line:
        change = f": {self.left - self.amount} → {self.left}"
        return line(f"{names(self.who)} ", good(f"heals {self.amount}"), change)

    def news(self, names: Names) -> News | None:
        return Outcome(self.who, f"heals {self.amount}") if names[self.who].player else None

    def tally(self) -> Tally:
        return ((self.who, "healed", self.amount),)


class StatusWording(NamedTuple):
    """How the log and the timeline show that someone has come to a status."""

    words: str
    tone: str
    sign: str


_WORDINGS: dict[Status, StatusWording] = {
    "fighting": StatusWording("can fight again", "good", ""),
    "frozen": StatusWording("is frozen with fear", "warn", "!"),
    "unconscious": StatusWording("is unconscious", "bad", "z"),
    "dying": StatusWording("is dying", "bad", "+"),
    "fled": StatusWording("flees", "warn", "»"),
    "dead": StatusWording("is dead", "bad", "†"),
}


class StatusChanged(CombatantEvent):
    """Someone's status changed, as when they fall, flee or can fight again."""

    DEPTH = 1

    CHANGES = "standing"
    kind: Literal["status-changed"] = "status-changed"
    status: Status
    why: str = ""

    def keeps_the_beats(self, fight: Fight) -> bool:
        # Before the round is under way, those who were to attack them must declare again.
        return fight.under_way and self.status != "fighting" and fight[self.who].standing

    def apply(self, fight: Fight) -> None:
        fight[self.who].become(self.status, fight.round)

    def tell(self, names: Names) -> Line:
        words, tone, _ = _WORDINGS[self.status]
        return line(Span(f"{names(self.who)} {words}", tone), f": {self.why}" if self.why else "")

    def news(self, names: Names) -> News:
        return Outcome(self.who, "dies" if self.status == "dead" else _WORDINGS[self.status].words)

    def turning_point(self) -> str:
        return _WORDINGS[self.status].sign


class SpellCast(CombatantEvent):
    """Someone cast a spell. What it did is told by later events."""

    CHANGES = "figures"
    kind: Literal["spell-cast"] = "spell-cast"
    spell: str = ""
    how: str  # The game's caption for it.
    targets: tuple[str, ...]

    def apply(self, fight: Fight) -> None:
        fight[self.who].spells_cast += 1
        fight[self.who].committed = True

    def tell(self, names: Names) -> Line:
        return line(strong(f"{names(self.who)} {self.how}"))

    def news(self, names: Names) -> News:
        if not self.targets:
            return Cause()
        spell = self.spell if self.spell and names[self.who].player else "a spell"
        if self.targets == (self.who,):
            return Action(self.who, f"casts {spell}", means=self.spell)
        return Action(self.who, f"casts {spell} on", self.targets, self.spell)

    def concerns(self) -> tuple[str, ...]:
        return self.who, *self.targets


class FreelyRolled(Event):
    """The GM rolled dice that no rule called for, and they came to this total."""

    kind: Literal["freely-rolled"] = "freely-rolled"
    dice: str
    total: int
    passed: bool | None = None

    def tell(self, names: Names) -> Line:
        result = strong(f"{self.dice} = {self.total}")
        if self.passed is None:
            return line(result)
        return line(result, good(": passes") if self.passed else bad(": fails"))


class Offered(CombatantEvent):
    """Someone could have reacted here. It is in no log, and is shown while its step is the last."""

    kind: Literal["offered"] = "offered"
    ability: str
    effect: str  # What it would do, in words that follow its name.
    command: str  # The command line that uses the reaction.
    blow: int = 0  # How many attacks its step had had by then.
    worth: int = 1  # The higher, the more likely it is to be wanted.
