"""A game file's rules in sentences, for the help screen."""

import re
from collections.abc import Iterator

from affray_rules.text import counted, listed

from .checks import title
from .schema.game_file import STATUSES, Check, ConditionRule, GameFile, RollRule

WHO = {
    "everyone": "everyone",
    "foes": "foes",
    "players": "player characters",
    "listed": "those whose sheets list it",
}
WHEN = {
    "damaged": "on taking damage",
    "half health": "on falling to half health",
    "spilled": "when damage goes past 0 HP",
    "dying": "on each turn while dying",
    "turn start": "as their turn begins",
    "turn end": "as their turn ends",
    "first death": "at their side's first death",
    "half down": "when half their side is down",
    "ally down": "whenever an ally goes down",
}
WEAR = {
    "every hit": "falls by 1 at every hit",
    "when pierced": "falls by 1 when a blow gets through",
    "breaks": "falls to 0 when a blow gets through",
    "soaks": "falls by all that it stops",
}
CRITICAL = {
    "double dice": "rolls twice the dice",
    "double": "deals double",
    "highest": "deals the most that it can",
}


def _against(rule: RollRule) -> str:
    return f"{rule.roll}, needing {rule.need} or {'less' if rule.low else 'more'}"


def _the_round(rules: GameFile) -> Iterator[str]:
    rule = rules.initiative
    who = {
        "each": "Everyone rolls",
        "group": "Each group of copies rolls",
        "side": "Each side rolls",
    }
    when, first = (
        "every round" if rule.every_round else "once",
        "lowest" if rule.lowest_first else "highest",
    )
    if rule.dice:
        yield f"{who[rule.by]} {rule.dice} {when}. The {first} goes first."
    ties = "Ties go" if rule.dice else "The sides take turns, and the first goes"
    yield f"{ties} to the players' side." if rule.by == "side" else "Ties are in list order."
    yield (
        "Space makes the attack that is shown, and ends the turn. pass ends it with no attack."
        if rules.has_attacks
        else "Space ends a turn."
    )
    if rule.lair:
        yield f"A lair acts on {rule.lair}, and loses ties. To give someone one: set WHO lair yes."


def _attacks(rules: GameFile) -> Iterator[str]:
    rule = rules.attack
    if not rules.has_attacks:
        return
    yield f"An attack is {_against(rule)}." if rule.roll else "Blows always land."
    for natural, outcome in ((rule.always_hits, "hits"), (rule.always_misses, "misses")):
        if natural is not None:
            yield f"A natural {natural} always {outcome}."
    if rule.critical is not None:
        yield f"A critical hit, on a natural {rule.critical}, {CRITICAL[rule.critical_damage]}."
    if rule.adds:
        yield f"A hit adds {rule.adds} to its damage."
    if rule.least_damage:
        yield f"A hit deals at least {rule.least_damage}."


def _damage(rules: GameFile) -> Iterator[str]:
    zero, armor = rules.zero, rules.armor
    if rules.damage_types:
        yield "For each type, immunity makes it 0, resistance halves it, vulnerability doubles it."
    if armor:
        wear = (
            f" Their {armor.wearing_stat} {WEAR[armor.wears]}, until repaired."
            if armor.wearing_stat
            else ""
        )
        yield f"Armor takes {armor.subtracts} off each blow.{wear}"
    end = (
        f"Damage past 0 HP lowers {zero.spills_into}. When that is 0,"
        if zero.spills_into
        else "At 0 HP"
    )
    yield "Temporary HP goes first."
    yield f"{end} a foe is {zero.foes}, and a player character is {zero.players}."
    if zero.killed_by:
        yield f"Damage past 0 that comes to {zero.killed_by} kills outright."
    if rules.save:
        bonus = f" The bonus is {rules.save.bonus}, unless their sheet gives one." * bool(
            rules.abilities
        )
        yield f"A save is {_against(rules.save)}.{bonus}"
    yield f"Sleep heals {'everything' if rules.sleep_heals == 'hp' else rules.sleep_heals}."


def _fate(fate: str) -> str:
    return f"leaves them {fate}" if fate in STATUSES else f"gives the condition {fate}"


def _check(check: Check) -> str:
    when = listed((WHEN[trigger] for trigger in check.when), "or")
    whom = WHO[check.who] + (f" while {check.only_if}" if check.only_if else "")
    said = [f"The {title(check)} is {_against(check)}{', once for a side' * (check.by == 'side')}."]
    said.append(f"It is for {whom}, {when}." if when else "It is rolled when you ask, with test.")
    effects = [check.fail and _fate(check.fail), check.ends and f"ends {check.ends}"]
    if failing := listed(filter(None, effects)):
        said.append(f"Failing {counted(check.failures, 'time')} {failing}.".replace(" 1 time", ""))
    said += [f"Each failure takes {amount} off {stat}." for stat, amount in check.loses.items()]
    effects = [
        check.success and _fate(check.success),
        check.success_ends and f"ends {check.success_ends}",
    ]
    if passing := listed(filter(None, effects)):
        said.append(f"Passing {counted(check.successes, 'time')} {passing}.".replace(" 1 time", ""))
    naturals = {"heals 1 HP": check.revives_on, "is two failures": check.fails_twice_on}
    said += [
        f"A natural {natural} {does}." for does, natural in naturals.items() if natural is not None
    ]
    return (
        " ".join(said)
        + " Damage at 0 HP is a failure, and a critical hit two." * check.damage_fails
    )


def effects_of(rule: ConditionRule) -> str:
    effects = [
        rule.about,
        *(f"{stat} {amount:+}" for stat, amount in rule.modifiers.items()),
        rule.attacks and f"attacks at {rule.attacks}",
        rule.attacked and f"attacked at {rule.attacked}",
        "loses the turn" * rule.loses_turn,
        rule.fails_saves
        and f"fails {listed(rule.fails_saves).upper().replace('AND', 'and')} saves",
        rule.damage and f"takes {rule.damage} a turn",
        rule.heals and f"heals {rule.heals} a turn",
        "keeps up what is given while WHO" * rule.sustains,
    ]
    return "; ".join(str(effect) for effect in effects if effect)


def _as_text(sentence: str) -> str:
    """Nothing in a user's file is read as Markdown, or reaches the terminal as a control."""
    printable = "".join(letter if letter.isprintable() else " " for letter in sentence)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable)


def reference(rules: GameFile) -> str:
    counters = [
        f"{name}: {it.uses}, for {WHO[it.who]}. Refill: {it.refill}."
        for name, it in rules.counter.items()
    ]
    conditions = [
        f"{name}: {effects_of(it) or 'a reminder'}." for name, it in rules.condition.items()
    ]
    sections = {
        "The round": list(_the_round(rules)),
        "Attacks": list(_attacks(rules)),
        "Damage": list(_damage(rules)),
        "Checks": list(map(_check, rules.check)),
        "Counters": [*counters, "counter gives someone one, use spends it, and regain refills it."],
        "Conditions": [
            "They last some rounds, until someone's turn starts or ends, or until cleared.",
            *conditions,
        ],
    }
    return "".join(
        f"## {heading}\n" + "".join(f"- {_as_text(sentence)}\n" for sentence in sentences)
        for heading, sentences in sections.items()
        if sentences
    )
