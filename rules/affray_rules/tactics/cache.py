"""Working a suggestion out once for all who are alike, since a forecast asks thousands of times."""

from collections.abc import Callable, Hashable
from itertools import count
from operator import itemgetter
from typing import TypeVar, TypeVarTuple

from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.engine.model import Sheet

T = TypeVar("T")
Given = TypeVarTuple("Given")
MOST_KEPT = 20_000

_by_identity: dict[tuple[int, ...], tuple[int, object]] = {}
_by_value: dict[str, int] = {}
_answers: dict[Hashable, object] = {}
_numbers = count()


def _number_for(parts: tuple[object, ...]) -> int:
    """One number for all equal parts. Those met before are known by identity, which is quick."""
    if known := _by_identity.get(key := tuple(map(id, parts))):
        return known[0]
    if len(_by_identity) > MOST_KEPT:
        _by_identity.clear()
        _by_value.clear()
    number = _by_value.setdefault(repr(parts), next(_numbers))
    # While the parts are kept, nothing else can take their identities.
    _by_identity[key] = number, parts
    return number


def likeness_of(sheet: type[Sheet], left_out: str) -> Callable[[Combatant], int]:
    """Make a function that gives one number to all who have the same conditions and sheet.

    Names and health are passed over, and so are the fields `left_out`.
    """
    ignored = {*Sheet.model_fields, *left_out.split()} - {"player"}
    parts = itemgetter(*(name for name in sheet.model_fields if name not in ignored))
    game = next(_numbers)
    last: dict[str, tuple[Sheet, object, int]] = {}  # By tag, since most sheets last for rounds.

    def likeness(one: Combatant) -> int:
        known = last.get(one.tag)
        if not (known and known[0] is one.sheet and known[1] is one.conditions):
            number = _number_for((game, one.conditions, *parts(one.sheet.__dict__)))
            known = last[one.tag] = one.sheet, one.conditions, number
        return known[2]

    return likeness


@cached_until_lineup_changes
def _house_rules(fight: Fight) -> int:
    return _number_for(tuple(fight.settings.__dict__.values()))


def cached(key: Hashable, fight: Fight, work_out: Callable[[*Given], T], *given: *Given) -> T:
    """Work a thing out once for each key and set of house rules."""
    key = key, work_out, _house_rules(fight)
    answer = _answers.get(key)
    if answer is None:
        if len(_answers) > MOST_KEPT:
            _answers.clear()
        answer = _answers[key] = work_out(*given)
    return answer  # type: ignore[return-value]
