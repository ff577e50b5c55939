"""A base for families of small classes, which is quicker to import than a `dataclass` on each."""

from dataclasses import dataclass
from typing import dataclass_transform


@dataclass_transform(eq_default=False, frozen_default=True)
class Fields:
    """A base whose subclasses get an `__init__` for their fields, and no other method.

    The fields are frozen only as far as mypy is concerned.
    """

    def __init_subclass__(cls) -> None:
        if cls.__annotations__:
            dataclass(cls, eq=False, repr=False)
