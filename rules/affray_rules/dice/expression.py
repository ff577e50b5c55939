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
    r"(?i)(x|d|k[hl]?|d[hl])(\s*[0-9]|$)"  # `x 2`, `d`, `kh 3`
    r"|(plus|minus|times|drop|keep|(dis)?adv(antage)?)\b"  # `plus 3`, `drop lowest`
    r"|.*(\b[0-9]*d[0-9]|([-+*/]|\bvs\.?)\s*[0-9])"  # `fire 2d6`, `level-2`, `fire vs 3`
)
# What ends a label: a sign before more dice or a number, or the end of the text.
NEXT_PART = re.compile(r"(?i)(\s*\+|\s+-)\s*([0-9(]|d[0-9%]|df\b)|$")
# `adv`, `dis` or `with advantage`.
EDGE = re.compile(r"(?i)\s+(?:with\s+)?(adv(?:antage)?|dis(?:adv(?:antage)?)?)\b")
# `vs 15` or `vs. DC 15`, with no letter just before it, and nothing but a word after it.
VERSUS = re.compile(r"(?i)(?<![^\W\d])\s*vs\.?\s*(?:(?:dc|ac)\s*)?(-?[0-9]{1,7})(?=$|\s+[^\W\d])")
SCALES = {
    **dict.fromkeys(("half", "halved", "halve"), "half"),
    **dict.fromkeys(("quarter", "quartered"), "quarter"),
    **dict.fromkeys(("double", "doubled", "twice"), "double"),
    **dict.fromkeys(("triple", "tripled", "thrice"), "triple"),
}
FACTORS = {"half": ("/", 2), "quarter": ("/", 4), "double": ("*", 2), "triple": ("*", 3)}
# A label that ends in a scale: `half`, `fire half`, `burning oil, half damage`. The scale stands
# alone, after one word, or after a comma or a bracket, so that not every sentence can end in one.
SCALED = re.compile(
    r"(?i)(?:(?P<word>\w+)\s+|(?P<phrase>.*?)\s*[,(]\s*)?"
    rf"(?P<scale>{'|'.join(SCALES)})([\s-]damage)?\)?"
)
# Words and signs in a label that sound like arithmetic, such as `max`, `x2` or `50%`.
ARITHMETIC = re.compile(
    rf"(?i)(?<![\w-])({'|'.join(SCALES)}|plus|minus|times|divided|multiplied|squared|average|avg"
    r"|max|min|(max|min)imum|maximi[sz]ed|highest|lowest|explod(e|es|ing)|reroll(ed)?"
    r"|(dis)?adv(antage)?|dis|x\s?[0-9]+|[0-9]+x)(?![\w-])|[×÷½¼]|[0-9]+%"
)
STARTS_LIKE_DICE = re.compile(
    r"(?i)[-+]?("
    r"\(|(max|min)\("  # A bracket.
    r"|[0-9]*d([0-9%]|f\b)"  # `2d6`, `d%`, `4dF`
    r"|[0-9]+\s*[-+*/x×]\s*[0-9(d]"  # `3 + 4`, `2 x d6`
    r")"
)


class LabelledDice(NamedTuple):
    """One stretch of an expression, with the words that follow it: `2d6+3 fire`."""

    dice: Sum
    label: str = ""


