"""Finding things, handing them over and throwing them away."""

from difflib import get_close_matches
from typing import NamedTuple

from affray_rules import limits
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Edited
from affray_rules.engine.fight import Combatant
from affray_rules.engine.model import LibraryEntry, Sheet, named
from affray_rules.errors import Refusal, quoted
from affray_rules.games.shared.arms import FISTS, Armed
from affray_rules.language.command import command
from affray_rules.language.editing import differences
from affray_rules.language.library import Library
from affray_rules.language.reading import items_in
from affray_rules.language.shapes import shapes
from affray_rules.language.slots import Choice, Option, Scope, Who
from affray_rules.text import listed
from affray_rules.words import Word, squashed, told_apart

LOOT, SPELLS = "loot", "spells"


class Thing(NamedTuple):
    """A piece of gear, or with no entry a piece of loot, and the sheet's list that it goes on."""

    key: str
    name: str
    entry: LibraryEntry | None = None

    @property
    def kind(self) -> str:
        return self.entry.SHELF if self.entry else LOOT

    @property
    def about(self) -> str:
        summary = self.entry.summary() if self.entry else ""
        return f"{self.kind} · {summary}" if summary else self.kind


def _by_word(things: list[Thing]) -> dict[str, Thing]:
    return dict(zip(told_apart([(each.name, each.kind) for each in things]), things, strict=True))


def _on_list(sheet: Sheet, key: str) -> list[Thing]:
    if key == LOOT:
        return [Thing(key, name) for name in sheet.loot]
    return [Thing(key, entry.name, entry) for entry in getattr(sheet, key)]


def _owned(one: Combatant) -> dict[str, Thing]:
    """Exact copies count once, since it cannot matter which is meant."""
    things = [thing for key in (*one.sheet.GEAR, LOOT) for thing in _on_list(one.sheet, key)]
    if not things:
        raise Refusal(f"{one.name} has no gear and no loot.")
    return _by_word([thing for place, thing in enumerate(things) if things.index(thing) == place])


def _stocked(library: Library) -> dict[str, Thing]:
    model = library.game.sheet
    keys = (*model.GEAR, *({SPELLS} & shapes(model).keys()))
    shelves = {key: shapes(model)[key].item.model.SHELF for key in keys}
    found = [
        Thing(key, name, library.entry(shelf, name))
        for key, shelf in shelves.items()
        for name in library.names(shelf)
    ]
    return _by_word(found)


def _options(things: dict[str, Thing]) -> list[Option]:
    return [Option(word, thing.about) for word, thing in things.items()]


def _hands_settled(before: Sheet, after: Sheet) -> tuple[Sheet, str]:
    """Keep in hand what was in hand, or say what has taken its place."""
    if not (isinstance(before, Armed) and isinstance(after, Armed)):
        return after, ""
    held = before.in_hand()
    if held is None:
        # With nothing named, a first weapon would come to hand by itself.
        if after.in_hand():
            return after.replace(wielding=FISTS), f"; still wields {FISTS}"
        return after, ""
    if after.wielding and not named(after.weapons, after.wielding):
        after = after.replace(wielding=None)
    now = after.in_hand()
    return after, "" if now == held else f"; now wields {now.name if now else FISTS}"


def _relist(draft: Draft, one: Combatant, key: str, things: list[Thing], why: str) -> None:
    """Replace one of their lists, and log it old and new."""
    old, new = (
        listed((thing.name for thing in each), most=6) or "none"
        for each in (_on_list(one.sheet, key), things)
    )
    sheet = one.sheet.replace(**{key: tuple(thing.entry or thing.name for thing in things)})
    sheet, hands = _hands_settled(one.sheet, sheet.without_loose_ends())
    # Not by `rewrite`, which would take a namesake for the piece that went, and adjust its wear.
    change = f"{why}; {key} {old} → {new}{hands}"
    draft.emit(Edited(who=one.tag, sheet=sheet.to_dict(), change=change))


