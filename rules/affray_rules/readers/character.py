"""A character's sheet in words, read from its model so that a new field appears by itself."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from affray_rules.engine.effect import TimedCondition
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import LibraryEntry, Model, Raw, Sheet
from affray_rules.engine.panes import Figure, Panel
from affray_rules.language.shapes import Group, Shape, groups, shapes
from affray_rules.text import Gauge, counted, format_modifiers, with_count

# These have places of their own, or belong to the table and not to the character.
SHOWN_ELSEWHERE = ("name", "side", "player", "hidden", "notes", "hurt")


class Character(NamedTuple):
    """One member of the party, laid out as a character sheet."""

    name: str
    marks: list[str]  # Such as "dead" or "benched".
    who: list[Figure]  # The fields that the form groups with the name.
    health: Gauge
    scores: list[Panel]
    panels: list[Panel]
    notes: str


class _Field(NamedTuple):
    attribute: str
    shape: Shape
    value: object


def _fields_by_key(model: Model) -> dict[str, _Field]:
    """Return a model's fields by the key that people write, which is not always the attribute."""
    pairs = zip(shapes(type(model)).items(), type(model).model_fields, strict=True)
    return {key: _Field(name, shape, getattr(model, name)) for (key, shape), name in pairs}


def _format_value(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case TimedCondition():
            lasts = f"{value.name} for {counted(value.rounds, 'round')}"
            modifiers = format_modifiers(value.modifiers).replace("_", " ")
            return f"{lasts}, {modifiers}" if modifiers else lasts
        case LibraryEntry():
            summary = value.summary()
            return f"{value.name} ({summary})" if summary else value.name
        case Mapping():
            return ", ".join(f"{key}: {_format_value(item)}" for key, item in value.items())
        case tuple():
            return ", ".join(map(_format_value, value))
    return str(value)


def _is_default(field: _Field) -> bool:
    """Say whether a field is empty or has its default value."""
    return field.value in (field.shape.default, None, (), {})


def _left_out_of_summary(entry: LibraryEntry) -> Iterator[str]:
    """Describe each field that is not at its default, and that the entry's summary leaves out."""
    summary = entry.summary()
    for key, field in _fields_by_key(entry).items():
        if key == "name" or key in entry.SPENT.values() or _is_default(field):
            continue
        if summary and _is_in_summary(entry, field.attribute):
            continue
        label = field.shape.label
        if words := entry.field_in_words(key):
            yield words
        elif field.value is not True:
            yield f"{label}: {_format_value(field.value)}"
        elif label.lower() not in summary:
            yield label


def _is_in_summary(entry: LibraryEntry, attribute: str) -> bool:
    """Say whether the summary would read differently without a field. A required one counts."""
    info = type(entry).model_fields[attribute]
    if info.is_required():
        return True
    return entry.replace(**{attribute: info.default}).summary() != entry.summary()


def _describe_item(item: LibraryEntry) -> Figure:
    """Describe a piece of gear or a spell, with a gauge if it gets used up."""
    about = list(_left_out_of_summary(item))
    gauge = None
    for key, spent in item.SPENT.items():
        full = getattr(item, key)
        gauge = Gauge(max(0, full - getattr(item, spent)), full)
        if gauge.value < full:
            about.insert(0, f"{full} {item.label_for(key)} when new")
    return Figure(item.name, item.summary(), gauge, " · ".join(about))


def _describe_field(one: Combatant, key: str, field: _Field, now: Raw) -> Figure:
    """Describe a field at its full value, with what is left of it if some is spent.

    If it is among the stats that are given as they stand `now`, it has that value instead.
    """
    sheet = one.sheet
    is_a_bonus = field.shape.kind == "number" and field.shape.bonus
    value = f"{field.value:+}" if is_a_bonus else _format_value(field.value)
    figure = Figure(field.shape.label, value)
    if key == sheet.health_field:
        if now:
            return figure._replace(value=f"{one.health} of {value}")
        return figure._replace(about=f"now {one.health}" if sheet.hurt else "")
    if isinstance(field.value, int) and now.get(key, field.value) != field.value:
        return Figure(
            figure.label, f"{now[key]:+}" if is_a_bonus else str(now[key]), about=f"usually {value}"
        )
    if key not in sheet.SPENT or not isinstance(field.value, int):
        return figure
    left = max(0, field.value - getattr(sheet, sheet.SPENT[key]))
    return figure._replace(about=f"now {left}" if left != field.value and not now else "")


class _Sections(NamedTuple):
    """A sheet's fields, sorted by where they are shown."""

    who: list[Figure]
    scores: list[Panel]
    lists: list[Panel]
    other: list[Figure]


def _describe_collection(sheet: Sheet, key: str, field: _Field) -> Panel | None:
    """Return the panel for a field that holds a list or a table, or None for any other."""
    title = field.shape.label
    if isinstance(field.value, tuple):
        if any(isinstance(item, LibraryEntry) for item in field.value):
            return Panel(title, [_describe_item(item) for item in field.value], is_gear=True)
        counts = Counter(map(_format_value, field.value))
        return Panel(title, [Figure(with_count(name, count)) for name, count in counts.items()])
    if isinstance(field.value, Mapping):
        rows = [
            Figure(
                sheet.label_for_row(key, name),
                f"{value:+}" if field.shape.item.bonus else _format_value(value),
            )
            for name, value in field.value.items()
        ]
        return Panel(title, rows)
    return None


def _is_worth_showing(field: _Field, group: Group) -> bool:
    """Say whether to show a single value. A default is shown only if its group starts open."""
    if not _is_default(field):
        return True
    return not group.folded and field.value not in (None, "")


def _sort_fields(
    one: Combatant, leave_out: set[str], gear: dict[str, Panel], now: Raw
) -> _Sections:
    """Sort a sheet's fields into sections, by the groups of its form.

    `gear` holds the game's own panels for some of its lists, by their keys, and `now` any stats
    that are to be shown as they stand.
    """
    sheet = one.sheet
    fields = {key: field for key, field in _fields_by_key(sheet).items() if key not in leave_out}
    sections = _Sections(who=[], scores=[], lists=[], other=[])
    for group in groups(type(sheet), sheet.to_dict()):
        singles: list[tuple[_Field, Figure]] = []
        for key in group.keys:
            if key not in fields:
                continue
            field = fields[key]
            if panel := gear.get(key) or _describe_collection(sheet, key, field):
                sections.lists.append(panel)
            elif _is_worth_showing(field, group):
                singles.append((field, _describe_field(one, key, field, now)))
        figures = [figure for _, figure in singles]
        if "name" in group.keys:
            sections.who.extend(figures)
        elif not group.folded and all(isinstance(field.value, int) for field, _ in singles):
            sections.scores.append(Panel(group.title, figures))
        else:
            sections.other.extend(
                figure for field, figure in singles if field.value or not _is_default(field)
            )
    return sections


def _list_marks(one: Combatant) -> list[str]:
    marks: list[str] = []
    if one.status in ("dead", "dying", "unconscious"):
        marks.append(one.status)
    if not one.present and one.status != "dead":
        marks.append("benched")
    if one.sheet.hidden:
        marks.append("hidden")
    return marks


def describe_character(
    fight: Fight, one: Combatant, players: bool, is_live: bool = False
) -> Character:
    """Describe one member. Conditions end with the fight, so they count only if it `is_live`."""
    sheet = one.sheet
    printed = fight.game.panes.printed(
        fight, one if is_live else fight.game.combatant(one.tag, sheet)
    )
    gear = {key: panel for panel in printed if panel.is_gear for key in panel.instead_of}
    game_panels = [panel for panel in printed if not panel.is_gear]
    replaced = [key for panel in game_panels for key in panel.instead_of]
    if players and fight.running:
        game_panels = [panel for panel in game_panels if not panel.gives_foes_away]
    now = fight.game.reports.facts(fight, one)["stats"] if is_live else {}
    sections = _sort_fields(one, {*SHOWN_ELSEWHERE, *sheet.SPENT.values(), *replaced}, gear, now)
    other = Panel("Other details", sections.other)
    # The game's first panel leads, and its others follow the sheet's own lists.
    panels = [*game_panels[:1], *sections.lists, *game_panels[1:], other]
    return Character(
        name=one.name,
        marks=_list_marks(one),
        who=sections.who,
        health=Gauge(one.health, sheet.health_max),
        scores=[panel for panel in sections.scores if panel.figures],
        panels=[panel for panel in panels if panel.figures],
        notes="" if players else sheet.notes,
    )


def characters(fight: Fight, players: bool) -> list[Character]:
    """Describe the party's members. The players get no notes, and nobody who is hidden."""
    return [
        describe_character(fight, one, players)
        for one in fight.everyone.values()
        if one.sheet.player and not one.dismissed and not (players and one.sheet.hidden)
    ]
