"""What the panes say about a creature."""

from affray_rules.engine.fight import Condition, Fight, Names
from affray_rules.engine.game import Panes, Preview, Row
from affray_rules.games.purse import purse_shown
from affray_rules.text import Line, counted, dim, good, joined, line, stat, strong, warn

from .sheet import Creature


def _temporary(one: Creature) -> Line:
    return line(good(f"+{one.sheet.temp_hp} temp HP" if one.sheet.temp_hp else ""))


def _ending(fight: Fight[Creature], condition: Condition) -> str:
    if condition.edge:
        in_round = f" in round {condition.last_round}" if condition.last_round else ""
        return f"to {fight.names(condition.of)}'s {condition.edge}{in_round}"
    return counted(condition.last_round - fight.round + 1, "round") if condition.last_round else ""


class FreePanes(Panes[Creature]):
    def order(self, fight: Fight[Creature], one: Creature, names: Names) -> Line:
        return () if one.gone else line(dim(f"AC {one.ac}"))

    def sheet(self, fight: Fight[Creature], one: Creature) -> list[list[Line]]:
        sheet = one.sheet
        initiative = line(dim("Initiative "), str(sheet.initiative))
        hp, ac = stat("HP", one.health, sheet.hp), stat("AC", one.ac, sheet.ac)
        return [[hp, ac, initiative, _temporary(one)], purse_shown(sheet)]

    def armor(self, fight: Fight[Creature], one: Creature) -> list[Row]:
        return [(stat("AC", one.ac, one.sheet.ac), _temporary(one))]

    def nerve(self, fight: Fight[Creature], one: Creature) -> Line:
        conditions = (line(warn(c.name), dim(f" {_ending(fight, c)}")) for c in one.conditions)
        return joined([*conditions, warn("fled" if one.status == "fled" else "")])

    def preview(self, fight: Fight[Creature]) -> Preview:
        return Preview(line("End ", strong(fight.names(fight.turn.who)), "'s turn"))
