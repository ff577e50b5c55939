"""Reading dice and arithmetic, such as `(4d6kh3+2)*10`. Labels are read in `expression.py`."""

import re
from typing import NoReturn

from affray_rules import limits
from affray_rules.dice.counting import AT_LEAST, AT_MOST, D66, FUDGE
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum, dice_alone
from affray_rules.errors import Refusal, quoted

MOST_OPERATIONS = 50
LARGEST = 10**9
SIGN = re.compile(r"\s*([-+])")
TIMES = re.compile(r"(?i)\s*([*/×÷]|x(?=\s*[0-9(]))")
NUMBER = re.compile(r"[0-9]+")
DIE = re.compile(r"(?i)d([0-9]+|%|f(?![a-jl-z]))")
OPENING = re.compile(r"(?i)(max|min)?\(")
COMMA, CLOSING, SPACE = re.compile(r"\s*,"), re.compile(r"\s*\)"), re.compile(r"\s*")
KEEP = re.compile(r"(?i)\s*(?:(k[hl]?|[dp][hl])\s*([0-9]+)|(k[hl])\b)")
EXPLODE = re.compile(r"\s*!")
REROLL = re.compile(r"(?i)\s*ro\s*([<>]?=?)\s*([0-9]+)")
COMPARE = re.compile(r"\s*([<>]=?|[≤≥])\s*([0-9]+)")


class DiceReader:
    """It reads from `at` for as long as the text is dice and arithmetic."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self._dice = self._operations = 0

    def refuse(self, wanted: str, at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        place = f"at {quoted(self.text[at:])}" if self.text[at:] else "at the end"
        raise Refusal(
            f"Cannot read the dice {quoted(self.text)} {place} (column {at + 1}): {wanted}."
        )

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def sum(self) -> Sum:
        start, terms = self.at, list[Sum]()
        while (sign := self.take(SIGN)) or not terms:
            term = self._product()
            terms.append(-term if sign and sign[1] == "-" else term)
        total = Sum.of(terms)
        if abs(total.bonus) > limits.NUMBER:
            self.refuse(f"the limit is {limits.NUMBER:,}", start)
        return total

    def _product(self) -> Sum:
        product = self._factor()
        while sign := self.take(TIMES):
            self._count_an_operation()
            at, factor, divides = self.at, self._factor(), sign[1] in "/÷"
            if divides and (factor.terms or not factor.bonus):
                self.refuse("divide only by a number that is not 0", at)
            product = product.combined("/" if divides else "*", factor)
            if max(map(abs, product.bounds())) > LARGEST:
                self.refuse("the result could be too large", at)
        return product

    def _count_an_operation(self) -> None:
        self._operations += 1
        if self._operations > MOST_OPERATIONS:
            self.refuse(f"the limit is {MOST_OPERATIONS} brackets, products and divisions")

    def _factor(self) -> Sum:
        self.take(SPACE)
        start = self.at
        if opening := self.take(OPENING):
            before: Sum | None = self._bracket(opening[1])
        else:
            before = Sum((), self._small(found[0])) if (found := self.take(NUMBER)) else None
        if not (die := self.take(DIE)):
            return before or self.refuse("expected dice such as 3d6", start)
        if before and before.terms:
            self.refuse("the number of dice has to be a plain number", start)
        return dice_alone(self._pool(before and max(0, before.bonus), die[1].lower(), start))

    def _bracket(self, function: str | None) -> Sum:
        self._count_an_operation()
        inside = self.sum()
        while function and self.take(COMMA):
            self._count_an_operation()
            inside = inside.combined(function.lower(), self.sum())
        return inside if self.take(CLOSING) else self.refuse("expected a closing bracket")

    def _small(self, digits: str) -> int:
        if len(digits) > 15:
            self.refuse("the number is too large", self.at - len(digits))
        return int(digits)

    def _pool(self, count: int | None, sides: str, start: int) -> Pool:
        if (count, sides) == (None, "66"):
            return Pool(1, 36, D66)
        pool = Pool(1 if count is None else count, 3, FUDGE)
        if sides != "f":
            pool = Pool(pool.dice, self._small(sides.replace("%", "100")))
        self._dice += pool.dice or 1
        if not 1 <= pool.sides <= limits.SIDES:
            self.refuse(f"a die has 1 to {limits.SIDES:,} sides", start)
        if self._dice > limits.DICE:
            self.refuse(f"the limit is {limits.DICE:,} dice a roll", start)
        given: set[re.Pattern[str]] = set()
        while found := next(filter(None, map(self.take, (KEEP, EXPLODE, REROLL, COMPARE))), None):
            if found.re in given or (pool.counting is FUDGE and found.re is not KEEP):
                self.refuse("these dice cannot take that", found.start())
            given.add(found.re)
            pool = self._modified(pool, found)
        if EXPLODE in given and given & {KEEP, REROLL}:
            self.refuse("exploding dice cannot also be kept, dropped or rolled again", start)
        return pool

    def _modified(self, pool: Pool, found: re.Match[str]) -> Pool:
        if found.re is EXPLODE:
            if pool.sides == 1:
                self.refuse("a die of one side would explode for ever", found.start())
            return pool._replace(explodes=True)
        how, number = (found[1] or found[0].strip()[:2]).lower(), self._small(found[2] or "1")
        if found.re is KEEP:
            keep = number if how[0] == "k" else pool.dice - number
            if not 1 <= keep <= pool.dice:
                self.refuse(f"from 1 to {pool.dice} of these dice have to stay", found.start())
            lowest = how in ("kl", "dh", "ph")
            return pool._replace(keep=0 if keep == pool.dice else -keep if lowest else keep)
        number += {"<": -1, ">": 1}.get(how, 0)
        if found.re is COMPARE:
            return pool._replace(counting=AT_MOST if how[0] in "<≤" else AT_LEAST, target=number)
        low, high = 1 if "<" in how else number, pool.sides if ">" in how else number
        if not 1 <= low <= high <= pool.sides:
            self.refuse(f"a d{pool.sides} has no such faces", found.start())
        return pool._replace(rerolls=(low, high))
