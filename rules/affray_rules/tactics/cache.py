"""Working a suggestion out once for all who are alike, since a forecast asks thousands of times."""

from collections.abc import Callable, Hashable
from functools import wraps
from itertools import count
from operator import itemgetter
from typing import TypeVar, TypeVarTuple

from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.engine.model import Sheet

K = TypeVar("K")
T = TypeVar("T")
Given = TypeVarTuple("Given")
MOST_KEPT = 20_000
"""A cache that grows past this many entries is emptied."""

_by_identity: dict[tuple[int, ...], tuple[int, object]] = {}
_by_value: dict[str, int] = {}
_answers: dict[Hashable, object] = {}
_numbers = count()


def _number_for(parts: tuple[object, ...]) -> int:
    """Return a number that is the same for all equal parts, and different for any others.

    Parts that have been met before are known by their identity, which is quick.
    """
    key = tuple(map(id, parts))
    if known := _by_identity.get(key):
        return known[0]
    if len(_by_identity) > MOST_KEPT:
        _by_identity.clear()
        _by_value.clear()
    number = _by_value.setdefault(repr(parts), next(_numbers))
    # While the parts are kept, nothing else can take their identities.
    _by_identity[key] = number, parts
    return number


def likeness_of(
    sheet: type[Sheet], left_out: str, with_conditions: bool = True
) -> Callable[[Combatant], int]:
    """Make a function that gives one number to all who have the same conditions and sheet.

    Names and health are passed over, and so are the fields that `left_out` names, with spaces
    between them. If `with_conditions` is false, conditions are passed over too.
    """
    ignored = {*Sheet.model_fields, *left_out.split()} - {"player"}
    get_parts = itemgetter(*(name for name in sheet.model_fields if name not in ignored))
    game = next(_numbers)  # It keeps one game's sheets apart from another's.
    last: dict[str, tuple[Sheet, object, int]] = {}  # By tag, since most sheets last for rounds.

    def likeness(one: Combatant) -> int:
        if known := last.get(one.tag):
            last_sheet, last_conditions, number = known
            if last_sheet is one.sheet and last_conditions is one.conditions:
                return number
        conditions = one.conditions if with_conditions else ()
        number = _number_for((game, conditions, *get_parts(one.sheet.__dict__)))
        last[one.tag] = one.sheet, one.conditions, number
        return number

    return likeness


@cached_until_lineup_changes
def _house_rules(fight: Fight) -> int:
    """Return a number that is the same for all fights with equal house rules."""
    return _number_for(tuple(fight.settings.__dict__.values()))


def cached(key: Hashable, fight: Fight, work_out: Callable[[*Given], T], *given: *Given) -> T:
    """Return `work_out(*given)`, calling it only once for each key and set of house rules."""
    key = key, work_out, _house_rules(fight)
    answer = _answers.get(key)
    if answer is None:
        if len(_answers) > MOST_KEPT:
            _answers.clear()
        answer = _answers[key] = work_out(*given)
    return answer  # type: ignore[return-value]


def cached_by_identity(work_out: Callable[[K, *Given], T]) -> Callable[[K, *Given], T]:
    """Keep a function's answers, for a first argument that never changes but cannot be hashed."""
    answers: dict[tuple[object, ...], tuple[K, T]] = {}

    @wraps(work_out)
    def ask(thing: K, *others: *Given) -> T:
        key = (id(thing), *others)
        if key not in answers:
            if len(answers) > MOST_KEPT:
                answers.clear()
            # While the thing is kept, nothing else can take its identity.
            answers[key] = thing, work_out(thing, *others)
        return answers[key][1]

    return ask
