"""Adding, removing and rearranging combatants."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from affray_rules import limits
from affray_rules.dice.expression import is_dice
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Joined, Left, Moved, Rejoined
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import Raw, Sheet, named
from affray_rules.engine.naming import kind_of, number_of
from affray_rules.engine.turns import turn_order
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.command import command
from affray_rules.language.editing import new_value, read_rolling_dice
from affray_rules.language.library import Library
from affray_rules.language.newcomers import read_fields, split_off_name
from affray_rules.language.shapes import shapes
from affray_rules.language.slots import Choice, Mention, Option, Rest, Scope, Who, among, on_shelf
from affray_rules.text import listed
from affray_rules.words import folded, matches, split, squashed, whole_number

ROOM_FOR_A_NUMBER = 8
"""A name is cut this far short of the limit before a copy's number is put after it."""


def copies_of(fight: Fight, one: Combatant) -> list[Combatant]:
    """Return this combatant and all others of their kind who are not gone, such as each Goblin."""
    kind = kind_of(one.name)
    return [
        other for other in fight if other is one or (kind_of(other.name) == kind and not other.gone)
    ]


def names_for(fight: Fight, name: str, count: int) -> list[str]:
    """Return a name for each of some newcomers. One who comes alone keeps a name that is free.

    Copies are numbered on from the highest number yet used, so that nobody is renumbered.
    """
    kind = kind_of(name)
    used = [one.name for one in fight.everyone.values()]
    of_this_kind = [other for other in used if folded(kind_of(other)) == folded(kind)]
    has_a_number = name != kind
    is_taken = folded(name) in map(folded, used) if has_a_number else bool(of_this_kind)
    if count == 1 and not is_taken:
        return [name]
    last = max(map(number_of, of_this_kind), default=0)
    stem = kind[: limits.NAME - ROOM_FOR_A_NUMBER]
    return [f"{stem} {last + n}" for n in range(1, count + 1)]


def check_room(fight: Fight, count: int) -> None:
    """Refuse if the fight cannot hold this many more combatants."""
    if len(fight.lineup) + count > limits.COMBATANTS:
        raise Refusal(f"A fight holds at most {limits.COMBATANTS} combatants.")
    if len(fight.everyone) + count > limits.EVER_JOINED:
        raise Refusal(f"At most {limits.EVER_JOINED:,} combatants can pass through one fight.")


def enter(draft: Draft, joined: Joined) -> None:
    """Bring someone into the fight, and let the game fit them into the round."""
    draft.emit(joined)
    draft.fight.game.roster.welcome(draft, draft.fight[joined.who])


def join(
    draft: Draft, sheet: Sheet, count: int = 1, another: Callable[[], Sheet] | None = None
) -> None:
    """Add copies of a sheet. If its figures were rolled, `another` rolls each later copy."""
    fight = draft.fight
    check_room(fight, count)
    members = {one.member for one in fight.everyone.values()}
    for place, name in enumerate(names_for(fight, sheet.name, count)):
        tag = draft.new_tag()
        if another and place > 0:
            sheet = another()
        copy = sheet.replace(name=name, player=sheet.player or fight.is_party)
        arriving = fight.game.roster.on_arrival(draft, copy).to_dict()
        # Someone renamed is still known to their party by the name that they had.
        member = f"{name} @{tag}" if name in members else ""
        enter(draft, Joined(who=tag, sheet=arriving, member=member, late=fight.running))


def _offer_templates(scope: Scope) -> list[Option]:
    """Offer those who are sitting out, then the kinds of foe that are here, then the library."""
    fight = scope.fight
    here = {kind_of(one.name): one.sheet.summary() for one in fight if not one.sheet.player}
    returning = [Option(one.name, "sitting out") for one in _sitting_out(fight)]
    copies = [Option(name, f"in this fight · {about}") for name, about in here.items()]
    shelf = [option for option in on_shelf("combatant")(scope) if option.word not in here]
    return returning + copies + shelf


