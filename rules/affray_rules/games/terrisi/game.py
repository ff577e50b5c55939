"""Terrisi, as the engine sees it."""

from collections.abc import Mapping

from affray_rules.engine.columns import DEALT, TAKEN
from affray_rules.engine.events import events_defined_in
from affray_rules.engine.fight import DECLARE, Combatant, Fight, Order, Status
from affray_rules.engine.game import Game
from affray_rules.engine.harm import become
from affray_rules.engine.model import Raw
from affray_rules.engine.orders import DeclaringRounds
from affray_rules.engine.orders_again import DeclaringAgain
from affray_rules.engine.parts import Forecasting, Health, Power, Reports, Roster
from affray_rules.games.shared.arms import FISTS
from affray_rules.games.shared.belongings import BELONGINGS
from affray_rules.games.shared.columns import EXPERIENCE, HITS, MAGIC, MISSES, NERVE, STOPPED
from affray_rules.games.shared.gear import WEAR_AND_WIELD
from affray_rules.text import Line, line

from . import commands, damage, events, fear, magic, morale, outcomes, rounds
from .fighter import Fighter, TerrisiDraft, TerrisiFight, attribute_label
from .headway import headway
from .moves import DODGE, GUARDS
from .panes import TerrisiPanes
from .preview import format_chance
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
from .weapons import MELEE


class TerrisiRounds(DeclaringRounds[Fighter, HouseRules]):
    """Who acts when in Terrisi, and what each beat does."""

    passing_verbs = frozenset({"withdraw", "close", "aid"})
    fallback = DODGE

    open_round = staticmethod(fear.free_the_frozen)
    can_act = staticmethod(rounds.can_act)
    suggest = staticmethod(suggest)
    forbids = staticmethod(rounds.forbids)
    pending = staticmethod(rounds.pending)
    is_due = staticmethod(rounds.is_due)
    play = staticmethod(rounds.play)
    close_round = staticmethod(rounds.close_round)
    headway = staticmethod(headway)

    def foreseen(self, fight: TerrisiFight) -> list[Fighter]:
        coming = super().foreseen(fight)
        if fight.turn.phase == DECLARE:
            return coming
        in_sight = [one for one in coming if not one.sheet.hidden]
        return in_sight[:1] if in_sight and rounds.is_sure_to_be_next(fight, in_sight[0]) else []


class TerrisiPlayingAgain(DeclaringAgain[Fighter, HouseRules]):
    """How a past beat of Terrisi is played again."""

    opening_phases = ("songs", "fear", DECLARE)
    # An attack is rolled in another's beat if it strikes back.
    purposes_of_a_round = ("fear", "attack")

    def purpose_of(self, fight: TerrisiFight, who: str, label: str) -> str:
        if label in MELEE:
            return "attack"
        return "defence" if label in GUARDS else super().purpose_of(fight, who, label)

    def command_giving(self, fight: Fight, one: Combatant, order: Order) -> str:
        # `cast` would add a second spell to the one declared.
        replacing = order.replace(verb="recast") if order.casts else order
        return super().command_giving(fight, one, replacing)


class TerrisiHealth(Health[Fighter, HouseRules]):
    """What harm, healing and rest do in Terrisi."""

    def hurt(self, draft: TerrisiDraft, one: Fighter, amount: int) -> None:
        damage.lose_wounds(draft, one, amount, None)

    def hit(self, draft: TerrisiDraft, one: Fighter, amount: int) -> None:
        damage.land_blow(draft, damage.Blow(one, source="damage"), amount)

    def hurt_odds(self, fight: TerrisiFight, one: Fighter, amount: int, armor: bool) -> Line:
        loss = damage.wounds_from(amount, damage.Blow(one).edge) if armor else amount
        if loss not in morale.losses_calling_for_morale(fight, one):
            return ()
        return line(f"{one.name} rolls morale: ", format_chance(morale.morale_roll(fight, one)))

    def heal(self, draft: TerrisiDraft, one: Fighter, amount: int) -> None:
        damage.heal_wounds(draft, one, amount)

    def felled_status(self, fight: TerrisiFight, sheet: TerrisiSheet) -> Status | None:
        if sheet.hurt >= sheet.wounds:
            return "dead"
        return "dying" if sheet.drain and sheet.drain >= sheet.strength else None

    def rest(self, draft: TerrisiDraft, one: Fighter, turns: int) -> None:
        magic.rest(draft, one)

    def sleep(self, draft: TerrisiDraft, one: Fighter, nights: int) -> None:
        magic.sleep(draft, one, nights)


