"""The GM changes a sheet."""

from functools import partial
from typing import cast, get_args

from affray_rules.commands.flow import init
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.events.roster import Edited
from affray_rules.engine.fight import Combatant, Status
from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import Refusal, quoted
from affray_rules.language import editing
from affray_rules.language.command import command
from affray_rules.language.library import Library
from affray_rules.language.shapes import shapes
from affray_rules.language.slots import Choice, Option, Rest, Scope, Who
from affray_rules.words import folded, is_signed, pick, whole_number

SELECTED = Who("who", by_key="selected")


def rewrite(draft: Draft, one: Combatant, sheet: Sheet, change: str = "") -> None:
    """Give someone a changed sheet. With no words for the change, its figures are listed."""
    for other in draft.fight.everyone.values():
        if other is not one and folded(other.name) == folded(sheet.name) != folded(one.name):
            raise Refusal(f"This fight already has someone called {quoted(sheet.name)}.")
    before, sheet = one.copy(), editing.keeping_what_is_left(one.sheet, sheet)
    change = change or editing.differences(one.sheet, sheet) or "nothing changes"
    draft.emit(Edited(who=one.tag, sheet=sheet.to_dict(), change=change))
    draft.fight.game.roster.after_edit(draft, one, before)
    if one.status == "dead" and before.health <= 0 < one.health:
        draft.remark(one, f"{one.name} is still dead, until their status is set", "warn")


def amend(draft: Draft, library: Library, one: Combatant, fields: Raw, change: str = "") -> None:
    """Change some fields, which are read as if they were written in a file."""
    model = type(one.sheet)
    raw = model.overlay(one.sheet.to_dict(), fields)
    rewrite(draft, one, library.read(model, raw, before=one.sheet), change)


def set_field(draft: Draft, library: Library, one: Combatant, field: str, typed: str) -> None:
    read = partial(editing.changes_to, one.sheet, field)
    amend(draft, library, one, editing.with_dice_rolled(draft, typed, read))


def _set_status(draft: Draft, one: Combatant, typed: str) -> None:
    before, status = one.copy(), cast("Status", pick(typed, get_args(Status), "status"))
    why = f"the GM says so (they were {one.status})"
    draft.emit(StatusChanged(who=one.tag, status=status, why=why))
    draft.fight.game.roster.after_edit(draft, one, before)


def _initiative_meant(one: Combatant, typed: str) -> int | None:
    """The number to act on. None if what was typed is for the sheet: dice, or a modifier."""
    on_the_sheet = shapes(type(one.sheet)).get("initiative")
    if not is_signed(typed):
        return whole_number(typed)
    change = editing.change_meant(on_the_sheet or editing.COUNT, typed)
    if change is not None and one.initiative is not None:
        return one.initiative + change
    if on_the_sheet:
        return None
    raise Refusal(
        f"{one.name} has no initiative number to change yet. Type one with init, "
        "or give a condition such as: slowed initiative +3."
    )


def _set_initiative(draft: Draft, one: Combatant, number: int) -> None:
    if abs(number) > 9999:
        raise Refusal(f"initiative should be from -9,999 to 9,999, not {number:,}.")
    draft.remark(one, f"{one.name}: initiative {editing.as_words(one.initiative)} → {number}")
    init.run(draft, [one], number)


def _as_shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if isinstance(value, list | dict) else str(value)


def _fields(scope: Scope) -> list[Option]:
    one: Combatant = scope.subject
    raw = one.sheet.to_dict()
    now = {"health": one.health, "max": one.sheet.health_max, "status": one.status}
    now |= {key: raw.get(key, "") for key in shapes(type(one.sheet))}
    return [Option(k, _as_shown(v)) for k, v in now.items()]


@command(
    "set",
    Who("who", many=True, by_key="selected"),
    Choice("field", _fields, open=True),
    Rest("value", example="7, or +=2 or -=2 to change a number"),
    topic="Combatants",
    about="Overrule anything: a stat, status, health, max, or a path such as weapons.1.name",
    uses_library=True,
)
def overrule(
    draft: Draft, library: Library, people: list[Combatant], field: str, value: str
) -> None:
    is_initiative = init in draft.fight.game.commands and folded(field) in ("init", "initiative")
    for one in people:
        if folded(field) == "status":
            _set_status(draft, one, value)
        elif is_initiative and (number := _initiative_meant(one, value)) is not None:
            _set_initiative(draft, one, number)
        else:
            set_field(draft, library, one, field, value)


@command(
    "rename",
    SELECTED,
    Rest("name"),
    topic="Combatants",
    about="Give another name",
    uses_library=True,
)
def rename(draft: Draft, library: Library, one: Combatant, name: str) -> None:
    amend(draft, library, one, {"name": name}, f"was called {one.name}")


@command(
    "note",
    SELECTED,
    Rest("text"),
    topic="Combatants",
    about="Add to the GM's notes on someone",
    uses_library=True,
)
def note(draft: Draft, library: Library, one: Combatant, text: str) -> None:
    amend(draft, library, one, {"notes": f"{one.sheet.notes}\n{text}"}, f"note: {text}")


@command("hide", Who("who", many=True), topic="Combatants", about="Hide from the players' view")
def hide(draft: Draft, people: list[Combatant]) -> None:
    for one in people:
        rewrite(draft, one, one.sheet.replace(hidden=True), "hidden from the players")


@command("reveal", Who("who", many=True), topic="Combatants", about="Show in the players' view")
def reveal(draft: Draft, people: list[Combatant]) -> None:
    for one in people:
        rewrite(draft, one, one.sheet.replace(hidden=False), "revealed to the players")


COMMANDS = (overrule, rename, note, hide, reveal)
