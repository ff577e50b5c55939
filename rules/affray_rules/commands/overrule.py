"""The GM changes a sheet."""

from typing import Any, cast, get_args

from affray_rules.commands.flow import init
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.events.roster import Edited
from affray_rules.engine.fight import Combatant, Status
from affray_rules.engine.game import Game
from affray_rules.engine.model import Model, Raw, Sheet
from affray_rules.engine.table import Table
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.command import command
from affray_rules.language.library import Library
from affray_rules.language.reading import read_number
from affray_rules.language.shapes import key_for, shapes
from affray_rules.language.slots import Choice, Option, Rest, Scope, Who
from affray_rules.language.words import folded, pick, whole_number

SELECTED = Who("who", by_key="selected")


def rewrite(table: Table[Any], one: Combatant, sheet: Sheet, change: str) -> None:
    for other in table.fight.everyone.values():
        if other is not one and folded(other.name) == folded(sheet.name):
            raise Refusal(f"This fight already has someone called {quoted(sheet.name)}.")
    before = one.copy()
    table.emit(Edited(who=one.tag, sheet=sheet.written(), change=change))
    table.fight.game.after_edit(table, one, before)
    if one.status == "dead" and before.health <= 0 < one.health:
        table.remark(one, f"{one.name} is still dead, until their status is set", "warn")


def amend(table: Table[Any], library: Library, one: Combatant, fields: Raw, change: str) -> None:
    """Change some fields, which are read as if they were written in a file."""
    model = type(one.sheet)
    raw = model.overlay(one.sheet.written(), fields)
    rewrite(table, one, library.read(model, raw, before=one.sheet), change)


def _number(key: str, value: str) -> int:
    try:
        return read_number(value)
    except Refusal as refusal:
        raise Refusal(f"{key}: {refusal}") from None


def _set_current(key: str, spent: str, full: int, value: str) -> Raw:
    """What is left of something that gets used up. More than the full value raises that."""
    number = _number(key, value)
    return {key: number, spent: 0} if number > full else {spent: full - number}


def _changes(model: type[Model], raw: Raw, path: list[str], value: str) -> Raw:
    """The fields of `raw` that change when the one at this path is given this value."""
    key, *deeper = path
    key = key_for(model, key)
    full = key.removeprefix("max_")
    if (shape := shapes(model).get(full)) is None:
        raise Refusal(f"There is no field {quoted(path[0])}. {hint(key, shapes(model))}")
    if not deeper:
        spent = model.SPENT.get(key)
        if spent and (raw[spent] or key not in model.LASTING):
            return _set_current(key, spent, raw[key], value)
        return {full: value}
    if shape.kind == "table" and len(deeper) == 1:
        known = {folded(name): name for name in raw[full]}
        return {full: raw[full] | {known.get(folded(deeper[0]), deeper[0]): value}}
    if shape.kind != "list" or shape.item.kind != "model" or len(deeper) < 2:
        raise Refusal(f"{quoted('.'.join(path))} is no field. Try a path like armor.Mail.hp.")
    items = list(raw[full])
    names, number = [item["name"] for item in items], whole_number(deeper[0])
    place = number - 1 if number and 0 < number <= len(items) else None
    if place is None:
        place = names.index(pick(deeper[0], names, full.removesuffix("s")))
    items[place] = items[place] | _changes(shape.item.model, items[place], deeper[1:], value)
    return {full: items}


def _sheet_changes(sheet: Sheet, field: str, value: str) -> Raw:
    raw, key, health = sheet.written(), key_for(type(sheet), field), sheet.health_field
    if key in ("health", health):
        return _set_current(health, "hurt", sheet.health_max, value)
    if key in ("max", "max_health", "health_max"):
        return {health: value}
    if key not in shapes(type(sheet)):
        # A skill, or an attribute of the sheet's own, needs no path.
        for name, table in raw.items():
            if isinstance(table, dict) and folded(field) in map(folded, table):
                return _changes(type(sheet), raw, [name, field], value)
    return _changes(type(sheet), raw, field.split("."), value)


def _is_initiative(game: Game[Any], field: str) -> bool:
    return init in game.commands and folded(field) in ("init", "initiative")


def _as_shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if isinstance(value, list | dict) else str(value)


def _fields(scope: Scope) -> list[Option]:
    one: Combatant = scope.subject
    raw = one.sheet.written()
    now = {"health": one.health, "max": one.sheet.health_max, "status": one.status}
    now |= {key: raw.get(key, "") for key in shapes(type(one.sheet))}
    return [Option(k, _as_shown(v)) for k, v in now.items()]


@command(
    "set",
    Who("who", many=True, by_key="selected"),
    Choice("field", _fields, open=True),
    Rest("value"),
    topic="Combatants",
    key="=",
    about="Overrule anything: a stat, status, health, max, or a path such as weapons.1.name",
    uses_library=True,
)
def overrule(
    table: Table[Any], library: Library, people: list[Combatant], field: str, value: str
) -> None:
    game = table.fight.game
    for one in people:
        if folded(field) == "status":
            status = cast("Status", pick(value, get_args(Status), "status"))
            table.emit(StatusChanged(who=one.tag, status=status, why="the GM says so"))
        elif _is_initiative(game, field) and whole_number(value) is not None:
            init.run(table, [one], _number(field, value))
        else:
            changes = _sheet_changes(one.sheet, field, value)
            amend(table, library, one, changes, f"{field} is now {value}")


@command(
    "rename",
    SELECTED,
    Rest("name"),
    topic="Combatants",
    key="M",
    about="Give another name",
    uses_library=True,
)
def rename(table: Table[Any], library: Library, one: Combatant, name: str) -> None:
    amend(table, library, one, {"name": name}, f"was called {one.name}")


@command(
    "note",
    SELECTED,
    Rest("text"),
    topic="Combatants",
    key="n",
    about="Add to the GM's notes on someone",
    uses_library=True,
)
def note(table: Table[Any], library: Library, one: Combatant, text: str) -> None:
    amend(table, library, one, {"notes": f"{one.sheet.notes}\n{text}"}, f"note: {text}")


@command("hide", Who("who", many=True), topic="Combatants", about="Hide from the players' view")
def hide(table: Table[Any], people: list[Combatant]) -> None:
    for one in people:
        rewrite(table, one, one.sheet.but(hidden=True), "hidden from the players")


@command("reveal", Who("who", many=True), topic="Combatants", about="Show in the players' view")
def reveal(table: Table[Any], people: list[Combatant]) -> None:
    for one in people:
        rewrite(table, one, one.sheet.but(hidden=False), "revealed to the players")


COMMANDS = (overrule, rename, note, hide, reveal)