class TerrisiRoster(Roster[Fighter, HouseRules]):
    """What follows in Terrisi when a sheet is changed."""

    def after_edit(self, draft: TerrisiDraft, one: Fighter, before: Fighter) -> None:
        on_both_sheets = [name for name in one.sheet.attributes if name in before.sheet.attributes]
        for name in (*ATTRIBUTES, *on_both_sheets):
            if before.own_score(name) and not one.own_score(name):
                become(draft, one, "dead", f"{attribute_label(name)} has reached 0")
        if one.health <= 0 and one.health < before.health:
            become(draft, one, "dead")
        elif one.status == "unconscious" and before.health <= 0 < one.health:
            become(draft, one, "fighting")

    def after_merging(self, sheet: TerrisiSheet, before: TerrisiSheet) -> TerrisiSheet:
        """Leave them with their fists, if the weapon that they were wielding is gone."""
        return sheet.holding(FISTS) if sheet.wielding and not sheet.in_hand() else sheet


class TerrisiForecasting(Forecasting[Fighter, HouseRules]):
    """What a forecast needs to know about Terrisi."""

    tactics = TACTICS
    aids_the_dying = True

    def powers_left_out(self, one: Fighter) -> list[Power]:
        """Return the spells that neither hurt nor heal. They are all that the unarmed have."""
        sheet = one.sheet
        is_unarmed = not (sheet.weapons or any(spell.damage for spell in sheet.spells))
        idle = (spell for spell in sheet.spells if not (spell.damage or spell.heal))
        return [Power(spell.name, is_unarmed) for spell in idle]

    def prepare(self, draft: TerrisiDraft) -> None:
        """Leave experience out, as the forecast's list of tactics says."""
        draft.fight.settings = draft.fight.settings.replace(experience="nobody")


class TerrisiReports(Reports[Fighter, HouseRules]):
    """The figures that reports give for Terrisi."""

    summary_columns = (DEALT, TAKEN, STOPPED, HITS, MISSES, NERVE, MAGIC, EXPERIENCE)

    def facts(self, fight: TerrisiFight, one: Fighter) -> Raw:
        sheet = one.sheet
        stats = {name: one.score(name) for name in (*sheet.attributes, *ATTRIBUTES)}
        return {
            "stats": stats | {"target": sheet.target, "attacks": sheet.attacks},
            "armor": [{"name": piece.name, "hp": piece.hp_left} for piece in sheet.armor],
            "skills": sheet.skills,
        }

    def armor_left(self, one: Fighter) -> int:
        return sum(piece.hp_left for piece in one.sheet.armor)


class Terrisi(Game[Fighter, HouseRules]):
    """The rulebook of Terrisi: its kinds of thing, and the parts that play it."""

    sheet = TerrisiSheet
    combatant = Fighter
    settings = HouseRules

    rounds = TerrisiRounds()
    health = TerrisiHealth()
    roster = TerrisiRoster()
    forecasting = TerrisiForecasting()
    reports = TerrisiReports()
    panes = TerrisiPanes()
    playing_again = TerrisiPlayingAgain()

    gear = (Rune, Weapon, Armor, Spell, Item)
    events = events_defined_in(events, outcomes)
    commands = (*commands.COMMANDS, *WEAR_AND_WIELD, *BELONGINGS)
    modifiers = MODIFIERS
    improvised: Mapping[str, object] = {"weapons": [{"name": "Weapon", "damage": 6}]}


GAME = Terrisi()
