"""The names that one game file gives things, and the kinds of field that have to use them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import AfterValidator, ValidationInfo

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import items_in
from affray_rules.words import folded, plain_key

from .formula import fill_in, names_in

UNTYPED = "untyped"


class Vocabulary(NamedTuple):
    stats: list[str]
    numbers: list[str]  # The stats that are plain numbers, and so can be lowered.
    abilities: list[str]
    types: list[str]
    conditions: list[str]

    @staticmethod
    def of(raw: Raw) -> "Vocabulary":
        """Read loosely, so that one fault in a file does not hide the others."""

        def table(value: object) -> Raw:
            return {plain_key(k): v for k, v in value.items()} if isinstance(value, dict) else {}

        def words(value: object) -> list[str]:
            items = value if isinstance(value, list) else items_in(str(value or ""))
            return [folded(str(item)) for item in items]

        stats = table(raw.get("stats"))
        defaults = {name: table(value).get("default", value) for name, value in stats.items()}
        dice = {
            name
            for name, value in defaults.items()
            if isinstance(value, str) and "d" in value.lower()
        }
        conditions = raw.get("condition")
        return Vocabulary(
            [name for name in dict.fromkeys(("hp", "health", *stats)) if name != "initiative"],
            [name for name in stats if name not in {*dice, "hp", "initiative"}],
            words(table(raw.get("save")).get("abilities")),
            words(raw.get("damage_types")),
            [folded(name) for name in conditions] if isinstance(conditions, dict) else [],
        )


def _validator(check: Callable[[str, Vocabulary], str]) -> AfterValidator:
    def validate(text: str, info: ValidationInfo) -> str:
        assert isinstance(info.context, Vocabulary)
        try:
            return check(text, info.context)
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None

    return AfterValidator(validate)


def formula(*more: str) -> AfterValidator:
    """It may name the stats and `more`, where `target.` and `save.` stand for whole families."""

    def check(text: str, words: Vocabulary) -> str:
        families = {"target.": words.stats, "save.": words.abilities}
        known = [*words.stats, *(w + name for w in more for name in families.get(w, [""]))]
        if unknown := [name for name in names_in(text) if name not in known]:
            said = (f"{quoted(name)} is no stat. {hint(name, known)}" for name in unknown)
            raise Refusal(" ".join(said))
        fill_in(text, lambda name: 7)
        return text.casefold()

    return _validator(check)


def one_of(what: str, choices: Callable[[Vocabulary], Sequence[str]]) -> AfterValidator:
    def check(text: str, words: Vocabulary) -> str:
        for choice in choices(words):
            if plain_key(choice) == plain_key(text):
                return choice
        raise Refusal(f"{quoted(text)} is no {what}. {hint(text, choices(words))}")

    return _validator(check)


def check_damage_types(damage: str, types: Sequence[str]) -> str:
    """Refuse a label that is no type of damage. In a game with no types, any label will do."""
    dice = parse_dice(damage)
    if dice.need is not None:
        raise Refusal("is not rolled against a number: leave out the vs.")
    for part in dice.parts:
        if types and part.label and folded(part.label) not in (*types, UNTYPED):
            raise Refusal(f"{quoted(part.label)} is no type of damage. {hint(part.label, types)}")
    return damage


TYPED_DAMAGE = _validator(lambda text, words: check_damage_types(text, words.types))
