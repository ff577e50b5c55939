"""Noting what has happened that a trait may answer, for `abilities/triggers.py` to play."""

from typing import NamedTuple

from .creature import Creature, FileDraft
from .schema.abilities import When


class Happening(NamedTuple):
    """A moment at which some of one creature's traits are set off."""

    when: When
    owner: Creature
    other: Creature | None = None  # Whoever dealt the blow, or was felled by it.
    damage: int = 0
    types: tuple[str, ...] = ()
    is_melee: bool = False


def note(draft: FileDraft, happening: Happening) -> None:
    """Keep a happening until the blow in hand is over, if any trait could answer it."""
    if happening.owner.bearing.traits_for(happening.when):
        draft.unanswered.append(happening)
