"""Putting the news of one action, and of all that came of it, into one sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from affray_rules.engine.fight import Names
from affray_rules.engine.naming import kind_of
from affray_rules.engine.news import Action, Blow, Cause, Miss, Outcome, Swing, Total, Wound
from affray_rules.text import listed
from affray_rules.words import folded

MOST_FOES_NAMED = 3
"""More foes than this are not listed, but become "Goblin ×5" or "Orc and 4 others"."""
IRREGULAR_PLURALS = {"is": "are", "has": "have", "can": "can"}
IS_A_FIGURE = re.compile(r"\b[0-9]")


def _label_people(names: Names, tags: Sequence[str], most_named: int) -> list[str]:
    """Return the player characters' names and then the rest, with copies of a foe counted."""
    roles = [names[tag] for tag in dict.fromkeys(tags)]
    others = [role.name for role in roles if not role.player]
    copies = Counter(map(kind_of, others))
    labels = [role.name for role in roles if role.player]
    for name in others:
        count = copies[kind_of(name)]
        labels.append(f"{kind_of(name)} ×{count}" if count > most_named else name)
    return list(dict.fromkeys(labels))


def name_people(names: Names, tags: Sequence[str]) -> str:
    """Name the player characters and then the rest, counting the copies of a foe together."""
    return listed(_label_people(names, tags, most_named=1), most=len(tags))


def _name_in_brief(names: Names, tags: Sequence[str]) -> str:
    """Name some people in a sentence that has more to say, so that a crowd does not swamp it."""
    party = [tag for tag in dict.fromkeys(tags) if names[tag].player]
    others = [tag for tag in dict.fromkeys(tags) if tag not in party]
    labels = _label_people(names, tags, MOST_FOES_NAMED)
    if len(labels) > len(party) + MOST_FOES_NAMED:
        labels = [*map(names, party), names(others[0]), f"{len(others) - 1} others"]
    return listed(labels, most=len(labels))


def _for_several(words: str) -> str:
    """Return words that follow one name, such as "passes the save", as they follow several."""
    verb, space, rest = words.partition(" ")
    if verb == "still":
        return f"still {_for_several(rest)}"
    if verb in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[verb] + space + rest
    return verb.removesuffix("es" if verb.endswith("sses") else "s") + space + rest


@dataclass
class _Clause:
    """All that is said in a row of one combatant, or of several who fared alike."""

    subjects: list[str]
    deeds: list[str]


