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
    """A combatant in a game from a file."""

    sheet: FileSheet
    # By the title of each check, their passes and failures since their status last changed.
    tallies: dict[str, tuple[int, int]] = field(default_factory=dict)
    has_upkeep: bool = False  # Their turn has begun, and what happens then is still to be rolled.
    resisting: bool = False  # The GM has said that their next failed save passes.

    def become(self, status: Status, in_round: int) -> None:
        Combatant.become(self, status, in_round)
        self.tallies = {}

    @property
    def rules(self) -> GameFile:
        return self.sheet.RULES

    def stat(self, name: str) -> Value:
        """Return a stat as it now stands, after what play has taken off and conditions add."""
        if name == "hp":
            return self.sheet.health_max
        if name == "health":
            return self.health
        value: Value = getattr(self.sheet, name)
        if isinstance(value, str):
            return value
        if loss_field := self.sheet.SPENT.get(name):
            value = max(0, value - getattr(self.sheet, loss_field))
        return value + self.modifier(name)

    def work_out(self, formula: str, target: "Creature | None" = None, **given: Value) -> Sum:
        """Return the dice and numbers that a formula comes to for them.

        A name is one of their stats, unless it is among those `given`, or is such as `target.ac` or
        `save.con`.
        """

        def value_of(name: str) -> Value:
            family, _, member = name.partition(".")
            if member and family == "save":
                return self.save_bonus(member)
            if member and target:
                return target.stat(member)
            return given[name] if name in given else self.stat(name)

        return fill_in(formula, value_of)

    def save_bonus(self, ability: str) -> Value:
        """Return their bonus to a save: the one on their sheet, or else the one for their score."""
        assert self.rules.save
        if ability in self.sheet.saves:
            return self.sheet.saves[ability]
        bonus = self.work_out(self.rules.save.bonus, score=self.stat(ability))
        return str(bonus) if bonus.terms else bonus.bonus

    def condition_rules(self) -> Iterator[tuple[str, ConditionRule]]:
        """Yield the name and the rule of each of their conditions that the game has a rule for."""
        for condition in self.conditions:
            if rule := self.rules.condition.get(folded(condition.name)):
                yield condition.name, rule

    @property
    def why_turn_is_lost(self) -> str:
        """The status or the condition that costs them their turn, or an empty string."""
        if self.status != "fighting":
            return self.status
        return next((name for name, rule in self.condition_rules() if rule.loses_turn), "")

    def is_among(self, who: str) -> bool:
        """Say whether a rule that is for "everyone", "players" or "foes" is for them."""
        return who == "everyone" or who == ("players" if self.sheet.player else "foes")


FileFight = Fight[Creature, FileSettings]
FileDraft = Draft[Creature, FileSettings]


def rules_of(fight: FileFight) -> GameFile:
    return fight.settings.RULES
