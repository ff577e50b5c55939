"""A character's sheet in words, read from its model so that a new field appears by itself."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import LibraryEntry, Model
from affray_rules.engine.panes import Figure, Panel
from affray_rules.language.shapes import Shape, groups, shapes
from affray_rules.text import Gauge

# These have places of their own, or belong to the table and not to the character.
APART = ("name", "side", "player", "hidden", "notes", "hurt")


class Character(NamedTuple):
    name: str
    marks: list[str]  # Such as "dead" or "benched".
    who: list[Figure]
    health: Gauge
    scores: list[Panel]
    panels: list[Panel]
    notes: str


class _Field(NamedTuple):
    attribute: str
    shape: Shape
    value: object


def _fields(model: Model) -> dict[str, _Field]:
    """By the key that people write, which is not always the attribute's name."""
    pairs = zip(shapes(type(model)).items(), type(model).model_fields, strict=True)
    return {key: _Field(name, shape, getattr(model, name)) for (key, shape), name in pairs}


def _words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case LibraryEntry():
            return f"{value.name} ({value.summary()})".removesuffix(" ()")
        case Mapping():
            return ", ".join(f"{key}: {_words(each)}" for key, each in value.items())
        case tuple():
            return ", ".join(map(_words, value))
    return str(value)


def _is_usual(field: _Field) -> bool:
    return field.value in (field.shape.default, None, (), {})


def _left_out_of_summary(entry: LibraryEntry) -> Iterator[str]:
    """The unusual fields without which the summary would read the same."""
    summary = entry.summary()
    for key, field in _fields(entry).items():
        info = type(entry).model_fields[field.attribute]
        if key in ("name", *entry.SPENT.values()) or _is_usual(field):
            continue
        if summary and (
            info.is_required()
            or entry.replace(**{field.attribute: info.default}).summary() != summary
        ):
            continue
        label = field.shape.label
        if field.value is not True:
            yield f"{label}: {_words(field.value)}"
        elif label.lower() not in summary:
            yield label


def _item(item: object) -> Figure:
    if not isinstance(item, LibraryEntry):
        return Figure(_words(item))
    about, gauge = list(_left_out_of_summary(item)), None
    for key, spent in item.SPENT.items():
        full = getattr(item, key)
        gauge = Gauge(max(0, full - getattr(item, spent)), full)
        about.insert(0, f"{shapes(type(item))[key].label}: {gauge.value} of {full}")
    return Figure(item.name, item.summary(), gauge, " · ".join(about))


def _figure(one: Combatant, key: str, field: _Field) -> Figure:
    """A field at its full value, with what is left of it if some is spent."""
    sheet, figure = one.sheet, Figure(field.shape.label, _words(field.value))
    if key == sheet.health_field:
        return figure._replace(about=f"now {one.health}" if sheet.hurt else "")
    if key not in sheet.SPENT or not isinstance(field.value, int):
        return figure
    left = max(0, field.value - getattr(sheet, sheet.SPENT[key]))
    return figure._replace(about=f"now {left}" if left != field.value else "", left=left)


def _character(fight: Fight, one: Combatant, players: bool) -> Character:
    sheet = one.sheet
    # Conditions end with the fight, so they stay out of the figures that are taken home.
    worked_out = fight.game.panes.printed(fight, fight.game.combatant(one.tag, sheet))
    apart = {*APART, *sheet.SPENT.values(), *(k for panel in worked_out for k in panel.instead_of)}
    fields = {key: field for key, field in _fields(sheet).items() if key not in apart}
    who: list[Figure] = []
    other: list[Figure] = []
    scores, lists = [], []
    for group in groups(type(sheet), sheet.to_dict()):
        single = []
        for key in (key for key in group.keys if key in fields):
            field = fields[key]
            if isinstance(field.value, tuple):
                is_gear = any(isinstance(item, LibraryEntry) for item in field.value)
                lists.append(Panel(field.shape.label, [*map(_item, field.value)], is_gear=is_gear))
            elif isinstance(field.value, Mapping):
                in_words = "{:+}".format if field.shape.item.bonus else _words
                rows = [Figure(name, in_words(value)) for name, value in field.value.items()]
                lists.append(Panel(field.shape.label, rows))
            elif not _is_usual(field) or (not group.folded and field.value not in (None, "")):
                single.append((field, _figure(one, key, field)))
        if "name" in group.keys:
            who += [figure for _, figure in single]
        elif not group.folded and all(isinstance(field.value, int) for field, _ in single):
            scores.append(Panel(group.title, [figure for _, figure in single]))
        else:
            other += [figure for field, figure in single if field.value or not _is_usual(field)]
    marks = [
        one.status if one.status in ("dead", "dying", "unconscious") else "",
        "" if one.present or one.status == "dead" else "benched",
        "hidden" if sheet.hidden else "",
    ]
    panels = [*worked_out[:1], *lists, *worked_out[1:], Panel("Other details", other)]
    return Character(
        one.name,
        [mark for mark in marks if mark],
        who,
        Gauge(one.health, sheet.health_max),
        [panel for panel in scores if panel.figures],
        [panel for panel in panels if panel.figures],
        "" if players else sheet.notes,
    )


def characters(fight: Fight, players: bool) -> list[Character]:
    """Describe the party's members. The players get no notes, and nobody who is hidden."""
    return [
        _character(fight, one, players)
        for one in fight.everyone.values()
        if one.sheet.player and not one.dismissed and not (players and one.sheet.hidden)
    ]
