"""Armor absorbs, the rest comes off CON, and at 0 they are dead."""

from affray_rules.engine.events.action import Struck
from affray_rules.engine.fight import GM
from affray_rules.engine.harm import become, wound
from affray_rules.text import working

from .delver import Delver, TntDraft, TntFight
from .events import LastBlowOwed
from .experience import earn


def armor_factor(fight: TntFight, one: Delver) -> int:
    return 2 if one.sheet.role == "warrior" and fight.settings.warrior_armor == "double" else 1


def absorbs(fight: TntFight, one: Delver) -> int:
    worn = sum(piece.absorbs for piece in one.sheet.armor)
    return max(0, worn * armor_factor(fight, one) + one.modifier("armor"))


def through(damage: int, armor: int) -> int:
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
    damage = sum(amount for _, amount in terms)
    armor = 0 if ignores_armor else absorbs(draft.fight, target)
    wounds = through(damage, armor)
    draft.emit(
        Struck(
            who=target.tag,
            by=by.tag if by else GM,
            working=working(*terms, ("armor", -armor)),
            wounds=wounds,
            stopped=through(damage, 0) - wounds,
            spell=spell,
        )
    )
    lose_con(draft, target, wounds, by)


def _same_moment(fight: TntFight, one: Delver, killer: Delver) -> bool:
    delayed = {who for who, _ in fight.delays}
    rolled = fight.turn.phase == "action" and one.initiative_round == fight.round
    return rolled and one.initiative == killer.initiative and not delayed & {one.tag, killer.tag}


def lose_con(draft: TntDraft, one: Delver, amount: int, by: Delver | None = None) -> None:
    fight = draft.fight
    wound(draft, one, amount, by)
    if not amount or one.health > 0 or one.status == "dead":
        return
    acting = one.order and one.order.verb != "pass" and one.status == "fighting" and not one.done
    become(draft, one, "dead")
    if by and by is not one and acting and not one.late and _same_moment(fight, one, by):
        draft.emit(LastBlowOwed(who=one.tag))
    credit_the_kill(draft, one, by)


def credit_the_kill(draft: TntDraft, one: Delver, by: Delver | None) -> None:
    """A kill by the GM's word goes to whoever has the turn against the monster."""
    fight, active = draft.fight, draft.fight.active
    if not one.sheet.mr or one.claimed:
        return
    rating = one.sheet.mr if fight.settings.monster_xp == "book" else one.sheet.rating
    aims_at_it = (
        active and not active.sheet.mr and active.order and active.order.aimed_at == one.tag
    )
    if killer := by or (active if aims_at_it else None):
        earn(draft, killer, rating, f"killed {one.name}", one)
    else:
        draft.remark(one, f"Nobody earned its {rating} xp: give them with award", "dim", depth=1)
