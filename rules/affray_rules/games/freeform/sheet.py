"""A freeform sheet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar, Self

from pydantic import Field

from affray_rules.engine.fight import Combatant
from affray_rules.engine.model import PURSE, Amount, Count, IsBonus, Positive, Sheet, Signed


class FreeSheet(Sheet):
    GROUPS: ClassVar[Mapping[str, str]] = {
        "Who": "name initiative",
        "Health and armor": "hp ac temp_hp hurt",
        "At the table": "player hidden side notes",
        **PURSE,
    }
    SYNONYMS: ClassVar[Mapping[str, str]] = {
        "init": "initiative",
        "hit_points": "hp",
        "armor_class": "ac",
        "temp": "temp_hp",
        "note": "notes",
    }

    hp: Positive = Field(default=10, title="Hit points", description="Their full health")
    ac: Signed = Field(default=10, title="Armor class", description="Shown, not rolled")
    initiative: Annotated[Amount, IsBonus("1d20")] = Field(
        default="1d20", description="Dice, +2 for a d20 plus 2, or a fixed number"
    )
    temp_hp: Count = Field(default=0, title="Temporary HP", description="Lost before the rest")

    @property
    def health_field(self) -> str:
        return "hp"

    def fresh(self) -> Self:
        return super().fresh().replace(temp_hp=0)

    def summary(self) -> str:
        return f"{self.hp} HP, AC {self.ac}, initiative {self.initiative}"


@dataclass
class Creature(Combatant):
    sheet: FreeSheet

    @property
    def ac(self) -> int:
        return self.sheet.ac + self.modifier("ac")
