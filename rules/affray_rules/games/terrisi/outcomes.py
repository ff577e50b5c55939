"""Events that record how a Terrisi action began or came out, and change nothing themselves."""

from typing import Literal

from affray_rules.engine.event import CombatantEvent
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.news import Action, Cause, News, Outcome
from affray_rules.text import Line, good, line, strong, warn

from .fighter import attribute_label

# How well an attribute check went, for each number of successes from 0 up.
GRADES = ("nothing", "barely tells", "tells", "nearly", "done", "done well", "overwhelming")
Act = Literal["will", "standoff", "slip", "withdraw", "close", "aid", "visit", "song", "rune"]
CAPTIONS: dict[Act, str] = {
    "will": "{who} sets their will against {other}",
    "standoff": "{who} and {other} watch each other",
    "slip": "{who} tries to dodge in past {other}'s pole arm",
    "withdraw": "{who} moves out",
    "close": "{who} moves in on {other}",
    "aid": "{who} tends {other}",
    "visit": "{who} goes to {other}, who is not dying",
    "song": "{who}'s {what} takes hold",
    "rune": "{who} spends a day on {what}",
}
FOR_THE_PLAYERS: dict[Act, str] = {
    "will": "pits their will against",
    "standoff": "waits and watches, as does",
    "slip": "tries to dodge in on",
    "withdraw": "moves out of reach",
    "close": "moves in on",
    "aid": "tends",
    "visit": "goes to",
}


class Acted(CombatantEvent):
    """They began an action that is neither an attack nor a spell."""

    CHANGES = "figures"

    kind: Literal["acted"] = "acted"
    act: Act
    other: str = ""
    what: str = ""

    def apply(self, fight: Fight) -> None:
        if self.act == "rune":
            fight.days += 1

    def tell(self, names: Names) -> Line:
        other = names(self.other) if self.other else "the object"
        caption = CAPTIONS[self.act].format(who=names(self.who), other=other, what=self.what)
        return line(strong(caption))

    def concerns(self) -> tuple[str, ...]:
        return (self.who, self.other) if self.other else (self.who,)

    def news(self, names: Names) -> News:
        if self.act == "song":
            song = self.what if names[self.who].player else "song"
            return Cause(f"As {names(self.who)}'s {song} takes hold,")
        if self.act not in FOR_THE_PLAYERS:
            return Cause()
        words = FOR_THE_PLAYERS[self.act]
        if self.act == "will" and not self.other:
            words += " an object"
        return Action(self.who, words, (self.other,) if self.other else ())


class Checked(CombatantEvent):
    """They made an attribute check."""

    DEPTH = 1

    kind: Literal["checked"] = "checked"
    attribute: str
    successes: int
    passed: bool

    def tell(self, names: Names) -> Line:
        grade = GRADES[max(0, min(self.successes, len(GRADES) - 1))]
        words = f"{names(self.who)}'s {attribute_label(self.attribute)} check: {grade}"
        return line(good(words) if self.passed else warn(words))

    def news(self, names: Names) -> News | None:
        words = (
            f"{'passes' if self.passed else 'fails'} their {attribute_label(self.attribute)} check"
        )
        return Outcome(self.who, words, is_rolled=True) if names[self.who].player else None


class SkillTried(CombatantEvent):
    """They made a skill check, trained or not."""

    DEPTH = 1

    kind: Literal["skill-tried"] = "skill-tried"
    skill: str
    passed: bool

    def tell(self, names: Names) -> Line:
        if self.passed:
            return line(good(f"{names(self.who)} succeeds at {self.skill}"))
        return line(warn(f"{names(self.who)} fails at {self.skill}"))

    def news(self, names: Names) -> News | None:
        words = f"{'succeeds' if self.passed else 'fails'} at {self.skill}"
        return Outcome(self.who, words, is_rolled=True) if names[self.who].player else None


class WillsDecided(CombatantEvent):
    """A battle of wills was won. `winner` is empty when an object won it."""

    DEPTH = 1

    kind: Literal["wills-decided"] = "wills-decided"
    winner: str = ""

    def tell(self, names: Names) -> Line:
        winner = names(self.winner) if self.winner else "the object"
        return line(f"The battle of wills goes to {winner}")

    def news(self, names: Names) -> News | None:
        return Outcome(self.winner or self.who, "wins" if self.winner else "loses", is_rolled=True)

    def concerns(self) -> tuple[str, ...]:
        return (self.who, self.winner) if self.winner else (self.who,)


class Resisted(CombatantEvent):
    """They resisted a spell."""

    DEPTH = 1

    kind: Literal["resisted"] = "resisted"
    spell: str
    rolled: bool = True

    def tell(self, names: Names) -> Line:
        how = "resists" if self.rolled else "resists with no roll"
        return line(f"{names(self.who)} {how}")

    def news(self, names: Names) -> News:
        is_a_foe = not names[self.who].player
        return Outcome(self.who, "resists", is_rolled=self.rolled, is_for_the_attacker=is_a_foe)
