"""An attack, the counter that it may spend, and the check that a game can play it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, ClassVar

from pydantic import Field

from affray_rules.engine.model import (
    Amount,
    Bonus,
    Count,
    LibraryEntry,
    Name,
    Positive,
    Text,
)
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.text import listed
from affray_rules.words import folded

from .formula import names_in
from .game_file import GameFile, Refill
from .vocabulary import check_damage_types


class Attack(LibraryEntry):
    """A weapon, a claw or a breath: it is rolled to hit, or else its targets save against it."""

    SHELF = "attack"
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Attack": "name bonus damage",
        "With a save instead…": "save dc half targets",
        "More…": "",
    }
    SYNONYMS: ClassVar[Mapping[str, str]] = {"to_hit": "bonus", "dmg": "damage", "notes": "note"}

    bonus: Bonus = Field(default=0, description="To hit")
    damage: Amount | None = Field(default=None, description="Such as 1d8+2, with any type after it")
    save: Name | None = Field(
        default=None, description="Its targets save with this ability, or just: save"
    )
    dc: Count = Field(default=10, title="DC", description="What the save has to reach")
    half: bool = Field(default=False, description="A pass takes half the damage")
    targets: Positive = Field(default=1, description="How many it catches, unless you say whom")
    condition: Name | None = Field(default=None, description="Given by a hit, or a failed save")
    magic: bool = Field(default=False, description="It counts as magical")
    spends: Name | None = Field(
        default=None, description="A counter, if not the one of its own name"
    )
    cost: Positive = Field(default=1, description="How many uses of that counter it takes")
    note: Text = Field(default="", description="Shown in the log when it lands")

    def summary(self) -> str:
        parts = []
        if self.save == "save":
            parts.append("save")
        elif self.save:
            parts.append(f"DC {self.dc} {self.save.upper()}")
        elif self.bonus:
            parts.append(f"{self.bonus:+}")
        effects = []
        if self.damage:
            effects.append(str(self.damage))
        if self.half:
            effects.append("half on a pass")
        if self.condition:
            effects.append(self.condition)
        if effects:
            parts.append(", ".join(effects))
        return " ".join(parts)


class Counter(LibraryEntry):
    """Something on a sheet that is used up and refills, such as spell slots or arrows."""

    SHELF = "counter"
    SPENT: ClassVar[Mapping[str, str]] = {"uses": "spent"}
    LASTING = frozenset({"uses"})
    PERSONAL = frozenset({"uses", "spent"})
    GROUPS: ClassVar[Mapping[str, str]] = {"Counter": "name uses refill", "More…": ""}

    uses: Positive = Field(default=1, description="How many there are when it is full")
    spent: Count = Field(default=0, description="How many are gone")
    refill: Refill = Field(default="sleep", description="When it is full again")
    recharge: Annotated[int, Field(ge=0, le=6)] = Field(
        default=0, description="It also refills on a d6 of this or more, as their turn begins"
    )
    off_turn: bool = Field(default=False, description="It is spent on the turns of others")
    resists: bool = Field(default=False, description="A use can turn a failed save into a pass")

    @property
    def left(self) -> int:
        return max(0, self.uses - self.spent)

    def summary(self) -> str:
        if self.recharge:
            return f"recharge {self.recharge}-6" if self.recharge < 6 else "recharge 6"
        return f"{self.uses}, refill: {self.refill}"


def _save_names(rules: GameFile) -> tuple[str, ...]:
    """Return what an attack's `save` can be: an ability, or "save" in a game that has none."""
    if rules.abilities:
        return rules.abilities
    return ("save",) if rules.save else ()


def save_meant_by(word: str, rules: GameFile) -> str:
    """Return the save that a word begins with, as "dex" for "Dexterity", or an empty string."""
    saves = [name for name in _save_names(rules) if folded(word).startswith(name)]
    return max(saves, key=len, default="")


def _condition_meant_by(word: str, rules: GameFile) -> str:
    """Return the game's condition that a word seems to be a slip for, or an empty string."""
    participle = f"{re.escape(word)}.?(?:e?d|ing)"  # As "stunned" is of "stun".
    for name in rules.condition:
        if re.fullmatch(participle, name):
            return name
    close = get_close_matches(word, rules.condition, n=1, cutoff=0.85)
    return close[0] if close else ""


def faults_of_attack(
    attack: Attack, rules: GameFile, counters: Iterable[Counter] | None
) -> Iterator[str]:
    """Yield a fault for each part of an attack that this game would pass over in silence.

    `counters` are those of whoever has the attack, or None if they are not known.
    """
    try:
        check_damage_types(str(attack.damage or 0), rules.damage_types)
    except Refusal as refusal:
        yield str(refusal)
    if attack.bonus and "bonus" not in names_in(rules.attack.roll, rules.attack.need):
        yield "has a bonus, which this game's attack roll does not use."
    if attack.spends and counters is not None:
        known = [counter.name for counter in counters] + list(rules.counter)
        if folded(attack.spends) not in map(folded, known):
            near = hint(attack.spends, known)
            yield f"spends {quoted(attack.spends)}, which is no counter. {near}"
    if attack.condition:
        given = folded(attack.condition)
        # A name that is like none of the game's conditions is a reminder of the GM's own.
        if given not in rules.condition and (meant := _condition_meant_by(given, rules)):
            yield f"gives {quoted(given)}, which has no rules. Did you mean {quoted(meant)}?"
    if attack.save and not save_meant_by(attack.save, rules):
        saves = _save_names(rules)
        choices = f"It should be {listed(saves, 'or')}." if saves else "This game has no saves."
        yield f"{quoted(attack.save)} is no save. {choices}"
