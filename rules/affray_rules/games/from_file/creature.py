"""A combatant in a game from a file, and what the names in a formula come to for them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from affray_rules.dice.terms import Sum
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Combatant, Fight, Status
from affray_rules.words import folded

from .schema.formula import Value, fill_in
from .schema.game_file import ConditionRule, GameFile
from .schema.sheet import FileSettings, FileSheet


@dataclass(slots=True)
class Creature(Combatant):
    sheet: FileSheet
    tallies: dict[str, tuple[int, int]] = field(default_factory=dict)  # Passes and failures.
    has_upkeep: bool = False  # Their turn has begun, and what happens then is still to be rolled.
    resisting: bool = False  # The GM has said that their next failed save passes.

    def become(self, status: Status, in_round: int) -> None:
        Combatant.become(self, status, in_round)
        self.tallies = {}

    @property
    def rules(self) -> GameFile:
        return self.sheet.RULES

    def stat(self, name: str) -> Value:
        """As it now stands, with losses and conditions."""
        if name in ("hp", "health"):
            return self.health if name == "health" else self.sheet.health_max
        value: Value = getattr(self.sheet, name)
        if isinstance(value, str):
            return value
        if lost := self.sheet.SPENT.get(name):
            value = max(0, value - getattr(self.sheet, lost))
        return value + self.modifier(name)

    def work_out(self, formula: str, target: "Creature | None" = None, **given: Value) -> Sum:
        def value_of(name: str) -> Value:
            family, _, member = name.partition(".")
            if member and family == "save":
                return self.save_bonus(member)
            if member and target:
                return target.stat(member)
            return given[name] if name in given else self.stat(name)

        return fill_in(formula, value_of)

    def save_bonus(self, ability: str) -> Value:
        assert self.rules.save
        if ability in self.sheet.saves:
            return self.sheet.saves[ability]
        bonus = self.work_out(self.rules.save.bonus, score=self.stat(ability))
        return str(bonus) if bonus.terms else bonus.bonus

    def condition_rules(self) -> Iterator[tuple[str, ConditionRule]]:
        """Their conditions that the game has rules for."""
        for condition in self.conditions:
            if rule := self.rules.condition.get(folded(condition.name)):
                yield condition.name, rule

    @property
    def why_turn_is_lost(self) -> str:
        """The status or the condition that costs them their turn, if any."""
        if self.status != "fighting":
            return self.status
        return next((name for name, rule in self.condition_rules() if rule.loses_turn), "")

    def is_among(self, who: str) -> bool:
        return who == "everyone" or who == ("players" if self.sheet.player else "foes")


FileFight = Fight[Creature, FileSettings]
FileDraft = Draft[Creature, FileSettings]


def rules_of(fight: FileFight) -> GameFile:
    return fight.settings.RULES
