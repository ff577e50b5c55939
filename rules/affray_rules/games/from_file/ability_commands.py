"""The commands that use abilities: attacking, casting, and getting free or away."""

from collections.abc import Sequence

from affray_rules.commands.overrule import SOMEONE
from affray_rules.dice.terms import Sum
from affray_rules.engine.fight import Combatant
from affray_rules.engine.model import named
from affray_rules.errors import Refusal
from affray_rules.language.command import Command, command
from affray_rules.language.library import Library
from affray_rules.language.slots import Number, Scope, Who
from affray_rules.text import Line, counted, line, percent
from affray_rules.words import quote

from .abilities.acting import act
from .abilities.costs import cost_of
from .abilities.nearness import aim_of, is_next_to
from .abilities.use import Manner, Use, lacks_what_it_needs
from .binding import binding_of
from .conditions import end_condition
from .creature import Creature, FileDraft, FileFight
from .events import Aimed, CheckDecided, Spent
from .moves import FOR_ANOTHER_TARGET, MULTIATTACK, swings_of
from .preview import odds_against
from .schema.abilities import Action, Attack
from .schema.influence import MAGIC
from .schema.vocabulary import UNTYPED
from .slots import AttackManner, Targets, WhichAttack, attack_options
from .spell_slots import (
    SpellLevel,
    SpellTargets,
    WhichSpell,
    find_spell,
    level_options,
    spell_options,
)
from .trial import Trial


def _those_standing(scope: Scope) -> list[Combatant]:
    """Return those who could act, with the player characters first."""
    return sorted((one for one in scope.fight if one.standing), key=lambda c: not c.sheet.player)


def _casters(scope: Scope) -> list[Combatant]:
    return [one for one in _those_standing(scope) if scope.fight.game.panes.casts_spells(one)]


ACTIVE = Who("who", by_key="active", likely=_those_standing)
MOST_BONUS = 100


def _unlisted_attack(words: str) -> Attack:
    """Return an attack for someone whose sheet has none. `words` give its type, such as "fire".

    Its die is never thrown: it only stands where the total will be called.
    """
    kind = words.removeprefix(f"{MAGIC} ")
    return Attack(name=f"{words} blow".lstrip(), damage=f"1d6 {kind}".rstrip(), magic=kind != words)


def _chosen_attacks(one: Creature, name: str) -> Sequence[Attack]:
    """Return their attack of this name, or else their whole routine."""
    if not one.sheet.routine():
        return [_unlisted_attack("" if name in (MULTIATTACK, UNTYPED) else name)]
    if attack := named(one.sheet.attacks, name):
        return swings_of(one.sheet, attack)
    return one.sheet.routine()


def _check_can_act(one: Creature, action: Action, targets: list[Creature], verb: str) -> None:
    if not one.standing:
        raise Refusal(f"{one.name} is {one.status}, and cannot {verb}.")
    for target in targets if action.aimed_at != "self" else ():
        is_out_of_reach = target.gone and action.fate != "revived"
        if is_out_of_reach or (target is one and action.rolls_to_hit):
            whom = "themselves" if target is one else f"{target.name}, who is {target.status}"
            on = " on" if verb == "cast" else ""
            raise Refusal(f"{one.name} cannot {verb}{on} {whom}.")


def _warn_of_irregular(
    draft: FileDraft, one: Creature, actions: Sequence[Action], targets: list[Creature]
) -> None:
    """Warn of whatever the rules have against an action that the GM has let through."""
    fight, action = draft.fight, actions[0]
    warnings = []
    if one.why_turn_is_lost:
        warnings.append(f"{one.name} is {one.why_turn_is_lost}, and by the rules cannot act")
    if fight.active is one and one.sheet.is_off_turn(action):
        warnings.append(f"{action.name} is meant for the turns of others")
    if _takes_a_reaction(fight, one, action) and "reaction" in one.spent:
        warnings.append(f"{one.name} has already used their reaction")
    if action.answers == "a hit":
        react = f"react {quote(one.name)} {quote(action.name)}"
        warnings.append(
            f"This leaves the last hit as it was. To answer that, undo and type: {react}"
        )
    if len(actions) > 1 and (why := one.bearing.first_with("one_attack")):
        warnings.append(f"{one.name} has only one attack a turn: {why}")
    if len(actions) == 1 and any(lacks_what_it_needs(action, target) for target in targets):
        warnings.append(f"{action.name} is meant for someone who is {' or '.join(action.needs)}")
    if one.sheet.hidden and action.aimed_at == "foes":
        warnings.append(
            f"{one.name} is hidden from the players. To show them: reveal {quote(one.name)}"
        )
    for warning in warnings:
        draft.remark(one, warning, "warn")


