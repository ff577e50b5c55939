"""The commands of games from files. A game has those that its file gives it a use for."""

from collections.abc import Sequence
from typing import Any

from affray_rules.commands.flow import INITIATIVE
from affray_rules.commands.health import PEOPLE
from affray_rules.commands.overrule import SELECTED, amend, set_field
from affray_rules.dice.expression import Expression
from affray_rules.engine.events.time import Ordered
from affray_rules.engine.model import named
from affray_rules.engine.orders import PASS
from affray_rules.engine.turns import finish_beat
from affray_rules.errors import Refusal
from affray_rules.games.shared.belongings import BELONGINGS
from affray_rules.language.command import Command, command
from affray_rules.language.library import Library
from affray_rules.language.slots import Choice, Number, Option, Rest, Slot, Who, among, on_shelf
from affray_rules.text import Line, counted, joined, line, percent
from affray_rules.words import folded

from . import checks
from .attacks import Manner, make_attack
from .counters import lower_stat, set_uses_left, spend, stat_left
from .creature import Creature, FileDraft, FileFight
from .damage import DamageSource, dice_by_type, roll_damage, strike
from .events import Resisting
from .preview import odds_against
from .rounds import finish_turn
from .saving_throws import deal_damage_after_save, make_save, save_chance
from .schema.formula import names_in
from .schema.game_file import GameFile
from .schema.sheet import Attack
from .slots import (
    MULTIATTACK,
    AttackManner,
    DamageAmount,
    DamageWords,
    Targets,
    WhichAttack,
    attack_options,
    counter_options,
    damage_words_slot,
)

ACTIVE = Who("who", by_key="active")


@command(
    "temp",
    PEOPLE,
    Rest("amount", example="5, or +5 to add to what they have"),
    topic="Combatants",
    about="Give temporary HP, in place of any they have",
    uses_library=True,
)
def temp(draft: FileDraft, library: Library, people: list[Creature], amount: str) -> None:
    for one in people:
        set_field(draft, library, one, "temp_hp", amount)


@command("pass", PEOPLE, topic="Orders", about="Note that they mean to do nothing")
def do_nothing(draft: FileDraft, people: list[Creature]) -> None:
    for one in people:
        draft.remark(one, f"{one.name} will pass", "dim")


@command(
    "pass",
    Who("who", many=True, by_key="active"),
    topic="Orders",
    about="End their turn with no attack, now or when it comes",
)
def pass_turn(draft: FileDraft, people: list[Creature]) -> None:
    fight, active = draft.fight, draft.fight.active
    for one in people:
        draft.emit(Ordered(who=one.tag, order=PASS, waits=not fight.round or one.done or one.late))
    if fight.running and active and any(one is active for one in people):
        finish_turn(draft, active)
        finish_beat(draft)


def _chosen(one: Creature, name: str) -> Sequence[Attack]:
    if not one.sheet.attacks:
        raise Refusal(f"{one.name} has no attacks on their sheet. Use `hit` for what they deal.")
    return [found] if (found := named(one.sheet.attacks, name)) else one.sheet.routine()


def _attack(edge: str) -> Command:
    def run(
        draft: FileDraft, one: Creature, targets: list[Creature], name: str, said: Manner
    ) -> None:
        attacks = _chosen(one, name)
        if not one.standing:
            raise Refusal(f"{one.name} is {one.status}, and cannot attack.")
        for target in targets:
            if target.gone or (target is one and not attacks[0].save):
                whom = "themselves" if target is one else f"{target.name}, who is {target.status}"
                raise Refusal(f"{one.name} cannot attack {whom}.")
        were_up = any(target.standing for target in targets)
        for made, attack in enumerate(attacks):
            targets = [
                each for each in targets if each.standing or not ((made and were_up) or each.gone)
            ]
            if not targets:
                left = counted(len(attacks) - made, "attack")
                draft.remark(one, f"{one.name} has {left} left, for another target", "warn")
                break
            make_attack(draft, one, attack, targets, said._replace(edge=said.edge or edge))

    def odds(
        fight: FileFight, one: Creature, targets: list[Creature], name: str, said: Manner
    ) -> Line:
        return odds_against(one, _chosen(one, name), targets, said._replace(edge=said.edge or edge))

    slots = (
        ACTIVE,
        Targets("target", many=True),
        WhichAttack("attack", attack_options, optional=True, default=MULTIATTACK),
        AttackManner("how", optional=True, default=Manner()),
    )
    about = (
        f"Attack with {edge}"
        if edge
        else "Attack at once: with no attack named, their whole routine"
    )
    return Command(edge or "attack", slots, run, about, "Orders", odds)


