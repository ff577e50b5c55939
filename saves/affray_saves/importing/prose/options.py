"""Reading an action that offers a choice, such as a dragon's breaths, which share one recharge."""

import re
from itertools import takewhile

from affray_saves.importing.block import Passage
from affray_saves.importing.prose.gates import TO_HIT
from affray_saves.importing.prose.usage import Usable, read_usage
from affray_saves.importing.prose.words import has_rules, pattern

A_CHOICE = pattern(r"\bof the following\b(?![\w ]{0,20} spells)|\bas (?:detailed|described) below")
# The name that starts each option, such as "Fire Breath. "
OPTION_NAME = re.compile(
    r"(?m)(?:^|(?<=[.:] ))(?:- )?(?:\d[.:] )?(?!Failure|Success|Hit|\w+ Saving Throw)"
    r"([A-Z][\w'-]{1,20}(?: [A-Z][\w'-]{1,20}){0,3})[.:] "
)
NEVER_AN_OPTION = pattern("multi-?attack|change shape|spellcasting")


def with_options_apart(actions: list[Usable], guesses: list[str]) -> list[Usable]:
    """Replace each choice by its options, which take its limits.

    They are inside its prose, or else are the actions after it that have no roll to hit. If the
    choice has rules of its own, it stays as a reminder, and Space uses none of its options.
    """
    result = []
    waiting = actions[::-1]
    while waiting:
        action = waiting.pop()
        offer = A_CHOICE.search(action.text)
        if not offer:
            result.append(action)
            continue
        opening, *names_and_prose = OPTION_NAME.split(action.text[offer.start() :])
        pairs = zip(names_and_prose[::2], names_and_prose[1::2], strict=True)
        options = [read_usage(Passage(name, prose), guesses) for name, prose in pairs]
        if not options:
            options = list(takewhile(_can_be_an_option, reversed(waiting)))
            del waiting[len(waiting) - len(options) :]
        choice = action._replace(text=action.text[: offer.start()] + opening)
        is_a_free_choice = "one of the following" in choice.text and not has_rules(choice.text)
        if not (is_a_free_choice and options):
            result.append(choice)
            choice = choice._replace(unread=f"as {choice.name} says")
        result += [_with_the_limits_of(choice, option) for option in options]
    return result


def _can_be_an_option(action: Usable) -> bool:
    return not (action.counter or NEVER_AN_OPTION.match(action.name) or TO_HIT.search(action.text))


def _with_the_limits_of(choice: Usable, option: Usable) -> Usable:
    return option._replace(
        counter=choice.counter or option.counter,
        fields=choice.fields | option.fields,
        unread=choice.unread or option.unread,
    )
