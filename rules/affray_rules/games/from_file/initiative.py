"""Initiative, which is rolled by each, by group or by side, and either once or every round."""

from affray_rules.engine.events.time import InitiativeSet
from affray_rules.engine.naming import kind_of
from affray_rules.engine.turns import with_delays

from .creature import Creature, FileDraft, FileFight, rules_of

GroupKey = tuple[str, str]


def in_order(fight: FileFight) -> list[Creature]:
    """Return everyone in the order in which they act, with those who have no number last.

    Ties are in list order. Where sides roll, tied sides keep together, with the players' first.
    """
    sign = 1 if rules_of(fight).initiative.lowest_first else -1
    side_ranks: dict[str, int] = {}
    if fight.settings.initiative_by == "side":
        players_first = sorted(fight, key=lambda one: not one.sheet.player)
        sides = dict.fromkeys(one.side for one in players_first)
        side_ranks = {side: rank for rank, side in enumerate(sides)}

    def sort_key(one: Creature) -> tuple[bool, int, int]:
        side_rank = side_ranks[one.side] if side_ranks else 0
        return one.initiative is None, sign * (one.initiative or 0), side_rank

    return with_delays(fight, sorted(fight, key=sort_key))


def _group_key(fight: FileFight, one: Creature) -> GroupKey:
    """Return a key that is the same for all who share an initiative roll."""
    by = fight.settings.initiative_by
    if by == "side":
        return one.side, ""
    if by == "each" or one.sheet.player or isinstance(one.sheet.initiative, int):
        return "", one.tag
    return one.side, kind_of(one.name)


def _has_current_number(fight: FileFight, one: Creature) -> bool:
    """Say whether they have an initiative number that holds for this round."""
    settings = fight.settings
    if one.initiative is None:
        return False
    if settings.initiative_rolled == "once":
        return True
    # Those who are gone need no new number, except to keep their place beside their side.
    if one.gone and settings.initiative_by != "side":
        return True
    return one.initiative_round >= fight.round


def _roll_initiative(draft: FileDraft, one: Creature) -> int | None:
    """Roll what their sheet says, or else the game's roll. Return None if there is neither."""
    rule = one.rules.initiative
    on_sheet = one.sheet.initiative
    # One member's sheet does not take the place of the roll that the game gives a side.
    is_for_side = draft.fight.settings.initiative_by == "side" and rule.roll
    ignores_sheet = is_for_side and (rule.by == "side" or isinstance(on_sheet, int))
    if on_sheet is not None and not ignores_sheet:
        return draft.amount(one, "initiative", on_sheet)
    if rule.dice:
        return draft.total(one, "initiative", one.work_out(rule.dice)).amount
    return None


def assign_numbers(draft: FileDraft, people: list[Creature]) -> None:
    """Give each of these who has no current number the number of their group.

    If the group has none yet, the first of it who is standing rolls.
    """
    fight = draft.fight
    is_shared = fight.settings.initiative_by != "each"
    candidates = fight if is_shared else people
    groups: dict[GroupKey, list[Creature]] = {}
    for one in candidates:
        groups.setdefault(_group_key(fight, one), []).append(one)
    unnumbered = {one.tag for one in people if not _has_current_number(fight, one)}
    for group in groups.values():
        waiting = [one for one in group if one.tag in unnumbered]
        if not waiting:
            continue
        numbered = [one for one in group if _has_current_number(fight, one) and not one.gone]
        roller = next((one for one in group if one.standing), group[0])
        if numbered:
            number = numbered[0].initiative
        elif roller.standing or fight.settings.initiative_by != "side":
            number = _roll_initiative(draft, roller)
        else:
            number = None  # Nobody of this side is standing.
        for one in waiting:
            if number is not None or one.initiative is not None:
                why = {"shared": number or 0} if is_shared and one is not roller else {}
                draft.emit(InitiativeSet(who=one.tag, number=number, round=fight.round, why=why))


def welcome(draft: FileDraft, one: Creature) -> None:
    """Give a newcomer their initiative, if it is time to.

    A fixed number is theirs at once. Dice wait for the fight to start, or for their first round.
    """
    fight = draft.fight
    is_fixed = isinstance(one.sheet.initiative, int) and fight.settings.initiative_by != "side"
    waits_for_next_round = fight.settings.initiative_rolled != "once" and one.late
    if one.initiative is None and (is_fixed or (fight.running and not waits_for_next_round)):
        assign_numbers(draft, [one])