@command(
    "hit",
    PEOPLE,
    DamageAmount("amount"),
    damage_words_slot(),
    topic="Combatants",
    about="Damage that armor and resistances change",
)
def hit(draft: FileDraft, people: list[Creature], damage: Expression, kind: DamageWords) -> None:
    amounts = roll_damage(draft, None, dice_by_type(kind.of(damage)))
    for one in people:
        strike(draft, one, amounts, DamageSource(magic=kind.magic, critical=kind.critical))


def _save(rules: GameFile) -> Command:
    assert rules.save
    has_a_dc = "dc" in names_in(rules.save.roll, rules.save.need)
    first: list[Slot] = (
        [Choice("ability", among(*rules.abilities), synonyms=ABILITIES)] if rules.abilities else []
    )
    first += [Number("dc", 0, 9999)] * has_a_dc

    def against(given: Sequence[Any]) -> tuple[str, int]:
        return given[0] if rules.abilities else "", given[len(first) - 1] if has_a_dc else 0

    def run(draft: FileDraft, people: list[Creature], *given: Any) -> None:
        damage, kind, on_a_pass = given[len(first) :]
        amounts = roll_damage(draft, None, dice_by_type(kind.of(damage))) if damage else {}
        for one in people:
            if one.gone:
                raise Refusal(f"{one.name} is {one.status}, and makes no saves.")
            passed = make_save(draft, one, *against(given))
            deal_damage_after_save(
                draft, one, passed, amounts, on_a_pass == "half", DamageSource(magic=kind.magic)
            )

    def odds(fight: FileFight, people: list[Creature], *given: object) -> Line:
        chances = (
            f"{one.name} passes {percent(save_chance(one, *against(given)))}" for one in people[:4]
        )
        return joined(chances)

    on_a_pass = [
        Option("half", "a pass takes half the damage"),
        Option("none", "a pass takes none"),
    ]
    slots = (
        PEOPLE,
        *first,
        DamageAmount("amount", optional=True, asked=True),
        damage_words_slot(before_a_pass=True),
        Choice("half", lambda scope: on_a_pass, optional=True, asked=True),
    )
    return Command(
        "save", slots, run, "A save for each, and any damage that follows", "Rolls", odds
    )


ABILITIES = {
    word: word[:3]
    for word in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}


def _resist(draft: FileDraft, one: Creature) -> None:
    if draft.last_step and one.tag in draft.fight.everyone:
        earlier = [e for e in draft.last_step.events if isinstance(e, Resisting) and not e.used]
        for tag in dict.fromkeys([*(event.who for event in earlier), one.tag]):
            draft.emit(Resisting(who=tag))
        draft.last_step.decide(draft)
        if not draft.fight[one.tag].resisting and one.tag not in (event.who for event in earlier):
            return
    raise Refusal(f"In the last step, {one.name} failed no save that they could turn into a pass.")


resist = Command(
    "resist",
    (Who("who"),),
    _resist,
    "Spend a use to pass the save that they have just failed",
    "Rolls",
    revises=True,
)


