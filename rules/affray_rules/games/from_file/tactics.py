"""Choosing what Space does on someone's turn: whatever is worth the most to their side."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.census import CHOOSING_A_FOE, census
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.tactics.cache import cached, cached_by_identity, likeness_of

from .abilities.costs import A_SLOT, PARTS_OF_A_TURN, cost_of, is_held_back
from .abilities.nearness import NO_SITUATION, Situation, situation_of
from .abilities.use import Use, as_used_by, lacks_what_it_needs, names_used_by
from .abilities.worth import WORTH_OF_A_LIFE, Price, price, worth_of_help
from .creature import Creature, FileFight
from .damage import dice_by_type
from .moves import MULTIATTACK, Move, Plan, available_moves
from .schema.abilities import Action, Effects
from .schema.sheet import FileSheet
from .targeting import foes_to_attack

TACTICS = (
    CHOOSING_A_FOE,
    "Each uses the attack or spell that is worth most, spending slots and uses unless held back.",
    "Healers heal the dying, and friends at half health. An area catches its usual number.",
    "Traits, reactions and legendary powers are played. A fallen troll is finished off.",
    "Left out: movement, escapes, lairs, and any reminder.",
)
WORTH_OF_LASTING = 2.0
"""A spell that can act again for nothing counts as this many uses of it."""
MOST_FRIENDS_WEIGHED = 8
SOON = ("round", "turn start")
"""The refills that come within a fight."""


class Choice(NamedTuple):
    """A plan, and what it is worth."""

    plan: Plan
    worth: float


class Meeting(NamedTuple):
    """How someone stands to one target."""

    key: Hashable  # It is the same wherever their moves have the same prices.
    situation: Situation


class Repertoire(NamedTuple):
    """The moves that Space may pick for someone, sorted by when they can be made."""

    actions: tuple[Move, ...]
    extras: tuple[Move, ...]  # Bonus actions, and what goes with attacks.
    heeds_health: bool  # The price of some of them depends on just how much health anyone has.


@cache
def _likeness_function(sheet_model: type[FileSheet]) -> Callable[[Creature], int]:
    return likeness_of(sheet_model, "counters text tally_while_dying", with_conditions=False)


def _likeness(one: Creature) -> Hashable:
    """Return a key that is the same for all who attack alike, and are attacked alike."""
    return _likeness_function(type(one.sheet))(one), one.bearing.key


@cached_by_identity
def _heeds_health(ability: Effects) -> bool:
    is_by_health = any(part.fate or part.most_hp is not None for part in ability.parts())
    has_a_pool = isinstance(ability, Action) and ability.pool is not None
    return is_by_health or has_a_pool or "health" in names_used_by(ability)


def _is_held_back(fight: FileFight, one: Creature, move: Move) -> bool:
    """Say whether a move's cost is being kept for later fights."""
    if move.is_free or not fight.settings.hold_back:
        return False
    return is_held_back(fight, one, cost_of(one, move.actions[0]))


def _gather_repertoire(fight: FileFight, one: Creature, off_turn: bool) -> Repertoire:
    moves = [
        move
        for move in available_moves(one, off_turn)
        if move.name == MULTIATTACK
        or (move.actions[0].has_effects and not move.actions[0].only_when)
    ]
    moves = [move for move in moves if move.actions[0].heal or not _is_held_back(fight, one, move)]
    actions = tuple(move for move in moves if move.takes == "action")
    extras = tuple(move for move in moves if move.takes in ("bonus action", "with attacks"))
    abilities = (*(each for move in moves for each in move.actions), *one.bearing.traits)
    heeds = any(map(_heeds_health, abilities))
    return Repertoire(actions, extras, heeds or one.rules.names_health)


def _without_costs(one: Creature, repertoire: Repertoire) -> Repertoire:
    """Return only those moves that spend no slot and no use."""

    def costs_nothing(move: Move) -> bool:
        return move.is_free and (
            move.spell is not None or not any(map(one.sheet.counter_of, move.actions))
        )

    return repertoire._replace(
        actions=tuple(filter(costs_nothing, repertoire.actions)),
        extras=tuple(filter(costs_nothing, repertoire.extras)),
    )


