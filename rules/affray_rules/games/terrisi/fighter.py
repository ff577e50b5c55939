"""A Terrisi fighter in a fight, and the dice that their attributes give."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from affray_rules.dice.counting import Counting
from affray_rules.dice.pool import Pool, Roll
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Cast, Combatant, Fight
from affray_rules.text import working

from .sheet import HouseRules, TerrisiSheet

SURPRISED = "surprised"


class Song(NamedTuple):
    cast: Cast
    level: int
    die: int
    round: int


@dataclass(slots=True)
class Fighter(Combatant):
    sheet: TerrisiSheet
    carried: tuple[str, int] = ("", 0)  # From last round's won block or dodge.
    earned: tuple[str, int] = ("", 0)  # The same, for next round.
    momentum: int = 0
    heavy_round: int = -9
    held_by: tuple[str, ...] = ()
    dodged: tuple[str, ...] = ()  # Whom they have rolled a dodge against, this round.
    out_of_reach: bool = False
    braved: int = 0  # The highest fear that they have passed.
    fear_round: int = 0
    morale_rolls: int = 0
    song: Song | None = None

    def begin_round(self) -> None:
        Combatant.begin_round(self)
        self.carried, self.earned, self.dodged = self.earned, ("", 0), ()

    @property
    def helpless(self) -> bool:
        return self.status != "fighting" or bool(self.conditions and self.has(SURPRISED))

    @property
    def out_cold(self) -> bool:
        return self.status in ("dead", "dying", "unconscious")

    def own(self, attribute: str) -> int:
        """After drain, before conditions."""
        if attribute == "str":
            return max(0, self.sheet.strength - self.sheet.drain)
        return self.sheet.base(attribute)

    def score(self, attribute: str) -> int:
        own = self.own(attribute)
        return max(0, own + self.modifier(attribute)) if self.conditions else own

    def dice(
        self,
        attribute: str,
        label: str,
        counting: Counting,
        target: int,
        *extra: tuple[str, int],
        need: int | None = None,
    ) -> Roll:
        own = self.own(attribute)
        return _roll(
            attribute, own, label, counting, target, need, *extra, *self.modifiers(attribute)
        )


@lru_cache(maxsize=4096)
def _roll(
    attribute: str,
    own: int,
    label: str,
    counting: Counting,
    target: int,
    need: int | None,
    *extra: tuple[str, int],
) -> Roll:
    why = working((shown(attribute), own), *extra)
    return Roll(label, Pool(max(0, sum(why.values())), 6, counting, target), why, need)


def shown(attribute: str) -> str:
    return attribute.upper() if len(attribute) <= 3 else attribute


TerrisiFight = Fight[Fighter, HouseRules]
TerrisiDraft = Draft[Fighter, HouseRules]
