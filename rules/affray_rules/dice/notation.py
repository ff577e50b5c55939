"""Reading dice and arithmetic, such as `(4d6kh3+2)*10`. Labels are read in `expression.py`."""

import re
from collections.abc import Iterable
from typing import NoReturn

from affray_rules import limits
from affray_rules.dice.counting import AT_LEAST, AT_MOST, D66, FUDGE
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum, dice_alone
from affray_rules.errors import Refusal, quoted

MOST_OPERATIONS = 50
LARGEST_PRODUCT = 10**9
MOST_DIGITS = 15

SPACE = re.compile(r"\s*")
SIGN = re.compile(r"\s*([-+])")
TIMES_OR_DIVIDE = re.compile(r"(?i)\s*([*/×÷]|x(?=\s*[0-9(]))")  # An x only before a number.
NUMBER = re.compile(r"[0-9]+")
DIE = re.compile(r"(?i)d([0-9]+|%|f(?![a-jl-z]))")  # `d6`, `d%`, `dF`. Only a k may follow the F.
OPENING = re.compile(r"(?i)(max|min)?\(")
COMMA = re.compile(r"\s*,")
CLOSING = re.compile(r"\s*\)")

# The modifiers that can follow dice.
KEEP = re.compile(r"(?i)\s*(?:(k[hl]?|[dp][hl])\s*([0-9]+)|(k[hl])\b)")  # `kh3`, `dl1`, `kl`
EXPLODE = re.compile(r"\s*!")
REROLL = re.compile(r"(?i)\s*ro\s*([<>]?=?)\s*([0-9]+)")  # `ro1`, `ro<3`
COMPARE = re.compile(r"\s*([<>]=?|[≤≥])\s*([0-9]+)")  # `>=5`