class Chooser:
    """Weighs the moves of one creature, as the fight now stands."""

    def __init__(
        self, fight: FileFight, one: Creature, off_turn: bool = False, spends_nothing: bool = False
    ) -> None:
        self._fight = fight
        self._one = one
        self._off_turn = off_turn
        counters = [
            (each.name, each.left, each.uses, each.refill, each.off_turn)
            for each in one.sheet.counters
        ]
        key = _likeness(one), off_turn, one.spent - PARTS_OF_A_TURN, *counters
        self.repertoire = cached(key, fight, _gather_repertoire, fight, one, off_turn)
        if spends_nothing:
            self.repertoire = _without_costs(one, self.repertoire)
        self._own_key = self._key_of(one), *map(one.sheet.can_make, one.bearing.traits_for("hits"))
        self._meetings: dict[str, Meeting] = {}  # By the target's tag.

    def _key_of(self, one: Creature) -> Hashable:
        """Return all about an attacker or a target that a price can depend on."""
        if self.repertoire.heeds_health:
            return _likeness(one), one.health
        return _likeness(one), one.at_half, bool(one.sheet.hurt)

    def _meeting_with(self, target: Creature) -> Meeting:
        one = self._one
        if target.tag not in self._meetings:
            is_a_foe = target.side != one.side
            situation = situation_of(self._fight, one, target) if is_a_foe else NO_SITUATION
            safe_from = target.safe_from and (one.tag, target.safe_from)
            relation = is_a_foe, target is one, safe_from, situation
            key = self._own_key, self._key_of(target), relation
            self._meetings[target.tag] = Meeting(key, situation)
        return self._meetings[target.tag]

    def _price(self, move: Move, target: Creature) -> Price:
        meeting = self._meeting_with(target)
        key = meeting.key, move.slot, move.spell is None, *[each.name for each in move.actions]
        return cached(key, self._fight, _price, self._one, move, target, meeting.situation)

    def _catches(self, move: Move) -> int:
        """Return how many a move is likely to catch."""
        action = move.actions[0]
        if len(move.actions) > 1 or action.targets == 1:
            return 1
        return as_used_by(self._one, action, move.slot).catches

    def _scale(self, move: Move) -> float:
        """Return by how much a move's plain worth is to be multiplied."""
        if self._off_turn:  # Off-turn uses are few, so what counts is the worth of each.
            return 1 / move.actions[0].cost
        spell = move.spell
        if spell is None or move.is_repeat:
            return 1.0
        if spell.concentration and self._one.has(self._one.rules.sustaining_condition):
            return 0.0
        return WORTH_OF_LASTING if spell.again else 1.0

    def _at_foe(self, move: Move, foe: Creature, harm_only: bool = False) -> Choice:
        """Aim a move at this foe, and at as many further foes as it can catch."""
        targets = {foe.tag: foe}
        catches = self._catches(move)
        for other in foes_to_attack(self._fight, self._one) if catches > 1 else ():
            if not lacks_what_it_needs(move.actions[0], other):
                targets[other.tag] = other
            if len(targets) == catches:
                break
        worth = 0.0
        for target in targets.values():
            priced = self._price(move, target)
            worth += priced.harm_to(target)
            if priced.besides and not harm_only:
                outlasting = max(1.0, self._one.health / max(1, target.health))
                worth += priced.besides * min(1.0, self._time_in_hand() * outlasting)
        return Choice(Plan(move, list(targets.values())), worth * self._scale(move))

    def _for_friends(self, move: Move) -> Choice:
        """Aim a move at themselves, or at those of their side who would gain the most by it."""
        one, action = self._one, move.actions[0]
        friends = [one] if move.aim == "self" else self._friends()
        if self._fight.winner is not None or _is_held_back(self._fight, one, move):
            # Only those who are down are worth it then.
            friends = [friend for friend in friends if not friend.standing]
        worths = dict.fromkeys((friend.tag for friend in friends), 0.0)
        if action.condition or action.then:
            standing = (friend for friend in friends if friend.standing)
            worths |= {c.tag: self._price(move, c).besides * self._time_in_hand() for c in standing}
        if action.heal or action.cures or action.fate:
            for friend in (c for c in friends if c.at_half or c.conditions):
                worth = worth_of_help(move.uses_by(one)[0], friend)
                worths[friend.tag] += worth * self._time_in_hand() if friend is one else worth
        best_first = sorted(worths, key=worths.__getitem__, reverse=True)[: self._catches(move)]
        chosen = [tag for tag in best_first if worths[tag] > 0]
        worth = sum(worths[tag] for tag in chosen) * self._scale(move)
        return Choice(Plan(move, [self._fight[tag] for tag in chosen]), worth)

    def _time_in_hand(self) -> float:
        """Return the share of a slow gain that they can hope to see. It is less if outnumbered."""
        standing = census(self._fight).standing
        friends = len(standing[self._one.side])
        return min(1.0, friends / max(1, sum(map(len, standing.values())) - friends))

    def _friends(self) -> list[Creature]:
        """Return the dying of their side, and then those who stand, with the worst hurt first."""
        index, one = census(self._fight), self._one
        dying = [friend for friend in index.dying() if friend.side == one.side]
        standing = sorted(index.friends_of(one), key=lambda c: (not c.at_half, c is not one))
        return [*dying, *standing][:MOST_FRIENDS_WEIGHED]

    def best_attack(self, moves: list[Move], harm_only: bool = False) -> Choice | None:
        """Return the best of these moves against the first foe who is worth attacking."""
        for foe in foes_to_attack(self._fight, self._one) if moves else ():
            choices = [self._at_foe(move, foe, harm_only) for move in moves]
            best = max(choices, key=lambda choice: choice.worth)
            if best.worth > 0 or (_has_armor_to_wear_down(foe) and _deals_damage(best.plan.move)):
                return best
        return None

    def best(self, moves: Sequence[Move]) -> Choice | None:
        """Return the best use of any of these moves, or None if none is of any use.

        One that their sheet prefers is taken whenever it is of any use at all.
        """
        sheet = self._one.sheet
        if sheet.what_they_prefer:
            liked = [move for move in moves if _is_preferred(sheet, move)]
            if choice := self._worthiest(liked):
                return choice._replace(worth=choice.worth + WORTH_OF_A_LIFE)
        return self._worthiest(moves)

    def _worthiest(self, moves: Sequence[Move]) -> Choice | None:
        hostile = [move for move in moves if move.aim == "foes"]
        choices = [self.best_attack(hostile), self._finishing_blow(hostile)]
        if len(hostile) < len(moves):
            helps = (self._for_friends(move) for move in moves if move.aim != "foes")
            choices += [choice for choice in helps if choice.worth > 0]
        return max(filter(None, choices), key=lambda choice: choice.worth, default=None)

    def _finishing_blow(self, moves: list[Move]) -> Choice | None:
        """Return the cheapest move that would keep a fallen foe, such as a troll, from rising."""
        for foe in those_who_may_rise(self._fight):
            trait = foe.lingering_trait
            if trait and foe.side != self._one.side:
                for move in sorted(moves, key=lambda move: not move.is_free):
                    if not _damage_types(move.uses_by(self._one)).isdisjoint(trait.stopped_by):
                        return Choice(Plan(move, [foe]), WORTH_OF_A_LIFE)
        return None


