"""Armor adds to toughness, and wears out."""

from .events import ArmorWorn
from .fighter import Fighter, TerrisiDraft

# HP lost to one hit, by whether the weapon and the armor are magic.
WEAR = {(False, False): 1, (True, False): 2, (False, True): 0, (True, True): 1}


def protection(one: Fighter) -> list[tuple[str, int]]:
    return [(piece.name, piece.protection) for piece in one.sheet.armor if piece.hp_left]


def piece_struck(one: Fighter, area: str) -> int | None:
    """The piece that covers the area, or else the first that is whole."""
    armor = one.sheet.armor
    whole = [place for place, piece in enumerate(armor) if piece.hp_left]
    covering = area and [p for p in whole if area.casefold() in map(str.casefold, armor[p].covers)]
    return next(iter(covering or whole), None)


def wear_from(one: Fighter, magic_weapon: bool, area: str) -> int:
    if (place := piece_struck(one, area)) is None:
        return 0
    piece = one.sheet.armor[place]
    return min(WEAR[magic_weapon, piece.enchanted], piece.hp_left)


def wear_armor(draft: TerrisiDraft, one: Fighter, magic_weapon: bool, area: str) -> None:
    amount = wear_from(one, magic_weapon, area)
    if amount and (place := piece_struck(one, area)) is not None:
        piece = one.sheet.armor[place]
        left = piece.hp_left - amount
        draft.emit(ArmorWorn(who=one.tag, piece=place, name=piece.name, amount=amount, left=left))
