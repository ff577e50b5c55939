"""Dice expressions, such as `2d6+1d4+3 fire`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, NoReturn

from affray_rules import limits
from affray_rules.dice.pool import Pool
from affray_rules.dice.spread import Spread
from affray_rules.errors import Refusal, quoted

TERM = re.compile(r"([0-9]*)[dD]([0-9]+|%)|([0-9]+)")
SIGN = re.compile(r"\s*([-+]?)\s*")
MINUS_SIGNS = str.maketrans("−–—", "---")
# Words that are arithmetic or dice notation elsewhere must not pass for a label.
NOT_A_LABEL = re.compile(
    r"(?i)(x|d|k[hl]?|d[hl])(\s*[0-9]|$)|(plus|minus|times|drop|keep|(dis)?adv(antage)?)\b"
    r"|.*(\b[0-9]*d[0-9]|[-+*/]\s*[0-9])"
)
MOST_RESULTS = 6_000


class Expression(NamedTuple):
    pools: tuple[tuple[int, Pool], ...]  # Each with its sign.
    bonus: int
    label: str

    def __str__(self) -> str:
        terms = "".join(f"{'-' if sign < 0 else '+'}{pool}" for sign, pool in self.pools)
        return (terms + (f"{self.bonus:+}" if self.bonus or not terms else "")).removeprefix("+")

    def total(self, throw: Callable[[Pool], int]) -> int:
        return self.bonus + sum(sign * throw(pool) for sign, pool in self.pools)

    def mean(self) -> float:
        return self.bonus + sum(sign * pool.mean_and_variance()[0] for sign, pool in self.pools)

    def spread(self) -> Spread:
        if sum(pool.dice * (pool.sides - 1) for _, pool in self.pools) > MOST_RESULTS:
            raise Refusal(f"Odds are given for up to {MOST_RESULTS:,} results; {self} has more.")
        spread = Spread.of([self.bonus])
        for sign, pool in self.pools:
            spread += pool.spread() if sign > 0 else -pool.spread()
        return spread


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
    return Expression(tuple(pools), bonus, label)
