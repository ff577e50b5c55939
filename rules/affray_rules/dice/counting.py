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

    def format_face(self, face: int, target: int) -> Span:
        return Span(str(face), "" if self.worth(face, target) else "dim")

    def format_dice(self, dice: int, sides: int, extras: str, target: int) -> str:
        """Such dice in notation. `extras` are their rerolls, explosions and keeps."""
        return f"{dice}d{sides}{extras}" + (f" at {target}+" if target else "")


class Tally(Counting):
    """Each die counts 1 if it compares with the target as the name says."""

    def worth(self, face: int, target: int) -> int:
        return int(face >= target if self.name == ">=" else face <= target)

    def format_dice(self, dice: int, sides: int, extras: str, target: int) -> str:
        return f"{dice}d{sides}{extras}{self.name}{target}"


class Fudge(Counting):
    """Three sides: a minus, a blank and a plus."""

    SIGNS = "-0+"

    def worth(self, face: int, target: int) -> int:
        return face - 2

    def format_face(self, face: int, target: int) -> Span:
        return Span(self.SIGNS[face - 1], "dim" if face == 2 else "")

    def format_dice(self, dice: int, sides: int, extras: str, target: int) -> str:
        return f"{dice}dF{extras}"


class TensAndOnes(Counting):
    """Two six-sided dice, thrown as one die of 36 sides."""

    def worth(self, face: int, target: int) -> int:
        tens, ones = divmod(face - 1, 6)
        return 10 * tens + ones + 11

    def format_face(self, face: int, target: int) -> Span:
        return Span(str(self.worth(face, target)))

    def format_dice(self, dice: int, sides: int, extras: str, target: int) -> str:
        return "d66"


class Percentile(Counting):
    """Two ten-sided dice, read as tens and ones."""

    def __init__(self, name: str, double_zero: int) -> None:
        super().__init__(name)
        self.double_zero = double_zero

    def worth(self, face: int, target: int) -> int:
        return face % 100 or self.double_zero

    def format_face(self, face: int, target: int) -> Span:
        return Span(f"{face % 100:02}")

    def format_dice(self, dice: int, sides: int, extras: str, target: int) -> str:
        return "d100"


SUM, DROP_LOWEST = Counting("sum"), Counting("drop lowest")
AT_LEAST, AT_MOST = Tally(">="), Tally("<=")
FUDGE, D66 = Fudge("fudge"), TensAndOnes("d66")
FROM_0_TO_99, FROM_1_TO_100 = Percentile("00-99", 0), Percentile("01-100", 100)