def _takes_a_reaction(fight: FileFight, one: Creature, action: Action) -> bool:
    is_off_turn = fight.running and fight.active is not one and not one.sheet.is_off_turn(action)
    return action.takes == "reaction" or (is_off_turn and one.rules.attack.reactions)


def _make_attacks(
    draft: FileDraft, one: Creature, attacks: Sequence[Attack], targets: list[Creature], how: Manner
) -> None:
    """Make these attacks in turn, for as long as any of the targets is left.

    Those who are down are spared all but the first, unless all were down from the start.
    """
    were_standing = any(target.standing for target in targets)
    blows = 0
    for made, attack in enumerate(attacks):
        if made and were_standing:
            targets = [target for target in targets if target.standing]
        elif made:
            targets = [target for target in targets if not target.gone]
        if not one.standing:
            break
        was_the_last = draft.most_attacks is not None and blows >= draft.most_attacks
        if not targets or was_the_last:
            left = counted(len(attacks) - made, "attack")
            draft.remark(one, f"{one.name} has {left} {FOR_ANOTHER_TARGET}", "warn")
            break
        if len(attacks) > 1 and lacks_what_it_needs(attack, targets[0]):
            remark = f"No {attack.name}: {targets[0].name} is not {' or '.join(attack.needs)}"
            draft.remark(one, remark, "dim")
            continue
        act(draft, one, attack, targets, how)
        blows += len(targets) if attack.rolls_to_hit else 1


def attack_command(edge: str = "") -> Command:
    """Make the command `attack`, or with an edge the command `advantage` or `disadvantage`."""

    def with_default_edge(one: Creature, manner: Manner) -> Manner:
        if manner.edge in ("advantage", "disadvantage") and not one.rules.attack.roll:
            raise Refusal(f"Blows always land in this game, so there is no {manner.edge}.")
        return manner._replace(edge=manner.edge or edge, is_unlisted=not one.sheet.routine())

    def run(
        draft: FileDraft, one: Creature, targets: list[Creature], name: str, manner: Manner
    ) -> None:
        attacks = _chosen_attacks(one, name)
        _check_can_act(one, attacks[0], targets, "attack")
        _warn_of_irregular(draft, one, attacks, targets)
        is_a_reaction = len(attacks) == 1 and _takes_a_reaction(draft.fight, one, attacks[0])
        _make_attacks(draft, one, attacks, targets, with_default_edge(one, manner))
        if is_a_reaction and "reaction" not in one.spent:
            draft.emit(Spent(who=one.tag, what="reaction"))

    def odds(
        fight: FileFight, one: Creature, targets: list[Creature], name: str, manner: Manner
    ) -> Line:
        how = with_default_edge(one, manner)
        if how.is_unlisted:
            return ()
        uses = [Use.of(one, attack, how) for attack in _chosen_attacks(one, name)]
        return odds_against(fight, uses, targets)

    slots = (
        ACTIVE,
        Targets("target", many=True),
        WhichAttack("attack", attack_options, optional=True, default=MULTIATTACK),
        AttackManner("how", optional=True, default=Manner()),
    )
    if edge:
        return Command(edge, slots, run, f"Attack with {edge}", "Orders", odds)
    about = "Attack at once: with no attack named, their whole routine"
    return Command("attack", slots, run, about, "Orders", odds)


