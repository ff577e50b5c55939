"""Reading the words after a condition's name, which say how long it lasts and how it ends."""

import re
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_rules.text import counted
from affray_saves.importing.prose.reading import END_OF_A_CLAUSE, Reading
from affray_saves.importing.prose.targets import read_description
from affray_saves.importing.prose.words import (
    NUMBER,
    number_in,
    pattern,
)

ROUNDS_IN = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
MOST_ROUNDS_COUNTED = 10
LENGTH = rf"(?P<count>{NUMBER}|an?) (?P<unit>{'|'.join(ROUNDS_IN)})s?\b"
# Each of these can follow the name of a condition.
TERM = pattern(
    r",? ?(?:or )?(?:"
    r"\(?escape(?: DC|:)? ?(?P<escape>\d{1,3})\)?"
    rf"|for (?:up to )?{LENGTH}"
    r"|(?P<again>until the end of its next turn, (?:at which point|when) it repeats the save)"
    r"|(?:until|before) (?:the )?(?P<edge>start|beginning|end) of "
    r"(?P<whose>its|their|the [\w -]{1,30}'s?) (?:next )?turn"
    r"|(?P<hurt>(?:until|which ends early if) (?:it|the target) takes (?:any )?damage)"
    r"|(?P<tied>until (?:the|this) (?:grapple|poison) ends|while \w+(?: in this way)?(?=$|,))"
    r"|(?P<same>for the same duration)|(?P<failed>on a failed save)"
    r"|(?P<save_ends>\(save ends\))"
    r"|(?P<limbs>from one of [\w' ]{1,40}?(?=$|,| and ))"
    r"|from (?:both|all) [\w' ]{1,40}?(?=$|,| and )"
    r"|(?:by|with) (?:the )?[a-z'-]+(?: (?!and|until|for)[a-z]+)?(?=$|[,;]| \(| and | until | for )"
    r"|if (?:it|the target) is (?P<described>[\w -]{1,60}?)(?=$|,)"
    r"|(?P<other>(?:until|for \d+d\d+|if the [\w ]{1,30} isn't already|a creature within)\b"
    r".*?(?=$|,? and (?:repeats|the target is))))"
)
ENDS_HERE = pattern(END_OF_A_CLAUSE)


class Terms(NamedTuple):
    """What follows the name of a condition."""

    fields: Raw
    limits: Raw  # Whom it can be given to.
    is_tied: bool  # It lasts as long as the condition before it.
    awaits_a_second_save: bool
    unread: list[str]
    end: int  # The place in the sentence at which they end.


def length_named(found: re.Match[str]) -> Raw:
    """Return the fields for a match of `LENGTH`, such as "1 minute"."""
    count, unit = number_in(found["count"]), found["unit"].lower()
    rounds = count * ROUNDS_IN[unit]
    if rounds <= MOST_ROUNDS_COUNTED:
        return {"rounds": rounds}
    return {"rounds": rounds, "length": counted(count, unit)}


def turn_named(found: re.Match[str]) -> str:
    """Return the sheet's words for a match of `TERM` such as "until the end of its next turn"."""
    is_theirs = re.fullmatch("its|their|the (target|creature)'s", found["whose"].lower())
    edge = "ends" if found["edge"].lower() == "end" else "starts"
    return f"{'their' if is_theirs else 'my'} turn {edge}"


def read_terms(reading: Reading, sentence: str, start: int) -> Terms | None:
    """Read the terms of a condition, or return None if words that qualify it are left over."""
    terms = Terms({}, {}, is_tied=False, awaits_a_second_save=False, unread=[], end=start)
    while found := TERM.match(sentence, terms.end):
        terms = terms._replace(end=found.end())
        if found["escape"]:
            terms.fields["escape"] = int(found["escape"])
        elif found["unit"]:
            terms.fields.update(length_named(found))
        elif found["edge"]:
            terms.fields["until"] = turn_named(found)
        elif found["hurt"]:
            terms.fields["broken_by"] = ["damage"]
        elif found["save_ends"] or found["again"]:
            terms.fields["save_ends"] = True
            terms = terms._replace(awaits_a_second_save=bool(found["again"]))
        elif found["tied"]:
            terms = terms._replace(is_tied=True)
        elif found["same"] and reading.lasting:
            timing = reading.lasting.keys() & {"rounds", "length", "until"}
            terms.fields.update({key: reading.lasting[key] for key in timing})
        elif found["failed"] and "save" not in reading.gate:
            return None
        elif found["described"]:
            limits = read_description(found["described"])
            if limits is None:
                return None
            terms.limits.update(limits)
        elif words := found["other"] or found["limbs"]:
            terms.unread.append(words)
    return terms if ENDS_HERE.match(sentence, terms.end) else None
