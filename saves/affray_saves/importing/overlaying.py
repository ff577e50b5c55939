"""Laying what a source gives over an entry that there already is, and telling what is lost."""

from affray_rules.engine.model import LibraryEntry, Raw
from affray_rules.games.from_file.schema.sheet import FileSheet
from affray_rules.words import folded
from affray_saves.importing.block import (
    ACTIONS,
    BONUS_ACTIONS,
    LEGENDARY_ACTIONS,
    REACTIONS,
    TRAITS,
)

LISTS = ("attacks", "traits", "spells", "counters")
# How to speak of each figure that a fight would miss.
FIGURES = {
    "resist": "its resistances",
    "immune": "its immunities",
    "vulnerable": "its vulnerabilities",
    "condition_immunities": "its immunities to conditions",
    "saves": "its saves",
    "kinds": "its size and type",
    "cr": "its CR",
}
SECTION_BY_TAKES = {"bonus action": BONUS_ACTIONS, "reaction": REACTIONS}


def _section_of(key: str, ability: Raw) -> str:
    """Return the section of a stat block that an item of one of the sheet's lists comes from."""
    if key == "attacks" and ability.get("spends") == LEGENDARY_ACTIONS:
        return LEGENDARY_ACTIONS
    if key == "attacks":
        return SECTION_BY_TAKES.get(ability.get("takes", ""), ACTIONS)
    return TRAITS if key == "traits" else ""


def what_stays(base: Raw, replaced: set[str], removed: list[str]) -> Raw:
    """Return a sheet's fields without the abilities of these sections, or of these names."""
    gone = set(map(folded, removed))
    staying = dict(base)
    for key in LISTS & base.keys():
        staying[key] = [
            each
            for each in base[key]
            if _section_of(key, each) not in replaced and folded(each["name"]) not in gone
        ]
    if "multiattack" in base:
        names = {attack["name"] for attack in staying.get("attacks", ())}
        is_kept = ACTIONS not in replaced and "multiattack" not in gone
        staying["multiattack"] = [name for name in base["multiattack"] if name in names and is_kept]
    return staying


def joined_lists(base: Raw, changes: Raw) -> Raw:
    """Return each list that both have, with the base's items first but for those given anew."""
    lists = {}
    for key in LISTS & base.keys() & changes.keys():
        if isinstance(changes[key], list):
            new = {folded(each["name"]) for each in changes[key]}
            lists[key] = [each for each in base[key] if folded(each["name"]) not in new]
            lists[key] += changes[key]
    return lists


def joined_text(base: str, new: str) -> str:
    """Return new text after those lines of the old that it does not give again."""

    def label(line: str) -> str:
        return line.replace(".", ":").partition(":")[0]

    labels = set(map(label, new.splitlines()))
    staying = [line for line in base.splitlines() if label(line) not in labels]
    return "\n".join([*staying, new]).strip()


def differ_only_in_text(old: LibraryEntry, new: LibraryEntry) -> bool:
    """Say whether two entries have all the same figures and abilities."""
    return old.to_short_dict() | {"text": ""} == new.to_short_dict() | {"text": ""}


def what_is_lost(old: LibraryEntry, new: LibraryEntry) -> list[str]:
    """Name what an entry had or played in full, and the one in its place does not."""
    if not (isinstance(old, FileSheet) and isinstance(new, FileSheet)):
        return []
    played = {_stem(name): parts for name, parts in reversed(_played_on(new).items())}
    abilities = [
        name for name, parts in _played_on(old).items() if played.get(_stem(name), 0) < parts
    ]
    had, has = old.to_short_dict(), new.to_short_dict()
    return abilities + [words for key, words in FIGURES.items() if key in had and key not in has]


def _stem(name: str) -> str:
    return folded(name).partition(" (")[0].removesuffix("s")


def _played_on(sheet: FileSheet) -> dict[str, int]:
    """Return what a sheet plays with nothing left to the GM. What has riders counts 2, not 1."""
    abilities = (*sheet.attacks, *sheet.list_of_traits, *sheet.list_of_spells)
    played = {
        each.name: 2 if each.then or each.condition else 1
        for each in abilities
        if each.is_played_in_full and (each.has_effects or not each.note)
    }
    return {"Multiattack": 1} | played if sheet.multiattack else played
