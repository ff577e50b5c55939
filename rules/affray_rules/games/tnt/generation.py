"""Rolling up a new delver."""

from fractions import Fraction

from affray_rules.dice.counting import DROP_LOWEST
from affray_rules.dice.pool import Pool, Roll
from affray_rules.engine.model import Raw

from .delver import TntDraft, high_or_low
from .sheet import ATTRIBUTES

KINDREDS = {
    #              ST   IQ   LK   CON  DEX  CHR  MAG
    "human":      "1    1    1    1    1    1    1",
    "dwarf":      "2    1    1    2    1    2/3  1/2",
    "elf":        "1    3/2  1    2/3  3/2  2    3/2",
    "fairy":      "1/4  1    3/2  1/4  3/2  2    2",
    "hobbit":     "1/2  1    1    2    3/2  1    1/2",
    "leprechaun": "1/2  3/2  3/2  1    3/2  1    3/2",
}  # fmt: skip
PRIME = {"warrior": "st", "rogue": "dex", "mage": "mag"}
PRIME_ADDS = 2
FOUR_DICE = Pool(4, 6, DROP_LOWEST)


def _roll(draft: TntDraft, attribute: str, is_prime: bool) -> int:
    if is_prime:
        return draft.roll(None, Roll(attribute.upper(), Pool(3), adds=PRIME_ADDS)) + PRIME_ADDS
    return draft.roll(None, Roll(f"{attribute.upper()} (best 3)", FOUR_DICE))


def roll_up(draft: TntDraft, calling: str, kindred: str) -> Raw:
    rolled = {name: _roll(draft, name, name == PRIME[calling]) for name in ATTRIBUTES}
    scores: dict[str, int] = {
        attribute: max(1, int(rolled[attribute] * Fraction(multiplier)))
        for attribute, multiplier in zip(ATTRIBUTES, KINDREDS[kindred].split(), strict=True)
    }
    scores["mag"] = max(0, scores["mag"] + high_or_low(scores["iq"]))
    final = ", ".join(f"{name.upper()} {score}" for name, score in scores.items())
    draft.remark(None, f"As {kindred} {calling}: {final}", depth=1)
    return {"class": calling, "kindred": kindred, "natural_con": rolled["con"], **scores}
