"""Which of a sheet's weapons is in hand."""

from collections.abc import Sequence
from typing import Protocol, TypeVar, runtime_checkable

from affray_rules.engine.model import Named, named
from affray_rules.errors import hint, quoted

FISTS = "Fists"


class Arm(Named, Protocol):
    @property
    def shoots(self) -> bool: ...


@runtime_checkable
class Armed(Protocol):
    """A sheet with weapons."""

    @property
    def weapons(self) -> Sequence[Arm]: ...

    @property
    def wielding(self) -> str | None: ...

    def in_hand(self) -> Arm | None: ...


W = TypeVar("W", bound=Arm)


def in_hand(weapons: Sequence[W], wielding: str | None) -> W | None:
    """None is bare hands."""
    if wielding:
        return named(weapons, wielding)
    for weapon in weapons:
        if not weapon.shoots:
            return weapon
    return None


def others_to_try(weapons: Sequence[Arm], wielding: str | None) -> list[str]:
    """The melee weapons that a suggestion may take up: none, once one has been chosen."""
    return [] if wielding else [weapon.name for weapon in weapons if not weapon.shoots][1:]


def bow(weapons: Sequence[W], wielding: str | None) -> W | None:
    return next((w for w in (in_hand(weapons, wielding), *weapons) if w and w.shoots), None)


def check_wielding(weapons: Sequence[Arm], wielding: str | None) -> None:
    if wielding and wielding.casefold() != FISTS.casefold() and not named(weapons, wielding):
        near = hint(wielding, [*(weapon.name for weapon in weapons), FISTS])
        raise ValueError(f"wielding: {quoted(wielding)} is not one of their weapons. {near}")
