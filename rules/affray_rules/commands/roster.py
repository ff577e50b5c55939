"""Adding, removing and rearranging combatants."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import Literal

from affray_rules import limits
from affray_rules.dice.expression import is_dice
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Joined, Left, Moved, Rejoined
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import Raw, Sheet, named
from affray_rules.engine.naming import kind_of, number_of, tag_for
from affray_rules.engine.turns import turn_order
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.command import command
from affray_rules.language.editing import new_value, with_dice_rolled
from affray_rules.language.library import Library
from affray_rules.language.reading import FLAGS, keyed
from affray_rules.language.shapes import key_for, shapes
from affray_rules.language.slots import Choice, Option, Rest, Scope, Who, among, on_shelf
from affray_rules.text import listed
from affray_rules.words import Word, folded, matches, split, squashed, whole_number

PARTICLES = {"of", "the", "and", "in", "de", "du", "la", "le", "da", "di", "van", "von", "der"}


def copies_of(fight: Fight, one: Combatant) -> list[Combatant]:
    kind = kind_of(one.name)
    return [c for c in fight if c is one or (kind_of(c.name) == kind and not c.gone)]


def names_for(fight: Fight, name: str, count: int) -> list[str]:
    """Copies are numbered on from the highest number yet used, so that nobody is renumbered."""
    kind, used = kind_of(name), [one.name for one in fight.everyone.values()]
    family = [other for other in used if folded(kind_of(other)) == folded(kind)]
    is_new = folded(name) not in map(folded, used) if name != kind else not family
    if count == 1 and is_new:
        return [name]
    last = max(map(number_of, family), default=0)
    return [f"{kind[: limits.NAME - 8]} {last + n}" for n in range(1, count + 1)]


def make_room(fight: Fight, count: int) -> None:
    if len(fight.lineup) + count > limits.COMBATANTS:
        raise Refusal(f"A fight holds at most {limits.COMBATANTS} combatants.")
    if len(fight.everyone) + count > limits.EVER_JOINED:
        raise Refusal(f"At most {limits.EVER_JOINED:,} combatants can pass through one fight.")


def enter(draft: Draft, joined: Joined) -> None:
    draft.emit(joined)
    draft.fight.game.roster.welcome(draft, draft.fight[joined.who])


def join(
    draft: Draft, sheet: Sheet, count: int = 1, another: Callable[[], Sheet] | None = None
) -> None:
    """Add copies of a sheet. If its figures were rolled, `another` rolls each later copy."""
    fight = draft.fight
    make_room(fight, count)
    members = {one.member for one in fight.everyone.values()}
    for place, name in enumerate(names_for(fight, sheet.name, count)):
        tag, sheet = tag_for(len(fight.everyone)), another() if another and place else sheet
        named = sheet.replace(name=name, player=sheet.player or fight.is_party)
        written = fight.game.roster.on_arrival(draft, named).to_dict()
        # Someone renamed is still known to their party by the name that they had.
        member = f"{name} @{tag}" if name in members else ""
        enter(draft, Joined(who=tag, sheet=written, member=member, late=fight.running))


def _templates(scope: Scope) -> list[Option]:
    here = {kind_of(one.name): one.sheet.summary() for one in scope.fight if not one.sheet.player}
    shelf = [option for option in on_shelf("combatant")(scope) if option.word not in here]
    copies = [Option(name, f"in this fight · {about}") for name, about in here.items()]
    return [Option(one.name, "sitting out") for one in _sitting_out(scope.fight)] + copies + shelf


def _sitting_out(fight: Fight) -> list[Combatant]:
    everyone = fight.everyone.values()
    return [one for one in everyone if one.sheet.player and not (one.present or one.dismissed)]


def _template(fight: Fight, library: Library, word: str, exact: bool) -> Raw | None:
    """Someone here by their own name, then the library, then the kinds of those here."""
    stock: dict[str, Sheet | None] = {kind_of(one.name): one.sheet for one in fight}
    stock |= dict.fromkeys(library.names("combatant"))
    stock |= {one.name: one.sheet for one in fight}
    found = sorted(matches(word, stock), key=len)
    if not found or (exact and squashed(found[0]) != squashed(word)):
        return None
    if not all(squashed(name).startswith(squashed(found[0])) for name in found):
        raise Refusal(f"{quoted(word)} could be {listed(found, 'or')}.")
    if sheet := stock[found[0]]:
        return sheet.pattern().to_short_dict() | {"name": kind_of(sheet.name)}
    return library.entry("combatant", found[0]).to_short_dict()


def _whole_name(model: type[Sheet], first: str, words: list[Word], known: list[str]) -> str:
    """Take the words that go on with a name, and stop at any that could be meant for a field."""
    fields, name = [*shapes(model), *model.SYNONYMS], first
    while words and not words[0].quoted and re.fullmatch(r"[^\d=]+", text := words[0].text):
        key, longer = key_for(model, text), f"{name} {text}"
        has_a_value = len(words) > 1 and whole_number(words[1].text) is not None
        out_of_place = text.islower() and not first.islower() and text not in PARTICLES
        near = get_close_matches(key, fields, cutoff=0.75) or sorted(key) in map(sorted, fields)
        if key in fields or ((has_a_value or out_of_place or near) and not matches(longer, known)):
            break
        name = f"{name} {words.pop(0).text}"
    return name


def _fields(model: type[Sheet], words: list[str]) -> Raw:
    """`ws 7 wounds 15 player`: a flag needs no value."""
    fields: Raw = {}
    while words:
        written, equals, value = words.pop(0).partition("=")
        shape = shapes(model).get(key := key_for(model, written))
        if shape is None:
            raise Refusal(
                f"A sheet has no {quoted(written)}. {hint(key, shapes(model))} "
                "If it is part of the name, put the name in quotes."
            )
        if shape.kind == "flag" and not equals and not (words and folded(words[0]) in FLAGS):
            value = "true"
        elif not equals:
            if not words:
                raise Refusal(f"{written} needs a value after it.")
            value = words.pop(0)
        fields[key] = value
    return keyed(model, fields)


@command(
    "add",
    Choice("template", _templates, open=True, loose=True),
    Rest(
        "count and fields",
        optional=True,
        asked=True,
        default="",
        example="4 for four of them, or: 4 hidden side bandits",
        unquote=False,
    ),
    topic="Combatants",
    about="Add a monster from the library, a copy of someone, or a new name",
    uses_library=True,
)
def add(draft: Draft, library: Library, word: str, more: str) -> None:
    fight, model, rest = draft.fight, draft.fight.game.sheet, split(more)
    word = _whole_name(model, word, rest, library.names("combatant"))
    words = [each.text for each in rest]
    if not words and (returning := named(_sitting_out(fight), word)):
        rejoin.run(draft, returning)
        return
    count = whole_number(words[0]) if words else None
    if count is None and words and is_dice(words[0]):
        count = draft.amount(None, "count", words[0])
    if count is not None and count < 1:
        raise Refusal(f"The count should be at least 1, not {count}.")
    fields = _fields(model, words if count is None else words[1:])
    template = _template(fight, library, word, exact=bool(fields))
    if template is None:
        if not fields:
            near = hint(word, library.names("combatant"))
            raise Refusal(
                f"There is no {quoted(word)} in the library or the fight, and no figures "
                f"after the name to make one from. {near}"
            )
        template = {**fight.game.improvised, "name": word}
    base = library.read(model, template).to_dict()

    def made() -> Sheet:
        given = {
            key: with_dice_rolled(
                draft, typed, partial(new_value, key, shapes(model)[key], base.get(key))
            )
            for key, typed in fields.items()
        }
        return library.read(model, model.overlay(template, given))

    join(draft, made(), count or 1, another=made if any(map(is_dice, fields.values())) else None)


@command(
    "remove",
    Who("who", many=True),
    topic="Combatants",
    about="Take out of this fight. A player character sits it out, and stays in the party",
)
def remove(draft: Draft, people: list[Combatant]) -> None:
    for one in people:
        draft.emit(Left(who=one.tag, benched=draft.fight.is_party))


@command("rejoin", Who("who", absent=True), topic="Combatants", about="Bring back someone removed")
def rejoin(draft: Draft, one: Combatant) -> None:
    make_room(draft.fight, 1)
    draft.emit(Rejoined(who=one.tag, late=draft.fight.running))
    draft.fight.game.roster.welcome(draft, one)


@command("dismiss", Who("who"), topic="Combatants", about="Remove from the party for good")
def dismiss(draft: Draft, one: Combatant) -> None:
    draft.emit(Left(who=one.tag, for_good=True))


@command(
    "move",
    Who("who", by_key="selected"),
    Choice("where", among("up", "down", "first", "last", "before", "after")),
    Who("other", optional=True),
    topic="Combatants",
    about="Rearrange the list. With initiative, this settles ties",
)
def move(draft: Draft, one: Combatant, where: str, other: Combatant | None) -> None:
    order: list[Combatant] = turn_order(draft.fight)
    place, last = order.index(one), len(order) - 1
    steps = {"up": max(place - 1, 0), "down": min(place + 1, last), "first": 0, "last": last}
    if (where in steps) == (other is not None):
        raise Refusal("Say: move WHO up, down, first or last; or move WHO before or after OTHER.")
    other = other or order[steps[where]]
    if other is one:
        raise Refusal(f"{one.name} is already there.")
    if one.initiative != other.initiative:
        raise Refusal(f"{one.name} and {other.name} are not tied: change a number with init.")
    side: Literal["before", "after"] = "before" if where in ("up", "first", "before") else "after"
    draft.emit(Moved(who=one.tag, side=side, other=other.tag))


COMMANDS = (add, remove, rejoin, dismiss, move)
