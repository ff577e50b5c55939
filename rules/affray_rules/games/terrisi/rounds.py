"""A round: songs, fear, declarations, spells, shots, melee, then moves and aid."""

from operator import itemgetter

from affray_rules.engine.events.time import Ordered
from affray_rules.engine.fight import DECLARE, Order, Turn
from affray_rules.engine.orders import confirm, declarations, lost_its_target, must_declare
from affray_rules.engine.turns import begin_turn, end_turn, get_under_way

from .events import ReachChanged
from .exchange import exchange_to_slip_past, fight_exchange, slip_past
from .fear import face_fear, must_face_fear
from .fighter import Fighter, TerrisiDraft, TerrisiFight
from .magic import (
    cast_forbidden,
    cast_spell,
    finish_song,
    give_aid,
    lose_the_dying,
)
from .moves import DODGE, attack_forbidden
from .outcomes import Acted
from .weapons import ATTACKS, MELEE, update_flail_momentum

# For each order that takes a beat: its rank in the round, lowest first, and the name of its phase.
# Those who withdraw go before those who close, so that closing in always catches them.
PHASES = {
    "cast": (1, "spells"),
    "shoot": (2, "shots"),
    **dict.fromkeys(MELEE, (3, "melee")),
    "dodge": (4, "melee"),
    "withdraw": (5, "moves"),
    "close": (6, "moves"),
    "aid": (6, "moves"),
}


def can_act(one: Fighter) -> bool:
    """Say whether they are able to take an order in this round."""
    return one.present and not one.helpless and not one.late


def forbids(fight: TerrisiFight, one: Fighter, order: Order, in_round: int) -> str:
    """Say which rule forbids this order in that round, or return an empty string."""
    if order.casts:
        return cast_forbidden(one, order)
    return attack_forbidden(fight, one, order, in_round)


def pending(fight: TerrisiFight) -> list[Turn]:
    """Return the next beats: those of the first part of the round that is not yet over."""
    bards = [one for one in fight if one.song and one.song.round == fight.round - 1]
    if songs := [Turn("songs", bard.tag) for bard in bards if not bard.gone]:
        return songs
    if must_face_fear(fight):
        return [Turn("fear")]
    if waiting := declarations(fight):
        return waiting
    actions = [
        (PHASES[one.order.verb], one.tag) for one in fight if one.order and _is_to_act(fight, one)
    ]
    actions.sort(key=itemgetter(0))  # By phase alone, so that within one they keep their order.
    return [Turn(phase, tag) for (_rank, phase), tag in actions]


def _is_to_act(fight: TerrisiFight, one: Fighter) -> bool:
    """Say whether their order has still to be given a beat in this round."""
    order = one.order
    if one.done or not order or order.verb not in PHASES or not can_act(one):
        return False
    if lost_its_target(fight, order):
        return False
    if order.verb == "dodge":
        # A dodge only answers attacks, unless there is a pole arm to get past.
        return exchange_to_slip_past(fight, one) is not None
    return True


def is_due(fight: TerrisiFight, turn: Turn) -> bool:
    """Say whether a beat that `pending` listed is still to come."""
    if not turn.who:
        return turn.phase == "fear" and bool(must_face_fear(fight))
    if turn.phase == "songs":
        return turn in pending(fight)
    if turn.phase == DECLARE:
        return must_declare(fight, fight[turn.who])
    return _is_to_act(fight, fight[turn.who])


def is_sure_to_be_next(fight: TerrisiFight, one: Fighter) -> bool:
    """Say whether the players can tell that the owner of the next beat really does act next.

    They cannot if a foe in their sight might come first, or if this beat might end that turn.
    """
    active = fight.active
    if not (active and active.order and active.sheet.player and one.order and one.sheet.player):
        return False
    if {one.tag, one.order.aimed_at}.intersection(active.order.all_targets()):
        return False
    rivals = list(fight)
    if active.order.verb in PHASES and PHASES[active.order.verb] == PHASES.get(one.order.verb):
        rivals = rivals[: rivals.index(one)]  # Within a phase, the line-up gives the order.
    return not any(
        can_act(other) and not (other.done or other.sheet.player or other.sheet.hidden)
        for other in rivals
    )


def play(draft: TerrisiDraft, turn: Turn) -> None:
    """Play one beat, which is what one press of Space does."""
    if turn.phase == "songs":
        finish_song(draft, draft.fight[turn.who])
    elif turn.phase == "fear":
        face_fear(draft)
    elif turn.phase == DECLARE:
        confirm(draft)
    else:
        get_under_way(draft)
        _act(draft, draft.fight[turn.who])


def _act(draft: TerrisiDraft, one: Fighter) -> None:
    """Play one beat of their order. If a rule has come to forbid it, they dodge instead."""
    fight, order = draft.fight, one.order
    assert order is not None
    begin_turn(draft, one)
    if why := forbids(fight, one, order, fight.round):
        draft.emit(Ordered(who=one.tag, order=DODGE, why=why))
    elif order.verb in ATTACKS:
        fight_exchange(draft, one, order)
    elif order.verb == "dodge":
        _dodge_next_pole_arm(draft, one)
    elif order.casts:
        _cast_next_spell(draft, one, order)
    else:
        _move(draft, one, order)
        end_turn(draft, one)


def _dodge_next_pole_arm(draft: TerrisiDraft, one: Fighter) -> None:
    """Try to get past one pole arm, and end their turn once they have tried them all."""
    if both := exchange_to_slip_past(draft.fight, one):
        slip_past(draft, both)
    if not exchange_to_slip_past(draft.fight, one):
        end_turn(draft, one)


def _cast_next_spell(draft: TerrisiDraft, one: Fighter, order: Order) -> None:
    """Cast one spell of their order, and end their turn unless they can go on to a second."""
    cast_spell(draft, one, order.casts[one.spells_cast])
    if one.spells_cast < len(order.casts) and one.status == "dying":
        draft.remark(one, f"{order.casts[-1].spell} is lost", "warn", depth=1)
    if one.spells_cast == len(order.casts) or not can_act(one):
        end_turn(draft, one)


def _move(draft: TerrisiDraft, one: Fighter, order: Order) -> None:
    """Carry out an order to withdraw, to give aid or to close in."""
    if order.verb == "withdraw":
        draft.emit(Acted(who=one.tag, act="withdraw"))
        draft.emit(ReachChanged(who=one.tag, out=True))
        return
    target = draft.fight[order.target]
    if order.verb == "aid":
        give_aid(draft, one, target)
        return
    draft.emit(Acted(who=one.tag, act="close", other=target.tag))
    for mover in (one, target):
        if mover.out_of_reach:
            draft.emit(ReachChanged(who=mover.tag, out=False))


def close_round(draft: TerrisiDraft) -> None:
    """End the round: note the attacks never made, wind up flails, and lose the unaided dying."""
    for one in draft.fight:
        if not one.committed and one.order and one.order.verb in ATTACKS and can_act(one):
            draft.remark(one, f"{one.name}'s target was already gone", "dim")
    update_flail_momentum(draft)
    lose_the_dying(draft)
