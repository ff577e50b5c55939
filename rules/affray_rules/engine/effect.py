"""A condition as a spell or a skill describes it, before anyone has it."""

import re
from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field, field_validator

from affray_rules.engine.model import Bonus, Model, Name, Positive, Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.words import plain_key


class TimedCondition(Model):
    STATS: ClassVar[Sequence[str]] = ()
    """What this game's conditions can change."""

    name: Name
    rounds: Positive = 1
    modifiers: dict[str, Bonus] = Field(default={})

    @field_validator("modifiers")
    @classmethod
    def _known(cls, given: dict[str, int]) -> dict[str, int]:
        modifiers = {stat.casefold(): amount for stat, amount in given.items()}
        for stat in modifiers:
            if stat not in cls.STATS:
                raise ValueError(f"cannot change {quoted(stat)}. {hint(stat, cls.STATS)}")
        return modifiers

    @classmethod
    def from_text(cls, text: str) -> Raw:
        """Read `Frozen 2 ws -2`: a name, then any rounds and modifiers, as `condition` does."""
        words, raw = text.replace("−", "-").replace(",", " ").split(), Raw()
        if re.search(r"(?i)\suntil\s+(start|end)\b", text):
            raise Refusal("lasts a number of rounds, as in: Frozen 2 ws -2.")
        modifiers: dict[str, str] = {}
        while len(words) > 1:
            if re.fullmatch("(?i)rounds?", words[-1]) and words[-2].isdigit():
                words.pop()
            if not re.fullmatch("[-+]?[0-9]+", words[-1]):
                break
            number, stat = words.pop(), plain_key(words[-1])
            if len(words) > 1 and (stat in cls.STATS or not number.isdigit()):
                modifiers = {stat: number} | modifiers
                words.pop()
            elif "rounds" in raw or not number.isdigit():
                raise Refusal(f"cannot place {quoted(number)}. Write it as in: Frozen 2 ws -2.")
            else:
                raw["rounds"] = number
        name = " ".join(words) if raw or modifiers else text
        return raw | {"name": name, "modifiers": modifiers}

    def __str__(self) -> str:
        """The words that `from_text` reads back as this."""
        effects = (f"{stat} {amount:+}" for stat, amount in self.modifiers.items())
        return " ".join([self.name, str(self.rounds), *effects])
