"""What the GM is told about changes that are held back, and about copies of a record."""

from affray_rules.engine.events.party import Disputed
from affray_rules.party.disputes import by_step
from affray_rules.text import listed
from affray_rules.words import quote
from affray_saves.files import disk
from affray_saves.party.parties import PartyFiles

MOST_CHANGES_NAMED = 4


def about_held_changes(party: str, waiting: list[Disputed]) -> list[str]:
    """Return a message for each member and fight: what is held back, and how to settle it."""
    steps_of: dict[tuple[str, str], list[list[Disputed]]] = {}
    for step in by_step(waiting):
        cause = next((held for held in step if not held.along), step[0])
        steps_of.setdefault((cause.title, cause.name), []).append(step)
    return [
        f"{_what_is_held(title, name, steps)} {_how_to_settle(party, name)}"
        for (title, name), steps in steps_of.items()
    ]


def _what_is_held(title: str, name: str, steps: list[list[Disputed]]) -> str:
    changes = [held for step in steps for held in step]
    theirs = [held for held in changes if held.name == name]
    if theirs[0].joins:
        words = f"{title} brings in {name}, and the party has someone of that name already."
    else:
        words = (
            f"{title} changed {name} ({_in_words(theirs)}), who had changed elsewhere since. "
            f"The party's {name} stands."
        )
    others = dict.fromkeys(held.name for held in changes if held.name != name)
    for other in others:
        along = [held for held in changes if held.name == other]
        words += f" What it did to {other} at the same time is held back too ({_in_words(along)})."
    return words


def _in_words(changes: list[Disputed]) -> str:
    return listed((held.change for held in changes), "and then", most=MOST_CHANGES_NAMED)


def _how_to_settle(party: str, name: str) -> str:
    accept = disk.shell_quoted(f"accept {quote(name)}")
    decline = disk.shell_quoted(f"decline {quote(name)}")
    call = f"affray party {disk.shell_quoted(party)}"
    return f"To take that change too, run: {call} {accept}. To drop it: {decline}."


def about_a_twin(twin: PartyFiles, original: str) -> str:
    return (
        f"{twin.record} is a copy of the record of {original}, and no fight reaches it. "
        "Delete it, or open it as a party to make it one of its own."
    )


def about_being_a_twin(twin: str, original: str) -> str:
    return (
        f"{twin} is a copy of the party {original}, whose fights do not reach it. "
        "Opening it, or starting a fight with it, makes it a party of its own."
    )
