"""The parts that play a game from a file. Each finds the file's rules on the sheets in play."""

from dataclasses import replace

from affray_rules.commands.overrule import rewrite
from affray_rules.engine.census import census
from affray_rules.engine.columns import DEALT, TAKEN
from affray_rules.engine.conditions import has_acted
from affray_rules.engine.events.action import Struck
from affray_rules.engine.events.time import InitiativeSet
from affray_rules.engine.fight import Condition, Status
from affray_rules.engine.model import Raw, Sheet, named
from affray_rules.engine.parts import Health, Reports, Roster, Rounds
from affray_rules.engine.turns import get_under_way
from affray_rules.games.shared.columns import EXPERIENCE, HITS, MISSES, NERVE, STOPPED
from affray_rules.text import Line, joined, percent
from affray_rules.words import plain_key

from . import (
    advancing,
    checks,
    conditions,
    damage,
    experience,
    health,
    initiative,
    levels,
    resting,
    rounds,
    tactics,
)
from .abilities.triggers import answer_happenings, let_the_doomed_die
from .counters import refill
from .creature import Creature, FileDraft, FileFight
from .schema.counter import Counter
from .schema.experience import XP
from .schema.game_file import GameFile
from .schema.game_models import BUILT_IN_STATS
from .schema.settings import FileSettings
from .schema.sheet import FileSheet, short_name


class FileRounds(Rounds[Creature, FileSettings]):
    """Who acts when in a game from a file, and what each beat does."""

    announces_turns = True

    turn_order = staticmethod(initiative.in_order)
    pending = staticmethod(rounds.beats)
    is_due = staticmethod(rounds.is_due)
    play = staticmethod(rounds.play)
    turn_began = staticmethod(rounds.open_turn)
    may_rise = staticmethod(tactics.those_who_may_rise)

    def takes_turns(self, one: Creature) -> bool:
        return not one.gone

    def open_round(self, draft: FileDraft) -> None:
        if draft.fight.winner is None or draft.fight.settings.initiative_rolled == "once":
            initiative.assign_numbers(draft, list(draft.fight))
        for one in draft.fight:
            refill(draft, one, "round")
        get_under_way(draft)

    def after_change(self, draft: FileDraft) -> None:
        answer_happenings(draft)
        if draft.fight.ended:
            let_the_doomed_die(draft)
            experience.total_up(draft)
        checks.face_losses(draft)
        conditions.end_loose_conditions(draft)

    def surprise_of(self, fight: FileFight, one: Creature) -> Condition:
        """Let it end with their turn, from which on they can react."""
        for_the_round = super().surprise_of(fight, one)
        if has_acted(fight, one):
            return for_the_round
        return for_the_round.replace(last_round=0, edge="end", of=one.tag)

    def foreseen(self, fight: FileFight) -> list[Creature]:
        """Return those still to act, and then the next round's order if that is already known."""
        coming = super().foreseen(fight)
        is_settled = all(one.initiative is not None for one in fight if one.late)
        if fight.settings.initiative_rolled == "once" and is_settled:
            next_round = initiative.in_order(replace(fight, delays=()))
            coming += [one for one in next_round if not one.gone]
        return coming

    def aimed_at(self, fight: FileFight, one: Creature) -> str:
        return next((foe.tag for foe in census(fight).foes_of(one)), "")

    def stalemate(self, fight: FileFight) -> str:
        """Find a stalemate if nobody has a condition, and no attack can do any harm.

        Someone with no attacks on their sheet has ways that only the GM knows of.
        """
        stuck = all(
            one.sheet.attacks and not (one.conditions or tactics.may_harm(fight, one))
            for one in fight
            if one.standing
        )
        return "with these attacks, nobody can be hurt" if stuck else ""


class FileHealth(Health[Creature, FileSettings]):
    """What harm, healing and rest do in a game from a file."""

    give_conditions = staticmethod(conditions.give_by_the_gm)
    sleep = staticmethod(resting.sleep)

    def hurt(self, draft: FileDraft, one: Creature, amount: int) -> None:
        # Log the damage itself where the hit points that they lose will differ from it.
        if amount > max(0, one.health) or (amount and one.sheet.temp_hp):
            draft.emit(Struck(who=one.tag, working={"damage": amount}, wounds=amount))
        damage.take_damage(draft, one, amount, damage.DamageSource())
        answer_happenings(draft)

    def hurt_odds(self, fight: FileFight, one: Creature, amount: int, armor: bool) -> Line:
        if not 0 < amount < one.health + one.sheet.temp_hp:
            return ()
        due = checks.called_for(one, "damaged")
        chances = ((check.name, checks.trial_of(one, check, amount).chance()) for check in due)
        return joined(f"{one.name}: {name} {percent(chance)}" for name, chance in chances)

    def heal(self, draft: FileDraft, one: Creature, amount: int) -> None:
        health.heal(draft, one, amount)

    def felled_status(self, fight: FileFight, sheet: FileSheet) -> Status | None:
        return fight.settings.players_at_zero if health.is_at_zero(Creature("", sheet)) else None

    def rest(self, draft: FileDraft, one: Creature, turns: int) -> None:
        resting.take_a_rest(draft, one)