def _is_preferred(sheet: FileSheet, move: Move) -> bool:
    """Say whether a move is what a sheet prefers, or is a multiattack with that in it."""
    return sheet.prefers_it(move.name) or any(sheet.prefers_it(each.name) for each in move.actions)


def _price(one: Creature, move: Move, target: Creature, situation: Situation) -> Price:
    return price(move.uses_by(one), target, situation)


def _deals_damage(move: Move) -> bool:
    return any(action.damage is not None for action in move.actions)


def _damage_types(uses: list[Use]) -> set[str]:
    damages = (use.effects.damage for use in uses if use.effects.damage is not None)
    return {kind for damage in damages for kind in dice_by_type(parse_dice(str(damage)))}


@cached_until_lineup_changes
def _those_who_linger(fight: FileFight) -> list[Creature]:
    return [one for one in fight if any(trait.lingers for trait in one.sheet.list_of_traits)]


def those_who_may_rise(fight: FileFight) -> list[Creature]:
    """Return those who are down at 0 HP, and whose trait will raise them if nothing stops it."""
    return [one for one in _those_who_linger(fight) if one.may_rise and not one.stopped]


def plan_for(
    fight: FileFight, one: Creature, has_acted: bool = False, spends_nothing: bool = False
) -> Plan | None:
    """Return what they would do next on their turn, or None if nothing is of any use.

    Any bonus action comes before their action. Once they have acted, only a free one is left.
    """
    chooser = Chooser(fight, one, spends_nothing=spends_nothing)
    extras = [move for move in chooser.repertoire.extras if move.takes not in one.spent]
    if has_acted:
        choice = chooser.best([move for move in extras if move.is_repeat])
    else:
        actions = chooser.repertoire.actions
        has_cast_quickly = one.spent >= {A_SLOT, "bonus action"}
        action = chooser.best(_without_new_spells(actions) if has_cast_quickly else actions)
        choice = (_best_extra(chooser, one, extras, action) if extras else None) or action
    return choice.plan if choice else None


