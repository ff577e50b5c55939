"""Terrisi, as the engine sees it."""

from collections.abc import Mapping

from affray_rules.engine.columns import DEALT, TAKEN
from affray_rules.engine.draft import Draft
from affray_rules.engine.events import defined_in
from affray_rules.engine.fight import Fight
from affray_rules.engine.harm import become
from affray_rules.engine.model import Raw
from affray_rules.engine.orders import DeclaringGame
from affray_rules.games.shared.belongings import BELONGINGS
from affray_rules.games.shared.columns import EXPERIENCE, HITS, MAGIC, MISSES, NERVE, STOPPED
from affray_rules.games.shared.gear import WEAR_AND_WIELD
from affray_rules.text import Line, line

from . import commands, damage, events, fear, magic, morale, outcomes, rounds
from .fighter import Fighter, shown
from .headway import headway
from .moves import DODGE
from .panes import TerrisiPanes
from .preview import chance_shown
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
from .tactics import TACTICS, suggest


class Terrisi(DeclaringGame[Fighter]):
    sheet = TerrisiSheet
    combatant = Fighter
    settings = HouseRules
    panes = TerrisiPanes()
    gear = (Rune, Weapon, Armor, Spell, Item)
    events = defined_in(events, outcomes)
    summary_columns = (DEALT, TAKEN, STOPPED, HITS, MISSES, NERVE, MAGIC, EXPERIENCE)
    commands = (*commands.COMMANDS, *WEAR_AND_WIELD, *BELONGINGS)
    modifiers = MODIFIERS
    improvised: Mapping[str, object] = {"weapons": [{"name": "Weapon", "damage": 6}]}
    tactics = TACTICS
    passing_verbs = frozenset({"withdraw", "close", "aid"})
    fallback = DODGE
    aids_the_dying = True

    can_act = staticmethod(rounds.can_act)
    is_due = staticmethod(rounds.is_due)
    suggest = staticmethod(suggest)
    forbids = staticmethod(rounds.forbids)
    pending = staticmethod(rounds.pending)
    play = staticmethod(rounds.play)
    open_round = staticmethod(fear.free_the_frozen)
    close_round = staticmethod(rounds.close_round)
    headway = staticmethod(headway)

    def armor_left(self, one: Fighter) -> int:
        return sum(piece.hp_left for piece in one.sheet.armor)

    def hurt(self, draft: Draft[Fighter], one: Fighter, amount: int) -> None:
        damage.lose_wounds(draft, one, amount, None)

    def hurt_odds(self, fight: Fight[Fighter], one: Fighter, amount: int, armor: bool) -> Line:
        loss = damage.wounds_from(amount, damage.Blow(one).edge) if armor else amount
        if loss not in morale.losses_calling_for_morale(one):
            return ()
        return line(f"{one.name} rolls morale: ", chance_shown(morale.morale_roll(fight, one)))

    def hit(self, draft: Draft[Fighter], one: Fighter, amount: int) -> None:
        damage.land(draft, damage.Blow(one, source="damage"), amount)

    def heal(self, draft: Draft[Fighter], one: Fighter, amount: int) -> None:
        damage.heal_wounds(draft, one, amount)

    def after_edit(self, draft: Draft[Fighter], one: Fighter, before: Fighter) -> None:
        for name in (
            *ATTRIBUTES,
            *(a for a in one.sheet.attributes if a in before.sheet.attributes),
        ):
            if before.own(name) and not one.own(name):
                become(draft, one, "dead", f"{shown(name)} has reached 0")
        if one.health <= 0 and one.health < before.health:
            become(draft, one, "dead")
        elif one.status == "unconscious" and before.health <= 0 < one.health:
            become(draft, one, "fighting")

    def rest(self, draft: Draft[Fighter], one: Fighter, turns: int) -> None:
        magic.rest(draft, one)

    def sleep(self, draft: Draft[Fighter], one: Fighter) -> None:
        magic.sleep(draft, one)

    def lasting_stats(self, one: Fighter) -> dict[str, int]:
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