def _hit_dice_to_roll(sheet: FileSheet, settings: FileSettings) -> int | str | None:
    """Return the dice that a newcomer's hit points are rolled on, or None if they are fixed."""
    if isinstance(sheet.hp, str):
        return sheet.hp
    if settings.hit_points == "rolled" and not (sheet.player or sheet.rolled):
        return sheet.hit_dice
    return None


class FileRoster(Roster[Creature, FileSettings]):
    """What follows in a game from a file when someone joins, or a sheet is changed."""

    def on_arrival(self, draft: FileDraft, sheet: Sheet) -> Sheet:
        """Give the sheet what its class and its game give everyone, and roll any hit points."""
        assert isinstance(sheet, FileSheet)
        sheet = advancing.filled_in(sheet)
        among = ("everyone", "players" if sheet.player else "foes")
        usual = (
            Counter(name=name, **rule.model_dump(exclude={"who"}))
            for name, rule in sheet.RULES.counter.items()
            if rule.who in among and not named(sheet.counters, name)
        )
        sheet = sheet.replace(counters=(*sheet.counters, *usual))
        dice = _hit_dice_to_roll(sheet, draft.fight.settings)
        if dice is None:
            return sheet
        hp = max(1, draft.amount(None, f"HP of {sheet.name}", dice))
        return sheet.replace(hp=hp, hit_dice=dice, rolled=True)

    def welcome(self, draft: FileDraft, one: Creature) -> None:
        initiative.welcome(draft, one)

    def after_edit(self, draft: FileDraft, one: Creature, before: Creature) -> None:
        if isinstance(one.sheet.hp, str):
            rewrite(draft, one, self.on_arrival(draft, one.sheet))
        levels.apply_what_follows(draft, one, before.sheet)
        health.match_status_to_health(draft, one, before)
        self.after_party_update(draft, one, before)

    def after_merging(self, sheet: FileSheet, before: FileSheet) -> FileSheet:
        """Stop their hit points at 0, as a blow does, and keep temporary ones from adding up."""
        if (gained := sheet.temp_hp - before.temp_hp) > 0:
            sheet = sheet.replace(temp_hp=max(gained, before.temp_hp))
        return sheet.replace(hurt=min(sheet.hurt, max(sheet.health_max, before.hurt)))

    def after_party_update(self, draft: FileDraft, one: Creature, before: Creature) -> None:
        if one.sheet.initiative != before.sheet.initiative and not draft.fight.ended:
            # Their number came from the old sheet, so it is rolled again.
            draft.emit(InitiativeSet(who=one.tag, number=None, round=draft.fight.round))
            self.welcome(draft, one)


class FileReports(Reports[Creature, FileSettings]):
    """The figures that reports give for a game from a file."""

    def __init__(self, rules: GameFile) -> None:
        columns = [DEALT, TAKEN]
        if rules.armor:
            columns.append(STOPPED)
        if rules.has_attacks:
            columns += [HITS, MISSES]
        if any(check.when and check.fail in ("fled", "frozen") for check in rules.check):
            columns.append(NERVE)
        if rules.experience:
            columns.append(EXPERIENCE)
        self.summary_columns = columns

    def facts(self, fight: FileFight, one: Creature) -> Raw:
        stats = {name: one.stat(name) for name in one.rules.stats if name not in BUILT_IN_STATS}
        if one.rules.experience:
            stats[XP] = experience.xp_of(one.sheet)
        counters = {plain_key(counter.name): counter.left for counter in one.sheet.counters}
        wearing = one.rules.wearing_stat
        own = {"hp": one.health} | stats | {"temp_hp": one.sheet.temp_hp}
        return {
            "stats": own | {name: left for name, left in counters.items() if name not in own},
            "armor": [{"name": short_name(wearing), "hp": stats[wearing]}] if wearing else [],
        }

    def armor_left(self, one: Creature) -> int:
        return int(one.stat(one.rules.wearing_stat)) if one.rules.wearing_stat else 0