class DiceReader:
    """A cursor that reads on from `at` for as long as the text is dice and arithmetic.

    A sum is made of products, and a product of factors: numbers, dice or brackets.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self._dice_so_far = 0
        self._operations_so_far = 0

    def refuse(self, reason: str, at: int | None = None) -> NoReturn:
        """Refuse the text, pointing at this place in it, or else at the cursor."""
        if at is None:
            at = self.at
        place = f"at {quoted(self.text[at:])}" if at < len(self.text) else "at the end"
        raise Refusal(
            f"Cannot read the dice {quoted(self.text)} {place} (column {at + 1}): {reason}."
        )

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match a pattern at the cursor, and move past it if it is there."""
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def read_sum(self) -> Sum:
        """Read products that are joined by + and -. The first needs no sign."""
        start = self.at
        terms: list[Sum] = []
        while (sign := self.take(SIGN)) or not terms:
            term = self._read_product()
            terms.append(-term if sign and sign[1] == "-" else term)
        total = Sum.of(terms)
        if abs(total.bonus) > limits.NUMBER:
            self.refuse(f"the limit is {limits.NUMBER:,}", start)
        return total

    def _read_product(self) -> Sum:
        """Read factors that are multiplied or divided, from left to right."""
        product = self._read_factor()
        while sign := self.take(TIMES_OR_DIVIDE):
            self._count_an_operation()
            start = self.at
            factor = self._read_factor()
            divides = sign[1] in "/÷"
            if divides and (factor.terms or factor.bonus == 0):
                self.refuse("divide only by a number that is not 0", start)
            product = product.combined("/" if divides else "*", factor)
            if max(map(abs, product.bounds())) > LARGEST_PRODUCT:
                self.refuse("the result could be too large", start)
        return product

    def _count_an_operation(self) -> None:
        self._operations_so_far += 1
        if self._operations_so_far > MOST_OPERATIONS:
            self.refuse(f"the limit is {MOST_OPERATIONS} brackets, products and divisions")

    def _read_factor(self) -> Sum:
        """Read a number, a bracket or dice. A number or a bracket before a `d` counts the dice."""
        self.take(SPACE)
        start = self.at
        leading: Sum | None = None
        if opening := self.take(OPENING):
            leading = self._read_bracket(function=opening[1])
        elif digits := self.take(NUMBER):
            leading = Sum((), self._to_number(digits[0]))
        die = self.take(DIE)
        if not die:
            if leading is None:
                self.refuse("expected dice such as 3d6", start)
            return leading
        if leading is not None and leading.terms:
            self.refuse("the number of dice has to be a plain number", start)
        count = None if leading is None else max(0, leading.bonus)
        return dice_alone(self._read_pool(count, die[1].lower(), start))

    def _read_bracket(self, function: str | None) -> Sum:
        """Read on to the closing bracket. `function` is any `max` or `min` before the opening."""
        self._count_an_operation()
        inside = self.read_sum()
        while function and self.take(COMMA):
            self._count_an_operation()
            inside = inside.combined(function.lower(), self.read_sum())
        if not self.take(CLOSING):
            self.refuse("expected a closing bracket")
        return inside

    def _to_number(self, digits: str) -> int:
        """Convert the digits that were just read, or refuse if there are too many."""
        if len(digits) > MOST_DIGITS:
            self.refuse("the number is too large", self.at - len(digits))
        return int(digits)

    def _read_pool(self, count: int | None, sides: str, start: int) -> Pool:
        """Make a pool of the dice that were just read, and read any modifiers after them."""
        if count is None and sides == "66":
            return Pool(1, 36, D66)
        if count is None:
            count = 1
        if sides == "f":
            pool = Pool(count, 3, FUDGE)
        elif sides == "%":
            pool = Pool(count, 100)
        else:
            pool = Pool(count, self._to_number(sides))
        self._dice_so_far += max(1, count)
        if not 1 <= pool.sides <= limits.SIDES:
            self.refuse(f"a die has 1 to {limits.SIDES:,} sides", start)
        if self._dice_so_far > limits.DICE:
            self.refuse(f"the limit is {limits.DICE:,} dice a roll", start)
        return self._read_modifiers(pool, start)

    def _read_modifiers(self, pool: Pool, start: int) -> Pool:
        """Apply each modifier that follows. They come in any order, but each only once."""
        appliers = {
            KEEP: self._apply_keep,
            EXPLODE: self._apply_explode,
            REROLL: self._apply_reroll,
            COMPARE: self._apply_compare,
        }
        given: set[re.Pattern[str]] = set()
        while found := self._take_any(appliers):
            modifier = found.re
            if modifier in given or (pool.counting is FUDGE and modifier is not KEEP):
                self.refuse("these dice cannot take that", found.start())
            given.add(modifier)
            pool = appliers[modifier](pool, found)
        if EXPLODE in given and (KEEP in given or REROLL in given):
            self.refuse("exploding dice cannot also be kept, dropped or rolled again", start)
        return pool

    def _take_any(self, patterns: Iterable[re.Pattern[str]]) -> re.Match[str] | None:
        for pattern in patterns:
            if found := self.take(pattern):
                return found
        return None

    def _apply_keep(self, pool: Pool, found: re.Match[str]) -> Pool:
        """Keep (`k`) or drop (`d` or `p`) some of the highest or the lowest dice."""
        how, digits, how_without_digits = found.groups()
        if how_without_digits:
            how, digits = how_without_digits, "1"
        how = how.lower()
        number = self._to_number(digits)
        staying = number if how.startswith("k") else pool.dice - number
        if not 1 <= staying <= pool.dice:
            self.refuse(f"from 1 to {pool.dice} of these dice have to stay", found.start())
        if staying == pool.dice:
            return pool
        lowest_stay = how in ("kl", "dh", "ph")
        return pool._replace(keep=-staying if lowest_stay else staying)

    def _apply_explode(self, pool: Pool, found: re.Match[str]) -> Pool:
        if pool.sides == 1:
            self.refuse("a die of one side would explode for ever", found.start())
        return pool._replace(explodes=True)

    def _apply_reroll(self, pool: Pool, found: re.Match[str]) -> Pool:
        comparison = found[1]
        face = self._nearest_face_meant(comparison, found[2])
        low = 1 if "<" in comparison else face
        high = pool.sides if ">" in comparison else face
        if not 1 <= low <= high <= pool.sides:
            self.refuse(f"a d{pool.sides} has no such faces", found.start())
        return pool._replace(rerolls=(low, high))

    def _apply_compare(self, pool: Pool, found: re.Match[str]) -> Pool:
        comparison = found[1]
        counting = AT_MOST if comparison.startswith(("<", "≤")) else AT_LEAST
        target = self._nearest_face_meant(comparison, found[2])
        return pool._replace(counting=counting, target=target)

    def _nearest_face_meant(self, comparison: str, digits: str) -> int:
        """Return the last face that a comparison takes in: 2 for `<3`, and 3 for `<=3`."""
        number = self._to_number(digits)
        if comparison == "<":
            return number - 1
        if comparison == ">":
            return number + 1
        return number
