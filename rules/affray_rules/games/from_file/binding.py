"""What a condition keeps of the ability that gave it."""

from affray_rules.engine.fight import Condition
from affray_rules.engine.model import Model
from affray_rules.engine.stored import from_save
from affray_rules.tactics.cache import cached_by_identity

from .schema.abilities import Breaker, Trait


class Binding(Model):
    """Who gave a condition and with what, all that can end it, and the traits that it grants."""

    giver: str = ""  # A tag.
    source: str = ""  # The ability's name.
    slot: int = 0
    magic: bool = False
    save: str = ""  # The save that ends it, as each of its bearer's turns ends.
    dc: int = 0
    first_round: int = 0  # That save is not rolled before this round.
    once: bool = False  # Passing that save leaves them safe from the ability.
    worsens: str = ""
    broken_by: tuple[Breaker, ...] = ()
    escape: int = 0
    holds: bool = False
    tied_to: str = ""  # Another condition of its bearer's, with which it ends.
    beneath: tuple[Condition, ...] = ()  # Another's hold, which comes back when this one ends.
    grants: tuple[Trait, ...] = ()


UNBOUND = Binding.model_construct()
"""The binding of a condition that the GM gave, or that needs nothing kept."""


@cached_by_identity
def _read(condition: Condition) -> Binding:
    return from_save(Binding, condition.carries)


def binding_of(condition: Condition) -> Binding:
    return _read(condition) if condition.carries else UNBOUND
