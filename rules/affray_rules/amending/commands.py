"""Giving a past command again, to the same people, in a fight that may have changed."""

from affray_rules.decide import read_step
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.naming import word_of_tags
from affray_rules.engine.playing_again import fate_of, why_gone
from affray_rules.errors import Refusal
from affray_rules.language.command import Call, Command
from affray_rules.language.library import Library
from affray_rules.language.slots import Choice, Mention, Who, find_group, word_for
from affray_rules.text import listed
from affray_rules.words import folded

DONE_TO_THE_LIVING = ("hurt", "hit", "heal", "flee", "condition")
"""Besides orders and rolls, these commands cannot touch someone who has died or fled."""


def respelt(text: str, then: Fight, now: Fight, library: Library) -> tuple[str, str]:
    """Return a command that means `now` what this one meant `then`, or refuse with the reason.

    Those who have fallen meanwhile are left out of it. If any are, it comes with the reason why.
    """
    call = read_step(text, then, library)
    meant = [
        _those_left(call.command, mention, then, now) + _newcomers(text, mention, then, now)
        for mention in call.scope.mentions
    ]
    _check_nobody_is_lacking(call.scope.mentions, meant, then, now)
    if not _names_these(text, meant, now, library):
        text = _with_words(text, call.scope.mentions, [word_for(people) for people in meant])
    _check_the_choices(call, read_step(text, now, library))
    left = {one.tag for people in meant for one in people}
    named = dict.fromkeys(tag for mention in call.scope.mentions for tag in mention.tags)
    return text, listed(why_gone(now, tag, then) for tag in named if tag not in left)


def in_tags(text: str, fight: Fight, library: Library) -> str:
    """Return a command with tags in place of all its names, so that its meaning cannot change."""
    mentions = read_step(text, fight, library).scope.mentions
    return _with_words(text, mentions, [word_of_tags(mention.tags) for mention in mentions])


def _with_words(text: str, mentions: list[Mention], words: list[str]) -> str:
    """Return a command with another word in the place of each of its mentions."""
    for mention, word in reversed(list(zip(mentions, words, strict=True))):
        text = text[: mention.place.start] + word + text[mention.place.stop :]
    return text


def check_all_in_play(text: str, fight: Fight, library: Library) -> None:
    """Refuse a command unless everyone whom it names is in a state to be named in it."""
    call = read_step(text, fight, library)
    for tag in (tag for mention in call.scope.mentions for tag in mention.tags):
        if not _is_in_play(call.command, fight[tag]):
            raise Refusal(fate_of(fight[tag]))


def _those_left(command: Command, mention: Mention, then: Fight, now: Fight) -> list[Combatant]:
    """Return those of the people named whom the command can still be given to, or aimed at."""
    here = (now[tag] for tag in mention.tags if tag in now.everyone)
    return [one for one in here if _is_in_play(command, one) >= _is_in_play(command, then[one.tag])]


def _newcomers(text: str, mention: Mention, then: Fight, now: Fight) -> list[Combatant]:
    """Return those whom only the amendment has brought in, and whom a word for a group takes in."""
    word = folded(text[mention.place])
    is_a_name = any(word == folded(then[tag].name) for tag in mention.tags)
    if is_a_name or not (isinstance(mention.slot, Who) and mention.slot.many):
        return []
    return [one for one in find_group(word, list(now)) if one.tag not in then.everyone]


def _is_in_play(command: Command, one: Combatant) -> bool:
    """Say whether someone is in a state to be named in this command."""
    casts_a_spell = any(slot.name == "spell" for slot in command.slots)
    if command.topic == "Orders" and not casts_a_spell:
        return one.standing
    if command.topic in ("Orders", "Rolls") or command.name in DONE_TO_THE_LIVING:
        return not one.gone
    return True


def _check_nobody_is_lacking(
    mentions: list[Mention], meant: list[list[Combatant]], then: Fight, now: Fight
) -> None:
    """Refuse if nobody is left for one of a command's slots."""
    filled = {id(mention.slot) for mention, people in zip(mentions, meant, strict=True) if people}
    for mention in mentions:
        if id(mention.slot) not in filled:
            raise Refusal(why_gone(now, mention.tags[0], then))


def _names_these(text: str, meant: list[list[Combatant]], fight: Fight, library: Library) -> bool:
    """Say whether a command, just as it is spelt, names these people and no others."""
    try:
        mentions = read_step(text, fight, library).scope.mentions
    except Refusal:
        return False
    return [mention.tags for mention in mentions] == [[c.tag for c in people] for people in meant]


def _check_the_choices(then: Call, now: Call) -> None:
    """Refuse if a word that was cut short has come to mean another attack, spell or the like."""
    for slot, old, new in zip(
        then.command.slots, then.scope.values, now.scope.values, strict=False
    ):
        names_someone = any(mention.slot is slot for mention in then.scope.mentions)
        if (
            isinstance(slot, Choice)
            and not names_someone
            and isinstance(old, str)
            and folded(old) != folded(new)
        ):
            raise Refusal(f"there was no {slot.name} {old}")