class Template(Choice):
    """Whom a newcomer is made from. A numbered copy is noted, since numbers can be amended."""

    def take(self, scope: Scope, spare: int) -> str:
        word = scope.words[0]
        name = super().take(scope, spare)
        copies = (one for one in scope.fight if one.name != kind_of(one.name))
        if tags := [one.tag for one in copies if squashed(one.name) == squashed(word.text)]:
            scope.mentions.append(Mention(slice(word.start, word.end), tags[:1], self))
        return name


def _sitting_out(fight: Fight) -> list[Combatant]:
    """Return the player characters who are out of this fight, but still in the party."""
    everyone = fight.everyone.values()
    return [one for one in everyone if one.sheet.player and not (one.present or one.dismissed)]


def _find_template(fight: Fight, library: Library, name: str, exact: bool) -> Raw | None:
    """Return the fields of whoever a name means, or None if it means nobody.

    Someone here of that very name comes first, then the library, then the kinds of those here.
    Unless `exact`, the beginning of a name is enough.
    """
    # Later entries replace earlier ones, and None stands for the library's.
    sheets: dict[str, Sheet | None] = {kind_of(one.name): one.sheet for one in fight}
    sheets |= dict.fromkeys(library.names("combatant"))
    sheets |= {one.name: one.sheet for one in fight}
    found = sorted(matches(name, sheets), key=len)
    if not found:
        return None
    shortest = found[0]
    if exact and squashed(shortest) != squashed(name):
        return None
    if not all(squashed(other).startswith(squashed(shortest)) for other in found):
        raise Refusal(f"{quoted(name)} could be {listed(found, 'or')}.")
    if sheet := sheets[shortest]:
        return sheet.as_template().to_short_dict() | {"name": kind_of(sheet.name)}
    return library.entry("combatant", shortest).to_short_dict()


def _read_count(draft: Draft, words: list[str]) -> int | None:
    """Return how many to add, if the first word is a number or dice."""
    if not words:
        return None
    count = whole_number(words[0])
    if count is None and is_dice(words[0]):
        count = draft.amount(None, "count", words[0])
    if count is not None and count < 1:
        raise Refusal(f"The count should be at least 1, not {count}.")
    return count


@command(
    "add",
    Template("template", _offer_templates, open=True, loose=True),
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
def add(draft: Draft, library: Library, first_word: str, more: str) -> None:
    fight = draft.fight
    model = fight.game.sheet
    name, words = split_off_name(model, first_word, split(more), library.names("combatant"))
    if not words and (returning := named(_sitting_out(fight), name)):
        rejoin.run(draft, returning)
        return
    count = _read_count(draft, words)
    fields = read_fields(model, words if count is None else words[1:])
    template = _find_template(fight, library, name, exact=bool(fields))
    if template is None:
        if not fields:
            near = hint(name, library.names("combatant"))
            raise Refusal(
                f"There is no {quoted(name)} in the library or the fight, and no figures "
                f"after the name to make one from. {near}"
            )
        template = {**fight.game.improvised, "name": name}
    base = library.read(model, template).to_dict()

    def make_sheet() -> Sheet:
        changes: Raw = {}
        for key, typed in fields.items():
            read = partial(new_value, key, shapes(model)[key], base.get(key))
            changes[key] = read_rolling_dice(draft, typed, read)
        return library.read(model, model.overlay(template, changes))

    each_is_rolled = any(map(is_dice, fields.values()))
    another = make_sheet if each_is_rolled else None
    join(draft, make_sheet(), 1 if count is None else count, another)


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
    check_room(draft.fight, 1)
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
    place = order.index(one)
    last = len(order) - 1
    places = {"up": max(place - 1, 0), "down": min(place + 1, last), "first": 0, "last": last}
    needs_other = where not in places
    if needs_other != (other is not None):
        raise Refusal("Say: move WHO up, down, first or last; or move WHO before or after OTHER.")
    if other is None:
        other = order[places[where]]
    if other is one:
        raise Refusal(f"{one.name} is already there.")
    if one.initiative != other.initiative:
        raise Refusal(f"{one.name} and {other.name} are not tied: change a number with init.")
    side: Literal["before", "after"] = "before" if where in ("up", "first", "before") else "after"
    draft.emit(Moved(who=one.tag, side=side, other=other.tag))


COMMANDS = (add, remove, rejoin, dismiss, move)
