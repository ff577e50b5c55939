"""A library entry as a table in a file: finding it, and wording an edit of it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.errors import Refusal
from affray_rules.language.library import Library
from affray_rules.language.shapes import key_for, plain_key, shapes


def with_tables(document: Raw, change: Callable[[str, Raw], Raw | None]) -> Raw:
    """Return a library file with each entry's table passed through `change`.

    `change` is given the shelf and the table. If it returns None, the entry is left out.
    """
    new = {}
    for key, value in document.items():
        if plain_key(key) == "rules":
            new[key] = value
            continue
        shelf = key_for(LibraryEntry, key).removesuffix("s")
        tables = value if isinstance(value, list) else [value]
        changed = [change(shelf, table) for table in tables]
        kept = [table for table in changed if table is not None]
        if kept or not tables:
            new[key] = kept if isinstance(value, list) else kept[0]
    return new


def wordings(library: Library, raw: Raw, old: Model | None, new: Model) -> Iterator[Raw]:
    """Yield tables that may read back as `new`, for the caller to try in turn.

    `raw` is the table that says `old`. Those that differ least from it come first.
    """
    if old:
        nearest = _edit_table(library, raw, old, new)
        yield nearest
        with suppress(Refusal):  # One key can change what another is taken to be.
            yield _edit_table(library, nearest, library.read(type(new), nearest), new)
    spellings = {key_for(type(new), key): key for key in raw}
    for whole in (new.to_short_dict(), new.to_dict()):
        yield {spellings.get(key, key): value for key, value in whole.items()}


def _edit_table(library: Library, raw: Raw, old: Model, new: Model) -> Raw:
    """Return a copy of `raw`, which says `old`, changed only where `new` differs."""
    model = type(new)
    table = dict(raw)
    spellings = {key_for(model, key): key for key in raw}
    before, after = old.to_dict(), new.to_dict()
    brief = new.to_short_dict()
    for key, field in zip(shapes(model), model.model_fields, strict=True):
        if before.get(key) == after.get(key):
            continue
        written = spellings.get(key, key)
        value = getattr(new, field)
        # With `from`, a key that is left out means the other entry's value, not the default.
        if key not in after or (key not in brief and "from" not in spellings):
            table.pop(written, None)
        elif isinstance(value, tuple) and value and isinstance(value[0], Model):
            table[written] = _write_items(library, raw.get(written), getattr(old, field), value)
        else:
            table[written] = brief.get(key, after[key])
    return table


def _write_items(
    library: Library, raw: object, old: tuple[Model, ...], new: tuple[Model, ...]
) -> list[object]:
    """Return a list's items, each as it was written if unchanged, or else as briefly as can be."""
    known = list(zip(old, raw, strict=False)) if isinstance(raw, list) else []

    def ways_to_write(item: Model) -> Iterator[Any]:
        yield from (written for was, written in known if was == item)
        name = getattr(item, "name", "")
        for was, written in known:
            if isinstance(written, dict) and getattr(was, "name", "") == name:
                yield _edit_table(library, written, was, item)
        yield name
        yield item.to_short_dict()

    def reads_back_as(written: object, item: Model) -> bool:
        with suppress(Refusal):
            return library.read(type(item), written) == item
        return False

    def best_way(item: Model) -> object:
        faithful = (way for way in ways_to_write(item) if reads_back_as(way, item))
        return next(faithful, item.to_dict())

    return [best_way(item) for item in new]
