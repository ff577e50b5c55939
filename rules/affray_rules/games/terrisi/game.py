"""Terrisi, as the engine sees it."""

from collections.abc import Mapping
from typing import Any

from affray_rules.engine.events import defined_in
from affray_rules.engine.fight import Fight, Order, Turn
from affray_rules.engine.harm import become
from affray_rules.engine.model import Raw
from affray_rules.engine.orders import DeclaringGame
from affray_rules.engine.table import Table
from affray_rules.games.gear import WEAR_AND_WIELD
from affray_rules.text import Line, line

from . import commands, damage, events, fear, magic, morale, rounds, tactics
from .fighter import Fighter, shown
from .moves import DODGE
from .outlook import chance_shown
from .panes import TerrisiPanes
from .sheet import (
    ATTRIBUTES,
    MODIFIERS,
    Armor,
    HouseRules,
    Item,
    Rune,
    Spell,
    TerrisiSheet,
    Weapon,
)


class Terrisi(DeclaringGame[Fighter]):
    sheet = TerrisiSheet
    combatant = Fighter
    settings = HouseRules
    panes = TerrisiPanes()
    gear = (Rune, Weapon, Armor, Spell, Item)
    events = defined_in(events)
    commands = (*commands.COMMANDS, *WEAR_AND_WIELD)
    modifiers = MODIFIERS
    improvised: Mapping[str, Any] = {"weapons": [{"name": "Weapon", "damage": 6}]}
    tactics = tactics.TACTICS
    passing_verbs = frozenset({"withdraw", "close", "aid"})
    fallback = DODGE

    def can_act(self, one: Fighter) -> bool:
        return rounds.can_act(one)

    def suggest(self, fight: Fight[Fighter], one: Fighter, foe: Fighter) -> Order:
        return tactics.suggest(one, foe)

    def forbids(self, fight: Fight[Fighter], one: Fighter, order: Order, in_round: int) -> str:
        return rounds.forbids(fight, one, order, in_round)

    def pending(self, fight: Fight[Fighter]) -> list[Turn]:
        return rounds.pending(fight)

    def play(self, table: Table[Fighter], turn: Turn) -> None:
        rounds.play(table, turn)

    def open_round(self, table: Table[Fighter]) -> None:
        fear.free_the_frozen(table)

    def close_round(self, table: Table[Fighter]) -> None:
        rounds.close_round(table)

    def makes_headway(self, fight: Fight[Fighter], one: Fighter) -> bool:
        return tactics.makes_headway(fight, one)

    def hurt(self, table: Table[Fighter], one: Fighter, amount: int) -> None:
        damage.lose_wounds(table, one, amount, None)

    def hurt_odds(self, fight: Fight[Fighter], one: Fighter, amount: int, armor: bool) -> Line:
        loss = damage.wounds_from(amount, damage.Blow(one).edge) if armor else amount
        if not morale.loss_calls_for_morale(one, loss):
            return ()
        return line(f"{one.name} rolls morale: ", chance_shown(morale.morale_roll(fight, one)))

    def hit(self, table: Table[Fighter], one: Fighter, amount: int) -> None:
        damage.land(table, damage.Blow(one, source="damage"), amount)

    def heal(self, table: Table[Fighter], one: Fighter, amount: int) -> None:
        damage.heal_wounds(table, one, amount)

    def after_edit(self, table: Table[Fighter], one: Fighter, before: Fighter) -> None:
        for name in (
            *ATTRIBUTES,
            *(a for a in one.sheet.attributes if a in before.sheet.attributes),
        ):
            if before.own(name) and not one.own(name):
                become(table, one, "dead", f"{shown(name)} has reached 0")
        if one.health <= 0 and one.health < before.health:
            become(table, one, "dead")
        elif one.status == "unconscious" and before.health <= 0 < one.health:
            become(table, one, "fighting")

    def rest(self, table: Table[Fighter], one: Fighter, turns: int) -> None:
        magic.rest(table, one)

    def sleep(self, table: Table[Fighter], one: Fighter) -> None:
        magic.sleep(table, one)

    def keepsakes(self, one: Fighter) -> dict[str, int]:
        levels = {f"{spell.name} level": spell.level for spell in one.sheet.spells}
        return levels | {"experience": sum(one.sheet.points.values())}

    def facts(self, fight: Fight[Fighter], one: Fighter) -> Raw:
        sheet = one.sheet
        stats = {name: one.score(name) for name in (*sheet.attributes, *ATTRIBUTES)}
        return {
            "stats": stats | {"target": sheet.target, "attacks": sheet.attacks},
            "armor": [{"name": piece.name, "hp": piece.hp_left} for piece in sheet.armor],
            "skills": sheet.skills,
        }


GAME = Terrisi()
