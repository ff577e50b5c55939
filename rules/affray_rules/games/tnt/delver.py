"""A delver or a monster in a fight."""

from dataclasses import dataclass

from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Combatant, Fight

from .sheet import DelverSheet, HouseRules


@dataclass(slots=True)
class Delver(Combatant):
    """A delver's or a monster's sheet, and what is true of them in this fight only."""

    sheet: DelverSheet
    last_blow: bool = False  # Killed on their own number, and still to act.
    last_save: str = ""  # How their last saving roll went, in words.
    claimed: bool = False  # Someone has had the experience for killing them.

    def begin_round(self) -> None:
        Combatant.begin_round(self)
        self.last_blow = False

    def own_score(self, attribute: str) -> int:
        """Return an attribute's score after losses, but before conditions."""
        if attribute == "con" and not self.sheet.mr:
            return self.health
        score: int = getattr(self.sheet, attribute)
        if field_for_losses := self.sheet.SPENT.get(attribute):
            score -= getattr(self.sheet, field_for_losses)
        return score

    def score(self, attribute: str) -> int:
        """Return an attribute's score as it stands, after losses and conditions."""
        return max(0, self.own_score(attribute) + self.modifier(attribute))

    @property
    def adds(self) -> int:
        """Their combat adds, which come from ST, LK and DEX. A monster has none."""
        if self.sheet.mr:
            return 0
        return adds_for(self.score("st")) + adds_for(self.score("lk")) + adds_for(self.score("dex"))


def adds_for(score: int) -> int:
    """Return the adds that a score gives: +1 for each point over 12, and -1 for each under 9."""
    return max(0, score - 12) + min(0, score - 9)


TntFight = Fight[Delver, HouseRules]
TntDraft = Draft[Delver, HouseRules]
