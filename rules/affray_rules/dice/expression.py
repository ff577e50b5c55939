"""Dice expressions, such as `2d6+1d4+3 fire`."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import floor
from typing import NamedTuple, NoReturn

from affray_rules import limits
from affray_rules.dice.distribution import Distribution
from affray_rules.dice.pool import Pool
from affray_rules.errors import Refusal, quoted

TERM = re.compile(r"([0-9]*)[dD]([0-9]+|%)|([0-9]+)")
SIGN = re.compile(r"\s*([-+]?)\s*")
MINUS_SIGNS = str.maketrans("−–—", "---")
# Words that are arithmetic or dice notation elsewhere must not pass for a label.
NOT_A_LABEL = re.compile(
    r"(?i)(x|d|k[hl]?|d[hl])(\s*[0-9]|$)|(plus|minus|times|drop|keep|(dis)?adv(antage)?)\b"
    r"|.*(\b[0-9]*d[0-9]|[-+*/]\s*[0-9])"
)
SCALES = {
    **dict.fromkeys(("half", "halved", "halve"), "half"),
    **dict.fromkeys(("quarter", "quartered"), "quarter"),
    **dict.fromkeys(("double", "doubled", "twice"), "double"),
    **dict.fromkeys(("triple", "tripled", "thrice"), "triple"),
}
FACTORS = {"": 1.0, "half": 0.5, "quarter": 0.25, "double": 2.0, "triple": 3.0}
# Alone, after one word, or set off by a comma or a bracket: not the end of any sentence.
SCALED = re.compile(rf"(?i)(?:(\w+)\s+|(.*?)\s*[,(]\s*)?({'|'.join(SCALES)})([\s-]damage)?\)?")
ARITHMETIC = re.compile(
    rf"(?i)(?<![\w-])({'|'.join(SCALES)}|plus|minus|times|divided|multiplied|squared|average|avg"
    r"|max|min|(max|min)imum|maximi[sz]ed|highest|lowest|explod(e|es|ing)|reroll(ed)?"
    r"|(dis)?adv(antage)?|dis|x\s?[0-9]+|[0-9]+x)(?![\w-])|[×÷½¼]|[0-9]+%"
)
MOST_RESULTS = 6_000


class Expression(NamedTuple):
    pools: tuple[tuple[int, Pool], ...]  # Each with its sign.
    bonus: int
    label: str
    scale: str = ""  # A word such as `half`, which acts on the whole total and rounds down.

    def __str__(self) -> str:
        terms = "".join(f"{'-' if sign < 0 else '+'}{pool}" for sign, pool in self.pools)
        terms += f"{self.bonus:+}" if self.bonus or not terms else ""
        return f"{terms.removeprefix('+')} {self.scale}".rstrip()

    def in_full(self) -> str:
        """With its label."""
        return " ".join(filter(None, (str(self._replace(scale="")), self.label, self.scale)))

    def caveat(self) -> str:
        """A warning, if a word of the label sounds like arithmetic that is not being done."""
        found = ARITHMETIC.search(self.label)
        return f"{quoted(found[0])} is only a label here, and changes nothing" if found else ""

    def plus(self, amount: int) -> "Expression":
        return self._replace(bonus=self.bonus + amount)

    def _scaled(self, total: int) -> int:
        return floor(total * FACTORS[self.scale])

    def total(self, throw: Callable[[Pool], int]) -> int:
        return self._scaled(self.bonus + sum(sign * throw(pool) for sign, pool in self.pools))

    def mean(self) -> float:
        if FACTORS[self.scale] < 1 and not self._too_wide():
            return float(self.distribution().mean())
        dice = sum(sign * pool.mean_and_variance()[0] for sign, pool in self.pools)
        return (self.bonus + dice) * FACTORS[self.scale]

    def _too_wide(self) -> bool:
        return sum(pool.dice * (pool.sides - 1) for _, pool in self.pools) > MOST_RESULTS

    def distribution(self) -> Distribution:
        if self._too_wide():
            raise Refusal(f"Odds are given for up to {MOST_RESULTS:,} results; {self} has more.")
        distribution = Distribution.of([self.bonus])
        for sign, pool in self.pools:
            distribution += pool.distribution() if sign > 0 else -pool.distribution()
        return distribution.mapped(self._scaled) if self.scale else distribution


@lru_cache(maxsize=256)
def parse_dice(source: str) -> Expression:
    text = source.translate(MINUS_SIGNS).strip()

    def refuse(at: int, wanted: str) -> NoReturn:
        place = f"at {quoted(text[at:])}" if text[at:] else "at the end"
        raise Refusal(f"Cannot read the dice {quoted(text)} {place} (column {at + 1}): {wanted}.")

    pools: list[tuple[int, Pool]] = []
    bonus = at = 0
    while (gap := SIGN.match(text, at)) and (gap[1] or not at):
        sign = -1 if gap[1] == "-" else 1
        term = TERM.match(text, gap.end()) or refuse(gap.end(), "expected dice such as 3d6")
        if len(term[0]) > 16:
            refuse(term.start(), "the number is too large")
        if term[3]:
            bonus += sign * int(term[3])
        else:
            pools.append((sign, Pool(int(term[1] or 1), int(term[2].replace("%", "100")))))
            if not 1 <= pools[-1][1].sides <= limits.SIDES:
                refuse(term.start(), f"a die has 1 to {limits.SIDES:,} sides")
        if sum(pool.dice or 1 for _, pool in pools) > limits.DICE:
            refuse(term.start(), f"the limit is {limits.DICE:,} dice a roll")
        if abs(bonus) > limits.NUMBER:
            refuse(term.start(), f"the limit is {limits.NUMBER:,}")
        at = term.end()
    label = text[at:].strip()
    if label and (not text[at].isspace() or not label[0].isalpha() or NOT_A_LABEL.match(label)):
        refuse(len(text) - len(label), "expected +, - or a label in words")
    if scaled := SCALED.fullmatch(label):
        return Expression(
            tuple(pools), bonus, scaled[1] or scaled[2] or "", SCALES[scaled[3].casefold()]
        )
    return Expression(tuple(pools), bonus, label)
