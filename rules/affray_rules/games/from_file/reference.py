"""Putting a game file's rules into sentences, for the help screen."""

import re
from collections.abc import Iterator

from affray_rules.text import counted, format_modifiers, listed

from .checks import title_of
from .schema.game_file import STATUSES, Check, ConditionRule, GameFile, RollRule

WHO = {
    "everyone": "everyone",
    "foes": "foes",
    "players": "player characters",
    "listed": "those whose sheets list it",
}
WHO_ROLLS = {
    "each": "Everyone rolls",
    "group": "Each group of copies rolls",
    "side": "Each side rolls",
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
ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def write_reference(rules: GameFile) -> str:
    """Return the game's rules as Markdown, with a list of sentences under each heading."""
    sections = {
        "The round": list(_describe_round(rules)),
        "Attacks": list(_describe_attacks(rules)),
        "Damage": list(_describe_damage(rules)),
        "Spells and traits": list(_describe_abilities(rules)),
        "Checks": [" ".join(_describe_check(check)) for check in rules.check],
        "Counters": list(_describe_counters(rules)),
        "Rests and experience": list(_describe_afterwards(rules)),
        "Conditions": list(_describe_conditions(rules)),
    }
    lines = []
    for heading, sentences in sections.items():
        if sentences:
            lines.append(f"## {heading}\n")
            lines += [f"- {_escape(sentence)}\n" for sentence in sentences]
    return "".join(lines)


def _escape(sentence: str) -> str:
    """Keep words from a user's file from being read as Markdown, or as controls by the terminal."""
    printable = "".join(letter if letter.isprintable() else " " for letter in sentence)
    return ASCII_PUNCTUATION.sub(r"\\\g<0>", printable)


def _describe_roll(rule: RollRule) -> str:
    return f"{rule.roll}, needing {rule.need} or {'less' if rule.low else 'more'}"


def _describe_round(rules: GameFile) -> Iterator[str]:
    rule = rules.initiative
    if rule.dice:
        how_often = "every round" if rule.every_round else "once"
        first = "lowest" if rule.lowest_first else "highest"
        yield f"{WHO_ROLLS[rule.by]} {rule.dice} {how_often}. The {first} goes first."
    if rule.by != "side":
        yield "Ties are in list order."
    elif rule.dice:
        yield "Ties go to the players' side."
    else:
        yield "The sides take turns, and the first goes to the players' side."
    if rules.has_attacks:
        yield (
            "Space makes the attack that is shown, and ends the turn. pass ends it with no attack."
        )
    else:
        yield "Space ends a turn."
    if rule.lair:
        yield f"A lair acts on {rule.lair}, and loses ties. To give someone one: set WHO lair yes."


def _describe_attacks(rules: GameFile) -> Iterator[str]:
    if not rules.has_attacks:
        return
    rule = rules.attack
    yield f"An attack is {_describe_roll(rule)}." if rule.roll else "Blows always land."
    if rule.always_hits is not None:
        yield f"A natural {rule.always_hits} always hits."
    if rule.always_misses is not None:
        yield f"A natural {rule.always_misses} always misses."
    if rule.critical is not None:
        yield f"A critical hit, on a natural {rule.critical}, {CRITICAL[rule.critical_damage]}."
    if rule.adds:
        yield f"A hit adds {rule.adds} to its damage."
    if rule.least_damage:
        yield f"A hit deals at least {rule.least_damage}."


def _describe_abilities(rules: GameFile) -> Iterator[str]:
    if not rules.has_attacks:
        return
    yield "After a hit come the target's save, then any further damage, then any condition."
    yield "A save that ends a condition is rolled as its bearer's turn ends."
    if rules.save and rules.save.escape:
        yield f"escape rolls {rules.save.escape} against a grapple's DC, as their action."
    yield "cast spends the lowest slot that serves, unless you give a level."
    yield "A spell that is still going is cast again for no slot."
    if rules.one_slot_a_turn:
        yield "After a spell as a bonus action, Space casts only a cantrip."
    yield "Traits work by themselves. What is not played is a reminder in the log."
    yield "react takes the last step again, with the same dice and a reaction in it."
    yield "Two are next to each other if either's last attack was at the other, and not ranged."
    yield "apart says that they are not, and flat takes away an advantage."


def _describe_damage(rules: GameFile) -> Iterator[str]:
    if rules.damage_types:
        yield "For each type, immunity makes it 0, resistance halves it, vulnerability doubles it."
    if armor := rules.armor:
        text = f"Armor takes {armor.subtracts} off each blow."
        if armor.wearing_stat:
            text += f" Their {armor.wearing_stat} {WEAR[armor.wears]}, until repaired."
        yield text
    yield "Temporary HP goes first."
    zero = rules.zero
    fates = f"a foe is {zero.foes}, and a player character is {zero.players}"
    if zero.spills_into:
        yield f"Damage past 0 HP lowers {zero.spills_into}. When that is 0, {fates}."
    else:
        yield f"At 0 HP {fates}."
    if zero.killed_by:
        yield f"Damage past 0 that comes to {zero.killed_by} kills outright."
    if zero.counts_as:
        yield f"The dying and the unconscious have the effects of the condition {zero.counts_as}."
    if rules.save:
        text = f"A save is {_describe_roll(rules.save)}."
        if rules.abilities:
            text += f" The bonus is {rules.save.bonus}, unless their sheet gives one."
        yield text
    yield f"Sleep heals {'everything' if rules.sleep_heals == 'hp' else rules.sleep_heals}."
    if ended := ["temporary HP"] * rules.sleep.ends_temp_hp + list(rules.sleep.ends):
        yield f"It ends {listed(ended)}."
    if not rules.sleep.helps_the_dying:
        yield "The dying get nothing from it."


def _describe_check(check: Check) -> Iterator[str]:
    shared = ", once for a side" if check.by == "side" else ""
    yield f"The {title_of(check)} is {_describe_roll(check)}{shared}."
    if check.when:
        whom = WHO[check.who]
        if check.only_if:
            whom += f" while {check.only_if}"
        when = listed((WHEN[trigger] for trigger in check.when), "or")
        yield f"It is for {whom}, {when}."
    else:
        yield "It is rolled when you ask, with test."
    if check.fail or check.ends:
        yield _describe_result("Failing", check.failures, check.fail, check.ends)
    for stat, amount in check.loses.items():
        yield f"Each failure takes {amount} off {stat}."
    if check.success or check.success_ends:
        yield _describe_result("Passing", check.successes, check.success, check.success_ends)
    if check.revives_on is not None:
        yield f"A natural {check.revives_on} heals 1 HP."
    if check.fails_twice_on is not None:
        yield f"A natural {check.fails_twice_on} is two failures."
    if check.damage_fails:
        yield "Damage at 0 HP is a failure, and a critical hit two."


def _describe_result(result: str, times: int, fate: str | None, ends: str | None) -> str:
    """Return a sentence that says what failing or passing a check so many times does."""
    effects = []
    if fate in STATUSES:
        effects.append(f"leaves them {fate}")
    elif fate:
        effects.append(f"gives the condition {fate}")
    if ends:
        effects.append(f"ends {ends}")
    if times > 1:
        result += f" {counted(times, 'time')}"
    return f"{result} {listed(effects)}."


def _describe_counters(rules: GameFile) -> Iterator[str]:
    for name, rule in rules.counter.items():
        yield f"{name}: {rule.uses}, for {WHO[rule.who]}. Refill: {rule.refill}."
    yield "counter gives someone one, use spends it, and regain refills it."


def _describe_afterwards(rules: GameFile) -> Iterator[str]:
    yield "rest short refills the counters that a rest does, and rest long is a night's sleep."
    if any(rule.heals for rule in rules.counter.values()):
        yield "hitdice spends hit dice to heal, once the fight has ended."
    if rules.experience:
        yield "award alone shares out the XP of the beaten foes, and levelup gains a level."
        yield f"Levels need this much XP: {', '.join(map(str, rules.experience.levels))}."


def _describe_conditions(rules: GameFile) -> Iterator[str]:
    yield "They last some rounds, until someone's turn starts or ends, or until cleared."
    for name, rule in rules.condition.items():
        yield f"{name}: {describe_effects(rule) or 'a reminder'}."


def describe_effects(rule: ConditionRule) -> str:
    """Return all that a condition does, in a few words, or an empty string if it does nothing."""
    effects = []
    if rule.about:
        effects.append(rule.about)
    if rule.modifiers:
        effects.append(format_modifiers(rule.modifiers))
    effects += rule.describe_influence()
    if rule.damage:
        effects.append(f"takes {rule.damage} a turn")
    if rule.heals:
        effects.append(f"heals {rule.heals} a turn")
    if rule.sustains:
        effects.append("keeps up what is given while WHO")
    return "; ".join(effects)
