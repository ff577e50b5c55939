"""The limit on the arithmetic that one question about odds may take.

Work is estimated from the sizes of the numbers, and is never timed, so the same dice get the same
answer on every machine. Its unit is roughly one bit moved.
"""

from affray_rules.errors import Refusal, quoted

MOST_WORK = 3 * 10**9
"""This much work takes about a second."""
STEP = 500
"""The work of one pass through a simple loop, apart from the length of its numbers."""


def work_to_multiply(bits: int, other_bits: int) -> int:
    """Estimate the work of multiplying two integers of these lengths."""
    shorter, longer = sorted((bits, other_bits))
    # Python multiplies long integers by Karatsuba's method, which is where this power comes from.
    karatsuba = 0.2 * shorter**0.585
    digit_by_digit = 0.2 + shorter / 150
    return int(longer * min(karatsuba, digit_by_digit))


class Budget:
    """The work that is still allowed for the odds of one expression."""

    def __init__(self, dice: object) -> None:
        self._dice = dice
        self._left = MOST_WORK

    def spend(self, work: int) -> None:
        """Allow for some work that is about to be done, or refuse if too little is left."""
        self._left -= work
        if self._left < 0:
            raise Refusal(
                "Odds are given for up to about a second of arithmetic; "
                f"{quoted(self._dice)} needs more."
            )
