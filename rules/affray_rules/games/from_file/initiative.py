"""Who goes first: by each, by group or by side, once or every round."""

from affray_rules.engine.events.time import InitiativeSet
from affray_rules.engine.naming import kind_of
from affray_rules.engine.turns import with_delays

from .creature import Creature, FileDraft, FileFight, rules_of


def in_order(fight: FileFight) -> list[Creature]:
    """Ties are in list order. Tied sides keep together, with the players' first."""
    sign, sides = 1 if rules_of(fight).initiative.lowest_first else -1, dict[str, int]()
    if fight.settings.initiative_by == "side":
        players_first = sorted(fight, key=lambda one: not one.sheet.player)
        sides = {side: n for n, side in enumerate(dict.fromkeys(one.side for one in players_first))}

    def place(one: Creature) -> tuple[bool, int, int]:
        return one.initiative is None, sign * (one.initiative or 0), sides[one.side] if sides else 0

    return with_delays(fight, sorted(fight, key=place))


def _group_of(fight: FileFight, one: Creature) -> tuple[str, str]:
    by = fight.settings.initiative_by
    if by == "side":
        return one.side, ""
    is_alone = by == "each" or one.sheet.player or isinstance(one.sheet.initiative, int)
    return ("", one.tag) if is_alone else (one.side, kind_of(one.name))


def _is_current(fight: FileFight, one: Creature) -> bool:
    rules = fight.settings
    # Those who are gone roll nothing, but keep their place beside their side.
    keeps = rules.initiative_rolled == "once" or (one.gone and rules.initiative_by != "side")
    return one.initiative is not None and (keeps or one.initiative_round >= fight.round)


def _roll(draft: FileDraft, one: Creature) -> int | None:
    own, rule = one.sheet.initiative, one.rules.initiative
    # One member's sheet does not take the place of the roll that the game gives a side.
    is_for_side = draft.fight.settings.initiative_by == "side" and rule.roll
    if own is not None and not (is_for_side and (rule.by == "side" or isinstance(own, int))):
        return draft.amount(one, "initiative", own)
    return draft.total(one, "initiative", one.work_out(rule.dice)).amount if rule.dice else None


def assign_numbers(draft: FileDraft, people: list[Creature]) -> None:
    """Those of these with no number take their group's, which the first of it standing rolls."""
    fight, groups = draft.fight, dict[tuple[str, str], list[Creature]]()
    is_each = fight.settings.initiative_by == "each"
    for one in people if is_each else fight:
        groups.setdefault(_group_of(fight, one), []).append(one)
    wanted = {one.tag for one in people if not _is_current(fight, one)}
    for group in groups.values():
        if not (waiting := [one for one in group if one.tag in wanted]):
            continue
        known = [one.initiative for one in group if _is_current(fight, one) and not one.gone]
        roller = next((one for one in group if one.standing), group[0])
        has_a_roll = roller.standing or fight.settings.initiative_by != "side"
        number = known[0] if known else _roll(draft, roller) if has_a_roll else None
        for one in waiting:
            if number is not None or one.initiative is not None:
                why = {"shared": number or 0} if not is_each and one is not roller else {}
                draft.emit(InitiativeSet(who=one.tag, number=number, round=fight.round, why=why))


def welcome(draft: FileDraft, one: Creature) -> None:
    """A fixed number is theirs at once. Dice wait for the fight, or for their first round."""
    rules, fight = draft.fight.settings, draft.fight
    is_fixed = isinstance(one.sheet.initiative, int) and rules.initiative_by != "side"
    waits = rules.initiative_rolled != "once" and one.late
    if one.initiative is None and (is_fixed or (fight.running and not waits)):
        assign_numbers(draft, [one])
