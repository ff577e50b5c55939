"""The ways of reading faces as a result. A game adds its own by making a `Counting`."""

from typing import ClassVar

from affray_rules.text import Span


class Counting:
    """Each face is worth its number."""

    BY_NAME: ClassVar[dict[str, "Counting"]] = {}

    def __init__(self, name: str) -> None:
        """`name` is what saves call it."""
        self.name = name
        Counting.BY_NAME[name] = self

    def worth(self, face: int, target: int) -> int:
        return face

    def shown(self, face: int, target: int) -> Span:
        return Span(str(face), "" if self.worth(face, target) else "dim")


class Percentile(Counting):
    """Two ten-sided dice, read as tens and ones."""

    def __init__(self, name: str, double_zero: int) -> None:
        super().__init__(name)
        self.double_zero = double_zero

    def worth(self, face: int, target: int) -> int:
        return face % 100 or self.double_zero

    def shown(self, face: int, target: int) -> Span:
        return Span(f"{face % 100:02}")


SUM, DROP_LOWEST = Counting("sum"), Counting("drop lowest")
FROM_0_TO_99, FROM_1_TO_100 = Percentile("00-99", 0), Percentile("01-100", 100)
