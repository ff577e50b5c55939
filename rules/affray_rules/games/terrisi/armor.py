"""Armor adds to toughness, and wears out."""

from .events import ArmorWorn
from .fighter import Fighter, TerrisiDraft

# The HP that armor loses to one hit, by (the weapon is magic, the armor is magic).
WEAR = {(False, False): 1, (True, False): 2, (False, True): 0, (True, True): 1}


def protection(one: Fighter) -> list[tuple[str, int]]:
    """Return the name of each unbroken piece of their armor, and what it adds to toughness."""
    return [(piece.name, piece.protection) for piece in one.sheet.armor if piece.hp_left]


def piece_struck(one: Fighter, area: str) -> int | None:
    """Return the place in their armor of the piece that a blow hits, or None if all is broken.

    It is the first unbroken piece that covers the area aimed at, or else the first unbroken piece.
    """
    armor = one.sheet.armor
    unbroken = [place for place, piece in enumerate(armor) if piece.hp_left]
    if area:
        for place in unbroken:
            if area.casefold() in map(str.casefold, armor[place].covers):
                return place
    return unbroken[0] if unbroken else None


def wear_from(one: Fighter, magic_weapon: bool, area: str) -> int:
    """Return the HP that their armor would lose to one hit."""
    place = piece_struck(one, area)
    if place is None:
        return 0
    piece = one.sheet.armor[place]
    return min(WEAR[magic_weapon, piece.enchanted], piece.hp_left)


def wear_armor(draft: TerrisiDraft, one: Fighter, magic_weapon: bool, area: str) -> None:
    """Take the wear of one hit off the piece that it strikes."""
    amount = wear_from(one, magic_weapon, area)
    if not amount:
        return
    place = piece_struck(one, area)
    assert place is not None
    piece = one.sheet.armor[place]
    left = piece.hp_left - amount
    draft.emit(ArmorWorn(who=one.tag, piece=place, name=piece.name, amount=amount, left=left))
