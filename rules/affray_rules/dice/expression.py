"""Dice expressions, such as `2d10+8 piercing + 2d6 fire` and `1d20+5 adv vs 15`."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from affray_rules.dice.counting import SUM
from affray_rules.dice.distribution import Distribution
from affray_rules.dice.notation import DiceReader
from affray_rules.dice.pool import Pool
from affray_rules.dice.sum_odds import distribution_of, mean_of
from affray_rules.dice.terms import Sum, dice_alone
from affray_rules.errors import quoted

MINUS_SIGNS = str.maketrans("−–—", "---")
# Words that are arithmetic or dice notation elsewhere must not pass for a label.
NOT_A_LABEL = re.compile(
    r"(?i)(x|d|k[hl]?|d[hl])(\s*[0-9]|$)|(plus|minus|times|drop|keep|(dis)?adv(antage)?)\b"
    r"|.*(\b[0-9]*d[0-9]|([-+*/]|\bvs\.?)\s*[0-9])"
)
NEXT_PART = re.compile(r"(?i)(\s*\+|\s+-)\s*([0-9(]|d[0-9%]|df\b)|$")
EDGE = re.compile(r"(?i)\s+(?:with\s+)?(adv(?:antage)?|dis(?:adv(?:antage)?)?)\b")
VERSUS = re.compile(r"(?i)(?<![^\W\d])\s*vs\.?\s*(?:(?:dc|ac)\s*)?(-?[0-9]{1,7})(?=$|\s+[^\W\d])")
SCALES = {
    **dict.fromkeys(("half", "halved", "halve"), "half"),
    **dict.fromkeys(("quarter", "quartered"), "quarter"),
    **dict.fromkeys(("double", "doubled", "twice"), "double"),
    **dict.fromkeys(("triple", "tripled", "thrice"), "triple"),
}
FACTORS = {"half": ("/", 2), "quarter": ("/", 4), "double": ("*", 2), "triple": ("*", 3)}
# Alone, after one word, or set off by a comma or a bracket: not the end of any sentence.
SCALED = re.compile(rf"(?i)(?:(\w+)\s+|(.*?)\s*[,(]\s*)?({'|'.join(SCALES)})([\s-]damage)?\)?")
ARITHMETIC = re.compile(
    rf"(?i)(?<![\w-])({'|'.join(SCALES)}|plus|minus|times|divided|multiplied|squared|average|avg"
    r"|max|min|(max|min)imum|maximi[sz]ed|highest|lowest|explod(e|es|ing)|reroll(ed)?"
    r"|(dis)?adv(antage)?|dis|x\s?[0-9]+|[0-9]+x)(?![\w-])|[×÷½¼]|[0-9]+%"
)


class Part(NamedTuple):
    dice: Sum
    label: str = ""


class Expression(NamedTuple):
    parts: tuple[Part, ...]
    scale: str = ""  # A word such as `half`, which acts on the whole total and rounds down.
    need: int | None = None

    @property
    def label(self) -> str:
        return ", ".join(part.label for part in self.parts if part.label)

    @property
    def unscaled(self) -> Sum:
        return Sum.of(part.dice for part in self.parts) if self.parts[1:] else self.parts[0].dice

    def scaled(self, dice: Sum) -> Sum:
        if not self.scale:
            return dice
        sign, factor = FACTORS[self.scale]
        return dice.combined(sign, Sum((), factor))

    @property
    def whole(self) -> Sum:
        return self.scaled(self.unscaled)

    def _ending(self) -> str:
        return f" {self.scale}".rstrip() + ("" if self.need is None else f" vs {self.need}")

    def __str__(self) -> str:
        return f"{self.unscaled}{self._ending()}"

    def in_full(self) -> str:
        """With its labels."""
        first, *rest = (f"{part.dice} {part.label}".rstrip() for part in self.parts)
        later = (f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in rest)
        return "".join([first, *later, self._ending()])

    def caveat(self) -> str:
        """A warning, if a word of a label sounds like arithmetic that is not being done."""
        found = ARITHMETIC.search(self.label)
        return f"{quoted(found[0])} is only a label here, and changes nothing" if found else ""

    def plus(self, more: int | Sum) -> "Expression":
        """With more added to its first part."""
        first, *rest = self.parts
        dice = Sum.of([first.dice, Sum((), more) if isinstance(more, int) else more])
        return self._replace(parts=(first._replace(dice=dice), *rest))

    def changed(self, change: Callable[[Pool], Sum]) -> "Expression":
        parts = (Part(part.dice.changed(change), part.label) for part in self.parts)
        return self._replace(parts=tuple(parts))

    def with_edge(self, edge: int, which: Callable[[Pool], bool]) -> "Expression":
        """With the first such die rolled twice, keeping the higher (1) or the lower (-1)."""
        unfound = [edge]

        def twice(pool: Pool) -> Sum:
            if pool == Pool(1, pool.sides, SUM) and which(pool) and unfound:
                return dice_alone(pool._replace(dice=2, keep=unfound.pop()))
            return dice_alone(pool)

        return self.changed(twice)

    def total(self, throw: Callable[[Pool], int]) -> int:
        return self.whole.total(throw)

    def mean(self) -> float:
        return mean_of(self.whole)

    def distribution(self) -> Distribution:
        return odds_of(self.whole)

    def chance(self) -> Fraction:
        """Of reaching what it is rolled against."""
        return self.distribution().chance(lambda total: self.need is None or total >= self.need)


@lru_cache(maxsize=1024)
def odds_of(dice: Sum) -> Distribution:
    """Its distribution, unless that would take too long to work out."""
    return distribution_of(dice)


@lru_cache(maxsize=4096)
def parse_dice(source: str) -> Expression:
    text = source.translate(MINUS_SIGNS).strip()
    reader, parts, edge = DiceReader(text), list[Part](), None
    versus = VERSUS.search(text)
    while not parts or reader.at < len(text):
        dice = reader.sum()
        if versus and versus.start() <= reader.at < versus.end():
            reader.at = versus.end()
        edge = reader.take(EDGE) or edge
        parts.append(Part(dice, _label(reader, versus)))
    expression = Expression(tuple(parts), need=int(versus[1]) if versus else None)
    if scaled := SCALED.fullmatch(parts[-1].label):
        last = parts[-1]._replace(label=scaled[1] or scaled[2] or "")
        expression = expression._replace(
            parts=(*parts[:-1], last), scale=SCALES[scaled[3].casefold()]
        )
    if not edge:
        return expression
    twice = expression.with_edge(1 if edge[1][0] in "aA" else -1, lambda pool: pool.sides == 20)
    if twice == expression:
        reader.refuse("there is no single d20 to roll twice", edge.start(1))
    return twice


def _label(reader: DiceReader, versus: re.Match[str] | None) -> str:
    """The words up to the next part, without any `vs 15` among them."""
    text, start = reader.text, reader.at
    found = NEXT_PART.search(text, start)
    reader.at = found.start() if found else len(text)
    words = text[start : reader.at]
    if versus and start <= versus.start() < reader.at:
        words = text[start : versus.start()] + text[versus.end() : reader.at]
    label = words.strip()
    if label and (not words[0].isspace() or not label[0].isalpha() or NOT_A_LABEL.match(label)):
        reader.refuse("expected +, - or a label in words", start + words.index(label[0]))
    return label


def is_dice(text: str) -> bool:
    """Whether it begins like dice or arithmetic, rather than like a word or a lone number."""
    return bool(
        re.match(r"(?i)[-+]?(\(|(max|min)\(|[0-9]*d([0-9%]|f\b)|[0-9]+\s*[-+*/x×]\s*[0-9(d])", text)
    )