def _targets_of_spell(
    one: Creature, spell: Action, targets: list[Creature] | None
) -> list[Creature]:
    """Return those whom a spell is cast on. One that harms nobody needs nobody named."""
    if targets:
        return targets
    if spell.aimed_at == "foes" and spell.has_effects:
        raise Refusal(f"Say whom {spell.name} is cast on: {cast.usage}.")
    return [one]


def _preview_cast(
    fight: FileFight,
    library: Library,
    one: Creature,
    name: str,
    targets: list[Creature] | None,
    level: str | None,
    manner: Manner,
) -> Line:
    spell = find_spell(one, library, name)
    use = Use.of(one, spell, manner, cost_of(one, spell, int(level or 0)).slot)
    return odds_against(fight, [use], _targets_of_spell(one, spell, targets))


@command(
    "cast",
    Who("who", by_key="active", likely=lambda scope: _casters(scope) or _those_standing(scope)),
    WhichSpell("spell", spell_options),
    SpellTargets("target", optional=True),
    SpellLevel("level", level_options, optional=True),
    AttackManner("how", optional=True, default=Manner()),
    topic="Orders",
    about="Cast a spell at once, with the lowest slot that serves or one of that level",
    odds=_preview_cast,
    uses_library=True,
)
def cast(
    draft: FileDraft,
    library: Library,
    one: Creature,
    name: str,
    given: list[Creature] | None,
    level: str | None,
    manner: Manner,
) -> None:
    spell = find_spell(one, library, name)
    targets = _targets_of_spell(one, spell, given)
    _check_can_act(one, spell, targets, "cast")
    _warn_of_irregular(draft, one, [spell], targets)
    if not named(one.sheet.list_of_spells, name):
        remark = f"{name} is not on {one.name}'s sheet, so it is the library's"
        if spell.rolls_to_hit:
            remark += f", at {one.sheet.bonus_of_spells:+} to hit"
        draft.remark(one, remark, "dim")
    act(draft, one, spell, targets, manner, int(level or 0))


def _escape_trial(one: Creature, bonus: int | None) -> tuple[str, Trial]:
    """Return the name of the condition that they can escape, and the roll for it, or refuse."""
    rule = one.rules.save
    assert rule and rule.escape
    if not one.standing:
        raise Refusal(f"{one.name} is {one.status}, and cannot try to escape.")
    for condition in one.conditions:
        if dc := binding_of(condition).escape:
            roll = one.work_out(rule.escape)
            roll = roll if bonus is None else roll._replace(bonus=bonus)
            return condition.name, Trial(roll, Sum((), dc))
    raise Refusal(f"{one.name} is in nothing that has a DC to escape. To end a condition: clear")


def _preview_escape(fight: FileFight, one: Creature, bonus: int | None) -> Line:
    _, trial = _escape_trial(one, bonus)
    return line(f"{trial.roll} against {trial.need}: {percent(trial.chance())}")


@command(
    "escape",
    ACTIVE,
    Number("bonus", low=-MOST_BONUS, high=MOST_BONUS, optional=True, asked=True),
    topic="Orders",
    about="Try to get out of a grapple or a web, with their best score or this whole bonus",
    odds=_preview_escape,
)
def escape(draft: FileDraft, one: Creature, bonus: int | None) -> None:
    name, trial = _escape_trial(one, bonus)
    passed = trial.throw(draft, one, "escape").margin >= 0
    draft.emit(CheckDecided(who=one.tag, check="check to escape", passed=passed))
    if passed:
        end_condition(draft, one, name)
    if draft.fight.active is one:
        draft.emit(Spent(who=one.tag, what="action", attacks_made=1))


@command("apart", SOMEONE, topic="Combatants", about="Say that no foe is next to them")
def apart(draft: FileDraft, one: Creature) -> None:
    near = [other for other in draft.fight if other is not one and is_next_to(one, other)]
    if not near:
        raise Refusal(f"Nobody is taken to be next to {one.name}.")
    for each in (one, *near):
        aim = aim_of(each)
        if aim and (each is one or aim == one.tag):
            draft.emit(Aimed(who=each.tag, target=aim, from_afar=True))
    draft.remark(one, f"No foe is next to {one.name}", "dim")
