"""Making and changing encounter files. `changes.undo("encounters")` takes each change back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Table

from affray_rules.engine.game import Game
from affray_rules.engine.model import Model, Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.language.shapes import key_for
from affray_saves.content import encounters
from affray_saves.content.encounters import TopLevel
from affray_saves.content.libraries import UserLibrary
from affray_saves.edits import undoable
from affray_saves.fights import save_format
from affray_saves.files import decoding, disk, file_names, places, toml_editor, toml_reader
from affray_saves.files.disk import FileProblem
from affray_saves.files.toml_editor import Rewritten, put, spelling

Edit = Callable[[tomlkit.TOMLDocument], object]


def _title(path: Path) -> str:
    return encounters.describe(path).title


def _editable(path: Path) -> Raw:
    """What the file says, under the usual keys; or a refusal, if it cannot be edited."""
    if encounters.is_spreadsheet(path):
        raise FileProblem(path, "is a spreadsheet. Edit it in a spreadsheet program.")
    return encounters.top_of(path, toml_reader.read_document(path))


def _rewritten(path: Path, edit: Edit) -> Rewritten:
    _editable(path)
    return toml_editor.rewritten(path, edit)


def _change(path: Path, words: str, edit: Edit) -> list[str]:
    new = _rewritten(path, edit)
    encounters.from_document(path, new.document, None)
    undoable.make("encounters", f"{words} {_title(path)}", {path: new.data})
    return new.warnings


def _rows(document: tomlkit.TOMLDocument) -> Any:
    """The combatants as a list that can be edited, even if there was only one, or none."""
    key = spelling(document, "combatant", TopLevel)
    rows = document.get(key)
    if rows is None:
        document[key] = tomlkit.aot()
    elif isinstance(rows, Table) and not rows.is_super_table():
        del document[key]
        document[key] = AoT([tomlkit.table()])
        table = document[key][0]
        for name, item in rows.value.body:
            table.raw_append(name, item)
        table.trivia.comment_ws, table.trivia.comment = rows.trivia.comment_ws, rows.trivia.comment
    elif isinstance(rows, dict) and not isinstance(rows, InlineTable):  # It has dotted keys.
        alone = document.unwrap()[key]
        del document[key]
        document[key] = toml_editor.inline([alone])
    elif not isinstance(rows, list):
        document[key] = toml_editor.inline([document.unwrap()[key]])
    return document[key]


def _written_row(path: Path, row: int) -> Raw:
    rows = _editable(path).get("combatant", [])
    rows = rows if isinstance(rows, list) else [rows]
    if not 0 <= row < len(rows):
        raise FileProblem(path, f"has no combatant {row + 1}.")
    return rows[row] if isinstance(rows[row], dict) else {"from": rows[row]}


def _name(written: Raw) -> str:
    return str(written.get(spelling(written, "name")) or written.get(spelling(written, "from")))


def _put_in_row(rows: Any, row: int, key: str, value: object, model: type[Model] = Model) -> None:
    if isinstance(rows[row], dict):
        put(rows[row], key, value, model)
    elif value is not None:
        rows[row] = toml_editor.inline({"from": rows.unwrap()[row], key: value})


def _remove_row(document: tomlkit.TOMLDocument, row: int) -> None:
    rows = _rows(document)
    toml_editor.remove_item(rows, row, document)
    if isinstance(rows, AoT) and not rows:
        put(document, "combatant", None, TopLevel)


def create(game: Game, title: str, party: str = "") -> Path:
    """An empty encounter, under a free file name."""
    title, party = file_names.checked_title(title), decoding.storable(party).strip()
    top = {"title": title, "rules": game.name} | ({"party": party} if party else {})
    path, data = file_names.free_path(places.encounters(), title), encounters.text_of(top, ())
    encounters.from_document(path, toml_reader.parse_written(path, data.decode()), game)
    undoable.make("encounters", f"create {title}", {path: data})
    return path


def add(path: Path, name: str, count: int = 1) -> list[str]:
    """The new row only names the library's entry, so later changes to that reach it."""

    def edit(document: tomlkit.TOMLDocument) -> None:
        rows, row = _rows(document), {"from": name} | ({"count": count} if count > 1 else {})
        if isinstance(rows, AoT):
            toml_editor.append_table(document, rows, row)
        else:
            rows.append(toml_editor.inline(row))

    return _change(path, f"add {name} to", edit)


def set_count(path: Path, row: int, count: int) -> list[str]:
    """A count of 0 removes the row."""
    name = _name(_written_row(path, row))
    if count == 0:
        return _change(path, f"remove {name} from", lambda document: _remove_row(document, row))
    return _change(
        path,
        f"have {count} {name} in",
        lambda document: _put_in_row(_rows(document), row, "count", None if count == 1 else count),
    )


def set_field(path: Path, row: int, key: str, value: str | bool) -> list[str]:
    """The key is left out if the combatant is the same without it."""
    written = _written_row(path, row)
    if (game := encounters.rules_of(path)) is None:
        raise FileProblem(path, encounters.describe(path).problem)
    model, library = game.sheet, UserLibrary(game)
    key, value = key_for(model, key), value.strip() if isinstance(value, str) else value
    others = {k: v for k, v in written.items() if key_for(model, k) not in (key, "count")}
    try:
        needed = library.read(model, others | {key: value}) != library.read(model, others)
    except Refusal:
        needed = True  # If it is the new value that is wrong, the check of the file says so.
    return _change(
        path,
        f"set {key} of {_name(written)} in",
        lambda document: _put_in_row(_rows(document), row, key, value if needed else None, model),
    )


def set_party(path: Path, party: str) -> list[str]:
    """An empty name removes the party."""
    name = party.strip()
    words = f"choose the party {quoted(name)} for" if name else "take the party out of"
    return _change(path, words, lambda document: put(document, "party", name or None))


def _retitled(path: Path, title: str) -> Rewritten:
    """Problems with its combatants do not stand in the way. A spreadsheet holds no title."""
    if encounters.is_spreadsheet(path):
        return Rewritten(disk.read(path, save_format.MOST_BYTES), {}, [])
    return _rewritten(path, lambda document: put(document, "title", title))


def rename(path: Path, title: str) -> tuple[Path, list[str]]:
    """Change the title, and the file's name to match. A link keeps its name, to stay a link."""
    new = _retitled(path, title := file_names.checked_title(title))
    stays = path.is_symlink() and not encounters.is_spreadsheet(path)
    target = path if stays else file_names.renamed_path(path, title)
    undoable.make("encounters", f"rename {_title(path)} to {title}", {path: None, target: new.data})
    return target, new.warnings


def copy(path: Path, title: str) -> Path:
    """The copy goes in the encounters folder."""
    new = _retitled(path, title := file_names.checked_title(title))
    suffix = path.suffix if encounters.is_spreadsheet(path) else places.SUFFIX
    target = file_names.free_path(places.encounters(), title, suffix)
    undoable.make("encounters", f"copy {_title(path)} as {title}", {target: new.data})
    return target


def delete(path: Path) -> None:
    disk.read(path, save_format.MOST_BYTES)
    undoable.make("encounters", f"delete {_title(path)}", {path: None})