def _without_new_spells(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if not move.is_a_new_spell]


def _best_extra(
    chooser: Chooser, one: Creature, extras: list[Move], action: Choice | None
) -> Choice | None:
    """Return the best bonus action or the like, to go before the action that they have in mind."""
    makes_attacks = not one.sheet.multiattack or (action and action.plan.move.name == MULTIATTACK)
    allowed = [m for m in extras if makes_attacks or m.takes != "with attacks" or m.is_repeat]
    extra = chooser.best(allowed)
    if extra and action and extra.plan.move.is_a_new_spell and one.rules.one_slot_a_turn:
        # That spell would leave them only a lesser action, so the two have to beat the greater.
        lesser = chooser.best(_without_new_spells(chooser.repertoire.actions))
        if extra.worth + (lesser.worth if lesser else 0) <= action.worth:
            return chooser.best(_without_new_spells(allowed))
    return extra


def plan_off_turn(fight: FileFight, one: Creature) -> Plan | None:
    """Return what they would do after another's turn, as with a legendary action."""
    chooser = Chooser(fight, one, off_turn=True)
    choice = chooser.best(chooser.repertoire.actions)
    return choice.plan if choice else None


def most_harmful_plan(fight: FileFight, one: Creature) -> Plan | None:
    """Return the attack that takes the most health, which is what Space made in format 2."""
    chooser = Chooser(fight, one)
    harmful = list(filter(_deals_damage, chooser.repertoire.actions))
    choice = chooser.best_attack(harmful, harm_only=True)
    return choice.plan if choice else None


def may_harm(fight: FileFight, one: Creature) -> bool:
    """Say whether they can harm any foe, now or once a counter has come back."""
    if any(trait.when and trait.has_effects for trait in one.bearing.traits):
        return True
    refilled = tuple(
        counter.replace(spent=0) if counter.recharge or counter.refill in SOON else counter
        for counter in one.sheet.counters
    )
    if refilled != one.sheet.counters:
        one = one.copy()
        one.sheet = one.sheet.replace(counters=refilled)
    for off_turn in (False, True):
        chooser = Chooser(fight, one, off_turn)
        actions, extras, _ = chooser.repertoire
        if chooser.best_attack([move for move in (*actions, *extras) if move.aim == "foes"]):
            return True
    return False


def _has_armor_to_wear_down(foe: Creature) -> bool:
    """Say whether even a blow that does them no harm would wear their armor."""
    armor = foe.rules.armor
    return bool(armor and armor.wears in ("every hit", "soaks") and foe.stat(armor.wearing_stat))
