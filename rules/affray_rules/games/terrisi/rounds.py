"""A round: songs, fear, declarations, spells, shots, melee, then moves and aid."""

from operator import itemgetter

from affray_rules.engine.events.time import Ordered
from affray_rules.engine.fight import DECLARE, Order, Turn
from affray_rules.engine.orders import confirm, declarations, lost_its_target, must_declare
from affray_rules.engine.turns import begin_turn, end_turn, get_under_way

from .events import ReachChanged
from .exchange import fight_exchange, slip_past, slipping_past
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
from .weapons import ATTACKS, MELEE, swing_flails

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
    return one.present and not one.helpless and not one.late


def forbids(fight: TerrisiFight, one: Fighter, order: Order, in_round: int) -> str:
    if order.casts:
        return cast_forbidden(one, order)
    return attack_forbidden(fight, one, order, in_round)


def pending(fight: TerrisiFight) -> list[Turn]:
    bards = [one for one in fight if one.song and one.song.round == fight.round - 1]
    if songs := [Turn("songs", bard.tag) for bard in bards if not bard.gone]:
        return songs
    if must_face_fear(fight):
        return [Turn("fear")]
    if waiting := declarations(fight):
        return waiting
    actions = sorted(
        (
            (PHASES[one.order.verb], one.tag)
            for one in fight
            if one.order and _is_to_act(fight, one)
        ),
        key=itemgetter(0),
    )
    return [Turn(phase, tag) for (_, phase), tag in actions]


def _is_to_act(fight: TerrisiFight, one: Fighter) -> bool:
    order = one.order
    if one.done or not order or order.verb not in PHASES or not can_act(one):
        return False
    return not lost_its_target(fight, order) and (
        order.verb != "dodge" or bool(slipping_past(fight, one))
    )


def is_due(fight: TerrisiFight, turn: Turn) -> bool:
    if not turn.who:
        return turn.phase == "fear" and bool(must_face_fear(fight))
    if turn.phase == "songs":
        return turn in pending(fight)
    return (must_declare if turn.phase == DECLARE else _is_to_act)(fight, fight[turn.who])


def play(draft: TerrisiDraft, turn: Turn) -> None:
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
    fight, order = draft.fight, one.order
    assert order is not None
    begin_turn(draft, one)
    if why := forbids(fight, one, order, fight.round):
        draft.emit(Ordered(who=one.tag, order=DODGE, why=why))
    elif order.verb in ATTACKS:
        fight_exchange(draft, one, order)
    elif order.verb == "dodge":
        if both := slipping_past(fight, one):
            slip_past(draft, both)
        if not slipping_past(fight, one):
            end_turn(draft, one)
    elif order.casts:
        cast_spell(draft, one, order.casts[one.spells_cast])
        if one.spells_cast < len(order.casts) and one.status == "dying":
            draft.remark(one, f"{order.casts[-1].spell} is lost", "warn", depth=1)
        if one.spells_cast == len(order.casts) or not can_act(one):
            end_turn(draft, one)
    else:
        _move(draft, one, order)
        end_turn(draft, one)


def _move(draft: TerrisiDraft, one: Fighter, order: Order) -> None:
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
    for one in draft.fight:
        if not one.committed and one.order and one.order.verb in ATTACKS and can_act(one):
            draft.remark(one, f"{one.name}'s target was already gone", "dim")
    swing_flails(draft)
    lose_the_dying(draft)
