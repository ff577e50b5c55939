"""Armor absorbs, the rest comes off CON, and at 0 they are dead."""

from affray_rules.engine.events.action import Struck
from affray_rules.engine.fight import GM
from affray_rules.engine.harm import become, wound
from affray_rules.text import working

from .delver import Delver, TntDraft, TntFight
from .events import LastBlowOwed
from .experience import earn


def armor_factor(fight: TntFight, one: Delver) -> int:
    """Return how many times their armor counts: twice for a warrior, if the house rules say so."""
    return 2 if one.sheet.role == "warrior" and fight.settings.warrior_armor == "double" else 1


def armor_absorbs(fight: TntFight, one: Delver) -> int:
    """Return what their armor and their conditions take off each hit."""
    worn = sum(piece.absorbs for piece in one.sheet.armor)
    return max(0, worn * armor_factor(fight, one) + one.modifier("armor"))


def damage_after_armor(damage: int, armor: int) -> int:
    return max(0, damage - armor)


def strike(
    draft: TntDraft,
    target: Delver,
    terms: list[tuple[str, int]],
    by: Delver | None,
    *,
    spell: bool = False,
    ignores_armor: bool = False,
) -> None:
    """Deal a hit, less what armor absorbs. Its damage is the sum of `terms`, each with a reason."""
    damage = sum(amount for _, amount in terms)
    armor = 0 if ignores_armor else armor_absorbs(draft.fight, target)
    wounds = damage_after_armor(damage, armor)
    draft.emit(
        Struck(
            who=target.tag,
            by=by.tag if by else GM,
            working=working(*terms, ("armor", -armor)),
            wounds=wounds,
            stopped=max(0, damage) - wounds,
            spell=spell,
        )
    )
    lose_con(draft, target, wounds, by)


def _act_at_same_moment(fight: TntFight, one: Delver, killer: Delver) -> bool:
    """Say whether the two have the same initiative number this round, and neither has delayed."""
    if fight.turn.phase != "action" or one.initiative_round != fight.round:
        return False
    delayed = {who for who, _ in fight.delays}
    if one.tag in delayed or killer.tag in delayed:
        return False
    return one.initiative == killer.initiative


def lose_con(draft: TntDraft, one: Delver, amount: int, by: Delver | None = None) -> None:
    """Take CON, or a monster's hits, and at 0 they die.

    Someone who is killed on their own initiative number, before they have acted, still acts.
    """
    fight = draft.fight
    wound(draft, one, amount, by)
    if not amount or one.health > 0 or one.status == "dead":
        return
    has_an_action = one.order is not None and one.order.verb != "pass"
    was_to_act = has_an_action and one.status == "fighting" and not one.done and not one.late
    become(draft, one, "dead")
    if was_to_act and by and by is not one and _act_at_same_moment(fight, one, by):
        draft.emit(LastBlowOwed(who=one.tag))
    credit_the_kill(draft, one, by)


def _active_attacker_of(fight: TntFight, monster: Delver) -> Delver | None:
    """Return the delver whose turn it is, if their order is aimed at this monster."""
    active = fight.active
    if active and not active.sheet.mr and active.order and active.order.aimed_at == monster.tag:
        return active
    return None


def credit_the_kill(draft: TntDraft, one: Delver, by: Delver | None) -> None:
    """Give a dead monster's rating to its killer as experience, unless someone has had it already.

    A kill by the GM's word goes to whoever has the turn against the monster.
    """
    if not one.sheet.mr or one.claimed:
        return
    fight = draft.fight
    rating = one.sheet.mr if fight.settings.monster_xp == "book" else one.sheet.rating
    killer = by if by else _active_attacker_of(fight, one)
    if killer:
        earn(draft, killer, rating, f"killed {one.name}", slain=one)
    else:
        draft.remark(one, f"Nobody earned its {rating} xp: give them with award", "dim", depth=1)