class Sentence:
    """An action, or a cause, and what has so far come of it."""

    def __init__(self, names: Names, opening: Action | Swing | Cause) -> None:
        self._names = names
        self._opening = opening
        self._clauses: list[_Clause] = []
        self._totals: dict[str, str] = {}  # The rolls that wait for their outcomes, by roller.
        self._swing: Swing | None = None  # The attack that has yet to hit or miss.
        self._answering = ""  # The tag of whoever strikes back at it.
        self._struck: set[str] = set()  # Those whose last blow has yet to take their health.
        self._last_harm: dict[str, Blow] = {}  # By whoever took it.
        self._means: set[str] = set()  # The spells and abilities that it has named.
        if isinstance(opening, Action):
            targets = _name_in_brief(names, opening.targets)
            self._say(opening.who, f"{opening.words} {targets}".rstrip())
            if names[opening.who].player:
                self._means.add(folded(opening.means))
        elif isinstance(opening, Swing):
            self._swing = opening

    def takes_in(self, swing: Swing) -> bool:
        """Add an attack if it answers this one or is part of this spell, and say if it was."""
        opening = self._opening
        if swing.is_an_answer:
            self._answering = swing.who
            return True
        if isinstance(opening, Action) and (opening.who, opening.means) == (swing.who, swing.means):
            self._swing = swing
            return True
        return False

    def add(self, news: Total | Miss | Blow | Wound | Outcome) -> None:
        """Add a piece of news to what came of the action."""
        match news:
            case Total():
                self._totals[news.who] = news.words
            case Miss():
                self._tell_a_miss(news)
            case Blow():
                self._struck.add(news.who)
                if news.is_aimed:
                    self._tell_a_hit(news)
                else:
                    self._tell_harm(news)
            case Wound(who) if who in self._struck:
                self._struck.remove(who)
            case Wound(who, amount):
                self._say(
                    who, f"takes {amount} damage" if self._names[who].player else "is wounded"
                )
            case Outcome():
                self._tell_an_outcome(news)

    def _say(self, who: str, deed: str) -> None:
        if not self._clauses or self._clauses[-1].subjects != [who]:
            self._clauses.append(_Clause([who], []))
        if deed == "dies" and self._clauses[-1].deeds[-1:] == ["is wounded"]:
            self._clauses[-1].deeds.pop()
        self._clauses[-1].deeds.append(deed)

    def _tell_the_roll(self, who: str) -> None:
        if who in self._totals:
            self._say(who, f"rolls {self._totals.pop(who)}")

    def _name_the_target(self, attacker: str, target: str) -> str:
        """Return the words that follow "hits" or "misses", with nothing that has been said."""
        opening, swing = self._opening, self._swing
        self._swing = None
        if isinstance(opening, Action) and opening.targets == (target,):
            return ""
        if swing is opening and swing and swing.means and self._names[attacker].player:
            return f" {self._names(target)} with {swing.means}"
        return f" {self._names(target)}"

    def _tell_a_miss(self, miss: Miss) -> None:
        defender = miss.who  # If they struck back and failed, their roll was only a defence.
        if miss.who != self._answering:
            self._tell_the_roll(miss.who)
            self._say(miss.who, f"misses{self._name_the_target(miss.who, miss.target)}")
            defender = "" if self._answering else miss.target
        if defender in self._totals:
            self._say(defender, f"defends with {self._totals.pop(defender)}")

    def _tell_a_hit(self, blow: Blow) -> None:
        self._tell_the_roll(blow.by)
        whom = " back" if blow.by == self._answering else self._name_the_target(blow.by, blow.who)
        if blow.who in self._totals:
            self._say(blow.by, f"beats {self._names(blow.who)}'s {self._totals.pop(blow.who)}")
            whom = ""
        verb = "critically hits" if blow.is_critical else "hits"
        amount = self._damage_known(blow)
        self._say(blow.by, verb + whom + (f" for {amount}" if amount else ""))
        if not blow.wounds and blow.could_harm:
            self._say(blow.who, "is unharmed")

    def _damage_known(self, blow: Blow) -> str:
        """Return the damage that a player character took or dealt, or else an empty string."""
        if self._names[blow.who].player:
            amount = blow.wounds
        else:
            amount = (blow.dealt or 0) if self._names[blow.by].player else 0
        return f"{amount} {listed(blow.types)}".rstrip() + " damage" if amount else ""

    def _tell_harm(self, blow: Blow) -> None:
        """Say what an unaimed blow did. One just like their last, as a dart is, is added to it."""
        theirs = [clause.deeds for clause in self._clauses if clause.subjects == [blow.who]]
        last = self._last_harm.get(blow.who)
        if last and last.types == blow.types and theirs[-1][-1] == self._describe_harm(last):
            dealt = (last.dealt or 0) + (blow.dealt or 0)
            blow = blow._replace(wounds=last.wounds + blow.wounds, dealt=dealt)
            theirs[-1][-1] = self._describe_harm(blow)
        else:
            self._say(blow.who, self._describe_harm(blow))
        self._last_harm[blow.who] = blow

    def _describe_harm(self, blow: Blow) -> str:
        if not blow.wounds:
            return "is unharmed"
        amount = self._damage_known(blow)
        if self._names[blow.who].player:
            return f"takes {amount}"
        return f"is hit for {amount}" if amount else "is wounded"

    def _tell_an_outcome(self, outcome: Outcome) -> None:
        opening = self._opening
        is_a_players = not isinstance(opening, Cause) and self._names[opening.who].player
        if outcome.is_for_the_attacker and not is_a_players:
            return
        if outcome.condition and folded(outcome.condition) in self._means:
            return
        self._means.add(folded(outcome.means))
        total = self._totals.pop(outcome.who, "") if outcome.is_rolled else ""
        self._say(outcome.who, outcome.words + (f" with {total}" if total else ""))

    def _name_the_targets_once(self) -> None:
        """Take a list of targets off the opening words, if each is named in what came of it."""
        opening = self._opening
        if isinstance(opening, Action) and len(set(opening.targets)) > 1:
            spoken_of = {clause.subjects[0] for clause in self._clauses[1:]}
            if spoken_of >= set(opening.targets):
                self._clauses[0].deeds[0] = opening.words.removesuffix(" on")

    def _gather_the_alike(self) -> list[_Clause]:
        """Return the clauses, with one for all those in a row who fared in the same few ways."""
        gathered: list[_Clause] = []
        times_spoken_of = Counter(clause.subjects[0] for clause in self._clauses)
        alike: dict[tuple[str, ...], _Clause] = {}
        for clause in self._clauses:
            [who], deeds = clause.subjects, tuple(clause.deeds)
            if times_spoken_of[who] == 1 and deeds in alike:
                alike[deeds].subjects.append(who)
            else:
                gathered.append(_Clause([who], clause.deeds))
                alike[deeds] = gathered[-1]
        return gathered

    def _format_clause(self, clause: _Clause) -> str:
        if len(clause.subjects) == 1:
            return listed(clause.deeds, most=len(clause.deeds))
        deeds = listed(map(_for_several, clause.deeds), most=len(clause.deeds))
        return (
            f"each {deeds}" if IS_A_FIGURE.search(deeds) and not deeds.startswith("are") else deeds
        )

    def finish(self) -> str:
        """Return the sentence, which is empty if none of it can be told."""
        if swing := self._swing:  # It neither hit nor missed, as far as they could see.
            self._say(swing.who, f"attacks{self._name_the_target(swing.who, swing.target)}")
        self._name_the_targets_once()
        clauses = self._gather_the_alike()
        text = ""
        for place, clause in enumerate(clauses):
            subject = _name_in_brief(self._names, clause.subjects)
            deeds = self._format_clause(clause)
            if not place:
                text = f"{subject} {deeds}"
            elif place == 1 and self._ends_by_naming(text, subject):
                text += f", who {deeds}"
            elif len(clauses) == 2:
                text += f", and {subject} {deeds}"
            else:
                joint = ":" if place == 1 and isinstance(self._opening, Action) else ";"
                text += f"{joint} {subject} {deeds}"
        if text and isinstance(self._opening, Cause):
            text = f"{self._opening.words} {text}".lstrip()
        return text and f"{text}."

    def _ends_by_naming(self, text: str, subject: str) -> bool:
        """Say whether some words end with this name, and not with a list that it is the last of."""
        return text.endswith(f" {subject}") and not text.endswith(f" and {subject}")