def _test(rules: GameFile) -> Command:
    by_name = {check.name: check for check in rules.check}

    def run(draft: FileDraft, people: list[Creature], name: str) -> None:
        if gone := [one for one in people if one.gone]:
            raise Refusal(f"{gone[0].name} is {gone[0].status}, and rolls no checks.")
        for side in dict.fromkeys(one.side for one in people):
            checks.roll(draft, by_name[name], [one for one in people if one.side == side])

    def odds(fight: FileFight, people: list[Creature], name: str) -> Line:
        chances = ((one, checks.trial_of(one, by_name[name]).chance()) for one in people[:4])
        return joined(line(f"{one.name} passes {percent(chance)}") for one, chance in chances)

    slots = (PEOPLE, Choice("check", among(*by_name)))
    return Command(
        "test", slots, run, "Roll a check now, such as morale", "Rolls", odds, alias="check"
    )


COUNTER, HOW_MANY = Choice("counter", counter_options), Number("uses", 1, optional=True)


@command(
    "use",
    SELECTED,
    COUNTER,
    HOW_MANY,
    topic="Combatants",
    about="Spend one use of a counter, or so many",
)
def use(draft: FileDraft, one: Creature, name: str, amount: int | None) -> None:
    if counter := named(one.sheet.counters, name):
        spend(draft, one, counter, amount or 1)
    else:
        before = one.copy()
        lower_stat(draft, one, name, amount or 1)
        draft.fight.game.roster.after_edit(draft, one, before)


@command(
    "regain",
    SELECTED,
    COUNTER,
    HOW_MANY,
    topic="Combatants",
    about="Refill a counter, or give back so many uses",
)
def regain(draft: FileDraft, one: Creature, name: str, amount: int | None) -> None:
    if counter := named(one.sheet.counters, name):
        set_uses_left(
            draft, one, counter, min(counter.uses, counter.left + (amount or counter.uses))
        )
    else:
        lower_stat(draft, one, name, -(amount or getattr(one.sheet, name) - stat_left(one, name)))


@command(
    "counter",
    SELECTED,
    Choice("name", on_shelf("counter"), open=True),
    Number("uses", 0),
    Choice(
        "refill", among("sleep", "rest", "round", "turn start", "never"), optional=True, asked=True
    ),
    topic="Combatants",
    about="Give a counter, such as spell slots or arrows. With 0 uses, take it away",
    uses_library=True,
)
def give_counter(
    draft: FileDraft,
    library: Library,
    one: Creature,
    name: str,
    uses: int,
    refill: str | None,
) -> None:
    had = named(one.sheet.counters, name)
    base = (
        had.to_dict()
        if had
        else {"from": name}
        if name in library.names("counter")
        else {"name": name, "refill": "sleep"}
    )
    new = base | {"uses": uses, "spent": 0} | ({"refill": refill} if refill else {})
    others = [each.to_dict() for each in one.sheet.counters if folded(each.name) != folded(name)]
    amend(
        draft,
        library,
        one,
        {"counters": [*others, new] if uses else others},
        f"{name}: {counted(uses, 'use')}",
    )


@command("repair", PEOPLE, topic="Afterwards", about="Make their armor as new")
def repair(draft: FileDraft, people: list[Creature]) -> None:
    for one in people:
        lower_stat(draft, one, one.rules.wearing_stat, -getattr(one.sheet, one.rules.wearing_stat))


def commands_for(rules: GameFile) -> tuple[Command, ...]:
    has_edges = rules.has_attacks and rules.attack.roll
    found = [
        *([_attack(""), pass_turn] if rules.has_attacks else [do_nothing]),
        *(_attack(edge) for edge in ("advantage", "disadvantage") if has_edges),
        *([hit] if rules.armor or rules.damage_types else []),
        *([_save(rules)] if rules.save else []),
        *([resist] if rules.save and any(it.resists for it in rules.counter.values()) else []),
        *([_test(rules)] if rules.check else []),
        *([repair] if rules.wearing_stat else []),
    ]
    return (*found, temp, use, regain, give_counter, *INITIATIVE, *BELONGINGS)
