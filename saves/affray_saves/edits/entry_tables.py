"""A library entry as a table in a file: finding it, and wording an edit of it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.errors import Refusal
from affray_rules.language.library import Library
from affray_rules.language.shapes import key_for, plain_key, shapes


def with_tables(document: Raw, change: Callable[[str, Raw], Raw | None]) -> Raw:
    """A library file with each entry changed, given its shelf. None leaves an entry out."""
    new = {}
    for key, value in document.items():
        if plain_key(key) == "rules":
            new[key] = value
            continue
        shelf = key_for(LibraryEntry, key).removesuffix("s")
        tables = value if isinstance(value, list) else [value]
        kept = [table for each in tables if (table := change(shelf, each)) is not None]
        if kept or not tables:
            new[key] = kept if isinstance(value, list) else kept[0]
    return new


def wordings(library: Library, raw: Raw, old: Model | None, new: Model) -> Iterator[Raw]:
    """Tables that may say `new`, starting with the nearest to `raw`, which says `old`."""
    if old:
        yield (nearest := _edited(library, raw, old, new))
        with suppress(Refusal):  # One key can change what another is taken to be.
            yield _edited(library, nearest, library.read(type(new), nearest), new)
    spelt = {key_for(type(new), key): key for key in raw}
    for whole in (new.to_short_dict(), new.to_dict()):
        yield {spelt.get(key, key): value for key, value in whole.items()}


def _edited(library: Library, raw: Raw, old: Model, new: Model) -> Raw:
    model, table = type(new), dict(raw)
    spelt = {key_for(model, key): key for key in raw}
    before, after, brief = old.to_dict(), new.to_dict(), new.to_short_dict()
    for key, field in zip(shapes(model), model.model_fields, strict=True):
        if before.get(key) == after.get(key):
            continue
        written, value = spelt.get(key, key), getattr(new, field)
        if key not in after or (key not in brief and "from" not in spelt):
            table.pop(written, None)
        elif isinstance(value, tuple) and value and isinstance(value[0], Model):
            table[written] = _items(library, raw.get(written), getattr(old, field), value)
        else:
            table[written] = brief.get(key, after[key])
    return table


def _items(
    library: Library, raw: object, old: tuple[Model, ...], new: tuple[Model, ...]
) -> list[object]:
    """Each item as it was written if it is unchanged, and otherwise as briefly as can be."""
    known = list(zip(old, raw, strict=False)) if isinstance(raw, list) else []

    def ways(item: Model) -> Iterator[Any]:
        yield from (written for was, written in known if was == item)
        name = getattr(item, "name", "")
        for was, written in known:
            if isinstance(written, dict) and getattr(was, "name", "") == name:
                yield _edited(library, written, was, item)
        yield name
        yield item.to_short_dict()

    def says(written: object, item: Model) -> bool:
        with suppress(Refusal):
            return library.read(type(item), written) == item
        return False

    return [next((way for way in ways(item) if says(way, item)), item.to_dict()) for item in new]