class Expression(NamedTuple):
    """Dice as someone wrote them: labelled parts, any scale, and any number to reach."""

    parts: tuple[LabelledDice, ...]
    scale: str = ""  # A word such as `half`, which acts on the whole total and rounds down.
    need: int | None = None  # The 15 of `vs 15`.

    @property
    def label(self) -> str:
        """Return the labels of all its parts, joined by commas."""
        return ", ".join(part.label for part in self.parts if part.label)

    @property
    def unscaled(self) -> Sum:
        """Return all its parts as one sum, before any halving or doubling."""
        if len(self.parts) == 1:
            return self.parts[0].dice
        return Sum.of(part.dice for part in self.parts)

    def scaled(self, dice: Sum) -> Sum:
        """Return these dice halved, doubled or the like, as its own scale says."""
        if not self.scale:
            return dice
        sign, factor = FACTORS[self.scale]
        return dice.combined(sign, Sum((), factor))

    @property
    def whole(self) -> Sum:
        """Return all that is rolled, as one sum with the scale applied."""
        return self.scaled(self.unscaled)

    def _ending(self) -> str:
        """Return what is written after the dice, such as ` half vs 15`."""
        scale = f" {self.scale}" if self.scale else ""
        versus = "" if self.need is None else f" vs {self.need}"
        return scale + versus

    def __str__(self) -> str:
        return f"{self.unscaled}{self._ending()}"

    def format_with_labels(self) -> str:
        """Write it out with its labels, which `str` leaves off."""
        first, *rest = (f"{part.dice} {part.label}".rstrip() for part in self.parts)
        later = (f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in rest)
        return "".join([first, *later, self._ending()])

    def caveat(self) -> str:
        """Return a warning if a word of a label sounds like arithmetic that is not being done."""
        found = ARITHMETIC.search(self.label)
        return f"{quoted(found[0])} is only a label here, and changes nothing" if found else ""

    def plus(self, more: int | Sum) -> "Expression":
        """Return it with a number or more dice added to its first part."""
        first, *rest = self.parts
        if isinstance(more, int):
            more = Sum((), more)
        dice = Sum.of([first.dice, more])
        return self._replace(parts=(first._replace(dice=dice), *rest))

    def changed(self, change: Callable[[Pool], Sum]) -> "Expression":
        """Return it with each pool replaced by what `change` makes of that pool."""
        parts = (LabelledDice(part.dice.changed(change), part.label) for part in self.parts)
        return self._replace(parts=tuple(parts))

    def with_edge(self, edge: int, which: Callable[[Pool], bool]) -> "Expression":
        """Return it with the first lone die that `which` accepts rolled twice.

        An `edge` of 1 keeps the higher of the two, and -1 the lower.
        """
        found = False

        def double_the_first(pool: Pool) -> Sum:
            nonlocal found
            if not found and pool == Pool(1, pool.sides, SUM) and which(pool):
                found = True
                return dice_alone(pool._replace(dice=2, keep=edge))
            return dice_alone(pool)

        return self.changed(double_the_first)

    def total(self, throw: Callable[[Pool], int]) -> int:
        """Add it up, calling `throw` for the result of each pool in turn."""
        return self.whole.total(throw)

    def mean(self) -> float:
        return mean_of(self.whole)

    def distribution(self) -> Distribution:
        return odds_of(self.whole)

    def chance(self) -> Fraction:
        """Return the chance of reaching the number that it is rolled against."""
        return self.distribution().chance(lambda total: self.need is None or total >= self.need)


@lru_cache(maxsize=1024)
def odds_of(dice: Sum) -> Distribution:
    """Return the exact odds of a sum, or refuse if they would take too long to work out."""
    return distribution_of(dice)


@lru_cache(maxsize=4096)
def parse_dice(source: str) -> Expression:
    """Read an expression, or refuse with the column at which it stops making sense."""
    text = source.translate(MINUS_SIGNS).strip()
    reader = DiceReader(text)
    versus = VERSUS.search(text)
    parts: list[LabelledDice] = []
    edge = None
    while not parts or reader.at < len(text):
        dice = reader.read_sum()
        if versus and versus.start() <= reader.at < versus.end():
            reader.at = versus.end()
        if found := reader.take(EDGE):
            edge = found
        parts.append(LabelledDice(dice, _read_label(reader, versus)))
    parts[-1], scale = _split_off_scale(parts[-1])
    expression = Expression(tuple(parts), scale, need=int(versus[1]) if versus else None)
    if not edge:
        return expression
    is_advantage = edge[1].lower().startswith("adv")
    with_edge = expression.with_edge(1 if is_advantage else -1, lambda pool: pool.sides == 20)
    if with_edge == expression:
        reader.refuse("there is no single d20 to roll twice", edge.start(1))
    return with_edge


def _read_label(reader: DiceReader, versus: re.Match[str] | None) -> str:
    """Read the words up to the next part, and return them without any `vs 15` among them."""
    text, start = reader.text, reader.at
    next_part = NEXT_PART.search(text, start)
    reader.at = next_part.start() if next_part else len(text)
    words = text[start : reader.at]
    if versus and start <= versus.start() < reader.at:
        words = text[start : versus.start()] + text[versus.end() : reader.at]
    label = words.strip()
    if not label:
        return ""
    is_a_new_word = words[0].isspace() and label[0].isalpha()
    if not is_a_new_word or NOT_A_LABEL.match(label):
        reader.refuse("expected +, - or a label in words", start + words.index(label[0]))
    return label


def _split_off_scale(part: LabelledDice) -> tuple[LabelledDice, str]:
    """Take a word such as `half` off the end of a label. Return the part that is left, and it."""
    found = SCALED.fullmatch(part.label)
    if not found:
        return part, ""
    label = found["word"] or found["phrase"] or ""
    return part._replace(label=label), SCALES[found["scale"].casefold()]


def is_dice(text: str) -> bool:
    """Say whether it begins like dice or arithmetic, rather than like a word or a lone number."""
    return bool(STARTS_LIKE_DICE.match(text))
