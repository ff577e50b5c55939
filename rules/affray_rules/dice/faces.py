"""Reading what was thrown on real dice."""

import re
import unicodedata
from typing import NamedTuple

from affray_rules.dice.counting import D66, FROM_1_TO_100, FUDGE
from affray_rules.dice.pool import Pool
from affray_rules.errors import Refusal, quoted
from affray_rules.text import counted


class Throw(NamedTuple):
    """A called-out result has no faces."""

    faces: tuple[int, ...]
    result: int
    typed: bool = False


def read_faces(text: str, pool: Pool) -> Throw:
    """`66541`, `6 6 5 4 1` or `6,6,5,4,1`; or `=5`, the result called out."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if called := re.fullmatch(r"=\s*([-+]?[0-9]{1,7})", text):
        if not pool.can_score(result := int(called[1])):
            raise Refusal(f"{pool} cannot come to {result}.")
        return Throw((), result, typed=True)
    if pool.counting is FUDGE:
        if not re.fullmatch(r"[-+0\s,]+", text):
            raise Refusal(f"{quoted(text)} is not a throw of {pool}: type +, 0 or - for each die.")
        text = text.translate(str.maketrans(FUDGE.SIGNS, "123"))
    if not re.fullmatch(r"[\s,]*[0-9][0-9\s,]*", text):
        raise Refusal(
            f"{quoted(text)} is not a throw of {pool}: type the faces, or = and their total."
        )
    numbers = re.findall("[0-9]+", text)
    if pool.counting is D66:
        tens, ones = _faces(numbers, Pool(2))
        faces: tuple[int, ...] = (6 * (tens - 1) + ones,)
    else:
        faces = (_percentile(numbers, pool),) if pool.percentile else _faces(numbers, pool)
    return Throw(faces, pool.score(faces), typed=True)


def _faces(numbers: list[str], pool: Pool) -> tuple[int, ...]:
    if pool.sides < 10:
        numbers = list("".join(numbers))
    elif pool.sides == 100:
        numbers = ["100" if number == "00" else number for number in numbers]
    needed = pool.faces_needed([int(number[:5]) for number in numbers])
    if len(numbers) != needed:
        more = f": one more for each {pool.sides}" * pool.explodes
        more += ": the first throw, then the dice rolled again" * bool(pool.rerolls)
        raise Refusal(f"{pool} needs {counted(needed, 'face')}, not {len(numbers)}{more}.")
    for number in numbers:
        if len(number) > 4 or not 1 <= int(number) <= pool.sides:
            raise Refusal(
                f"A d{pool.sides} has no face {number[:9]}: {pool} needs "
                f"{counted(pool.dice, 'face')} from 1 to {pool.sides}."
            )
    return tuple(map(int, numbers))


def _percentile(numbers: list[str], pool: Pool) -> int:
    match numbers:
        case ["100"] if pool.counting is FROM_1_TO_100:
            return 100
        case [both] if len(both) <= 2:
            return int(both) or 100
        case [tens, ones] if len(ones) == 1 and re.fullmatch("[0-9]0?", tens):
            return int(tens[0] + ones) or 100
    raise Refusal("A percentile roll is 2 dice, tens then ones, such as 73, 7 3 or 00.")
