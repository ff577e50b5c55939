"""What has been made of a passage so far, while its clauses are read one after another."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_rules.games.from_file.schema.vocabulary import UNTYPED
from affray_saves.importing.prose.words import (
    ANY_ABILITY,
    ANY_DC,
    QUALIFYING_WORD,
    has_rules,
    pattern,
    sentences_in,
)

PARTLY_UNTYPED = "Part of its damage has no type, and no resistance applies to that part."
# A clause ends at a stop or a conjunction, unless what comes next qualifies it.
END_OF_A_CLAUSE = (
    r"(?=$|[.,;)—]|\s(?:and|or|plus|but|\+)\s|\s\(|\shalf$)"
    r"(?!,? ?\(?(?:but )?(?:if|unless|when|whenever|while|provided|until|except|instead|only|for"
    r"|against|vs|as long|on an? (?:crit|nat|miss|roll))\b)"
)


class Outcome(Enum):
    """Which result of the last roll the words are about."""

    LANDS = auto()  # A hit, or a failed save.
    PASSES = auto()
    WORSENS = auto()  # A second failure.
    UNCLEAR = auto()  # No new effect is played.


class Reading:
    """An ability in the making. Its `damage` and its `note` are lists until it is `finished`."""

    def __init__(self, ability: Raw, guesses: list[str], granted: str = "") -> None:
        """Begin on an ability. `granted` is the proviso, if any, that is taken to be true."""
        self.ability = ability
        self.guesses = guesses
        self.gate = ability  # The part that has the last roll.
        self.outcome = Outcome.LANDS
        self.lasting: Raw | None = None  # The part that has the last condition.
        self.awaits_a_second_save = False
        self.has_lost_the_thread = False  # A save was not read, so its results mean nothing.
        self.has_passed_a_labelled_save = False  # That was one with "Failure:" and "Success:".
        self.is_done = False  # The rest of the passage is about another variant.
        self.resume_at = 0  # Where the last clause ended. One that reads on moves it.
        self.provisos: list[str] = []  # What only the GM can judge, such as "if it is angry".
        self.limits_to_come: Raw = {}
        self._granted = granted
        self.begin_sentence()

    def begin_sentence(self) -> None:
        """Forget all that held for just one sentence."""
        self.limits = self.limits_to_come  # Whom the sentence is about, if not everyone.
        self.limits_to_come = {}
        self.during = ""  # The condition that the sentence is about, as in "While poisoned".
        self.timing = ""  # Such as "at the start of each of its turns".
        self.ending: Raw = {}  # As in "Until the end of its next turn,".
        self.knows_the_target = False  # So "it" is the target, and not the monster.
        self.ends_the_outcome = False  # What follows the sentence may be about either result.
        self.has_an_inline_save = False  # Its failure is in the same sentence, after "or".
        self.is_skipping = False  # The rest of the sentence has been dealt with.
        self._limited: Raw | None = None

    @property
    def takes_effects(self) -> bool:
        """Whether an effect that is read now belongs to a hit, or to a failed save."""
        return self.outcome is Outcome.LANDS and not (self.during or self.timing)

    @property
    def current_part(self) -> Raw:
        return self.gate if self._limited is None else self._limited

    def part(self) -> Raw:
        """Return the part that takes the next effect. If the sentence has limits, it is a rider."""
        if self.limits:
            self._limited = self.add_rider(self.limits)
            self.limits = {}
        return self.current_part

    def add_rider(self, fields: Raw) -> Raw:
        rider = dict(fields)
        self.current_part.setdefault("then", []).append(rider)
        return rider

    def open_save(self, words: str) -> None:
        """Put what follows behind the save that these words give."""
        save, *other_saves = ANY_ABILITY.findall(words)
        if other_saves:
            self.guesses.append("Of a choice of saves, it took the first.")
        fields = {"save": save[:3].lower(), "dc": int(ANY_DC.findall(words)[0])}
        if self.ability.keys() & {"bonus", "save", "damage", "condition"} or self.limits:
            self.gate = self.add_rider(self.limits | fields)
        else:
            self.ability.update(fields)
        self.limits = {}
        self._limited = None

    def is_granted(self, proviso: str) -> bool:
        """Note a proviso, and say whether this reading is the one in which it is true."""
        self.provisos.append(proviso)
        return proviso == self._granted

    def remind(self, words: str) -> None:
        """Leave some words to the GM. They are shown when the part that they are about lands."""
        if self.during and not re.match("(?i)while|until", words):
            words = f"while {self.during}: {words}"
        part = self.current_part if self.outcome is Outcome.LANDS else self.ability
        part.setdefault("note", []).append(words)

    def leave(self, words: str) -> bool:
        """Leave some words that were not understood, and say whether they could change a fight."""
        self.remind(words)
        matters = has_rules(words) or bool(QUALIFYING_WORD.search(words))
        if matters:
            part = self.current_part if self.outcome is Outcome.LANDS else self.ability
            part["unplayed"] = True
        return matters

    def leave_all(self, text: str) -> None:
        """Leave each sentence of some prose, which may start in the middle of one."""
        for sentence in sentences_in(text):
            if words := re.sub(r"^[, ]*(?:and )?", "", sentence):
                self.leave(words)

    def finished(self) -> Raw:
        """Return the ability as a sheet holds it."""
        return self._finish(self.ability)

    def _finish(self, part: Raw) -> Raw:
        part = dict(part)
        if "damage" in part:
            part["damage"] = join_damage(part["damage"], self.guesses)
        if "note" in part:
            part["note"] = ". ".join(part["note"])
        if "then" in part:
            part["then"] = [_with_a_name(self._finish(rider)) for rider in part["then"]]
        return part


def reopened(ability: Raw) -> Raw:
    """Return a copy of a finished ability, to which a `Reading` can add."""
    part = dict(ability)
    if "damage" in part:
        part["damage"] = str(part["damage"]).split(" + ")
    if "note" in part:
        part["note"] = [part["note"]]
    if "then" in part:
        part["then"] = list(map(reopened, part["then"]))
    return part


def join_damage(groups: list[str], guesses: list[str]) -> str:
    """Return groups such as `2d6 fire` as one sum."""
    have_a_type = [" " in group for group in groups]
    if any(have_a_type) and not all(have_a_type):
        # A group with no word for its type would take its neighbour's.
        groups = [group if " " in group else f"{group} {UNTYPED}" for group in groups]
        guesses.append(PARTLY_UNTYPED)
    return " + ".join(groups)


def _with_a_name(rider: Raw) -> Raw:
    """Name a rider for its condition or its type of damage, so that the log can say what it is."""
    _, _, damage_type = str(rider.get("damage", "")).rpartition(" ")
    word = rider.get("condition", damage_type)
    return {"name": word.capitalize()} | rider if word.isalpha() else rider


class Clause(NamedTuple):
    """A wording, and the function that plays it. That returns False if it does not apply."""

    wording: re.Pattern[str]
    play: Callable[[Reading, re.Match[str]], bool]
    is_a_lead: bool  # It only says when the next clause holds, as "On a failed save," does.


Play = Callable[[Reading, re.Match[str]], bool]


def clause(wording: str, ending: str = END_OF_A_CLAUSE) -> Callable[[Play], Clause]:
    """Make a function into a clause, which is played only if `ending` follows its wording."""
    return lambda play: Clause(pattern(f"(?:{wording}){ending}"), play, is_a_lead=False)


def lead(wording: str) -> Callable[[Play], Clause]:
    """Make a function into a clause that leads into another."""
    return lambda play: Clause(pattern(wording), play, is_a_lead=True)