def _gain(draft: Draft, one: Combatant, thing: Thing, why: str) -> None:
    if reason := one.sheet.cannot_hold(thing.key):
        raise Refusal(f"{reason}.")
    if thing.key == SPELLS and named(getattr(one.sheet, SPELLS), thing.name):
        raise Refusal(f"{one.name} knows {thing.name} already.")
    if len(things := _on_list(one.sheet, thing.key)) >= limits.LIST:
        raise Refusal(f"{one.name}'s list of {thing.key} is full; the limit is {limits.LIST}.")
    _relist(draft, one, thing.key, [*things, thing], why)


def _lose(draft: Draft, one: Combatant, thing: Thing, why: str) -> Thing:
    """Take it from them, and return it as another would get it."""
    # Of exact copies the last goes, since the first is the one in use.
    backwards = _on_list(one.sheet, thing.key)[::-1]
    backwards.remove(thing)
    if thing.entry and (left_behind := differences(thing.entry, thing.entry.handed_on())):
        thing, why = thing._replace(entry=thing.entry.handed_on()), f"{why} ({left_behind})"
    _relist(draft, one, thing.key, backwards[::-1], why)
    return thing


class ChoiceToTheEnd(Choice):
    """A choice that takes all the words left, so that a new name needs no quotes."""

    def take(self, scope: Scope, spare: int) -> str:
        if len(scope.words) > 1:
            start = scope.words[0].start
            scope.words = [Word(" ".join(scope.text[start:].split()), start, len(scope.text))]
        return super().take(scope, 0)


def _found(library: Library, name: str) -> Thing:
    """The library's gear of just that name, or else a piece of loot."""
    meant = {
        word: thing
        for word, thing in _stocked(library).items()
        if squashed(name) in (squashed(word), squashed(thing.name))
    }
    if len(meant) > 1:
        raise Refusal(f"{quoted(name)} could be {listed(meant, 'or')}.")
    if not meant and items_in(name) != [name]:
        # The form and `set` would split such a name in two.
        raise Refusal("Give one thing at a time, with no comma, semicolon or bar in its name.")
    return next(iter(meant.values()), Thing(LOOT, name))


@command(
    "loot",
    Who("who"),
    ChoiceToTheEnd("thing", lambda scope: _options(_stocked(scope.library)), open=True),
    topic="Combatants",
    about="Give gear or a spell from the library, or by any other name plain loot",
    uses_library=True,
)
def loot(draft: Draft, library: Library, one: Combatant, name: str) -> None:
    thing = _found(library, name)
    taken_for = f"the library's {thing.kind}" if thing.entry else "loot with no rules"
    _gain(draft, one, thing, f"gets {thing.name}, as {taken_for}")
    stocked = {squashed(word): word for word in _stocked(library)}
    if not thing.entry and (near := get_close_matches(squashed(name), stocked, 1, 0.85)):
        slip = f"If you meant the library's {stocked[near[0]]}, undo and name it so"
        draft.remark(one, slip, "warn", depth=1)


def _own_things(scope: Scope) -> list[Option]:
    return _options(_owned(scope.subject))


@command(
    "hand",
    Who("who"),
    Choice("thing", _own_things),
    Who("other"),
    topic="Combatants",
    about="Hand gear or loot to someone else, also from the dead",
)
def hand(draft: Draft, one: Combatant, word: str, other: Combatant) -> None:
    thing = _owned(one)[word]
    if other is one:
        raise Refusal(f"{one.name} already has {thing.name}.")
    thing = _lose(draft, one, thing, f"hands {word} to {other.name}")
    _gain(draft, other, thing, f"gets {thing.name} from {one.name}")


@command(
    "drop",
    Who("who"),
    ChoiceToTheEnd("thing", _own_things),
    topic="Combatants",
    about="Throw away gear or loot",
)
def drop(draft: Draft, one: Combatant, word: str) -> None:
    _lose(draft, one, _owned(one)[word], f"drops {word}")


BELONGINGS = (loot, hand, drop)
