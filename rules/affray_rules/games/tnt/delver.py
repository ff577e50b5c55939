"""A delver or a monster in a fight."""

from dataclasses import dataclass

from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Combatant, Fight

from .sheet import DelverSheet, HouseRules


@dataclass(slots=True)
class Delver(Combatant):
    sheet: DelverSheet
    last_blow: bool = False  # Killed on their own number, and still to act.
    last_save: str = ""
    claimed: bool = False  # Someone has had the experience for killing them.

    def begin_round(self) -> None:
        Combatant.begin_round(self)
        self.last_blow = False

    def own(self, attribute: str) -> int:
        """After losses, before conditions."""
        if attribute == "con" and not self.sheet.mr:
            return self.health
        spent = self.sheet.SPENT.get(attribute)
        return int(getattr(self.sheet, attribute) - (getattr(self.sheet, spent) if spent else 0))

    def score(self, attribute: str) -> int:
        return max(0, self.own(attribute) + self.modifier(attribute))

    @property
    def adds(self) -> int:
        if self.sheet.mr:
            return 0
        return sum(map(high_or_low, map(self.score, ("st", "lk", "dex"))))


def high_or_low(score: int) -> int:
    """+1 for each point over 12, and -1 for each under 9."""
    return max(0, score - 12) + min(0, score - 9)


TntFight = Fight[Delver, HouseRules]
TntDraft = Draft[Delver, HouseRules]
