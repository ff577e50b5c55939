"""The clauses about hit points: damage, the saves that lessen it, draining, healing and death."""

import re

from affray_rules.dice.expression import parse_dice
from affray_rules.errors import Refusal
from affray_saves.importing.prose.reading import Outcome, Reading, clause, join_damage
from affray_saves.importing.prose.words import (
    ANY_DC,
    DAMAGE,
    DAMAGE_TYPE,
    DAMAGES,
    HIT_POINTS,
    OWNER,
    SAVE,
    SAVING_THROW,
    dice_in,
    figures_in,
    pattern,
)

ROUNDS_UNTIL_A_LONG_REST = 4800
TAKES = r"(?:(?:takes?|taking|suffers?|deals?|dealing|for) )?(?:an (?:extra|additional) )?"
FAILURE = rf"(?:on a (?:fail(?:ure|ed (?:one|{SAVING_THROW}))?)|if (?:it|they) fails?)"
SUCCESS = (
    rf"(?:(?:on|with|upon) (?:an? )?(?:success(?:ful (?:one|{SAVING_THROW}))?|save|pass)"
    r"|if (?:it |they )?(?:succeeds?|saves?|saved|pass(?:es)?|successful))"
)
HALF = (
    r"(?:(?:takes?|taking) )?(?:only )?(?:half|halved)(?: as much| that much| of that| that| the)?"
    rf"(?: (?P<type>{DAMAGE_TYPE}))?(?: damage)?(?: only)?"
)
EACH_TURN = r"at the (?:start|beginning|end) of (?:each of )?(?:its|their|the [\w ]{1,30}'s) turns?"
ONE_GROUP = pattern(DAMAGE)
TYPE_OF_A_GROUP = pattern(
    rf"(?P<known>{DAMAGE_TYPE})|(?!magical|of)\b(?P<other>[a-z]{{2,}}) damage"
)
AVERAGE = re.compile(r"(\d+) ?\(")
MORE_THAN_A_PROVISO = pattern(
    rf"\b(?:{SAVING_THROW}|half|recharges?|times|(?:start|end) of|and (?:is|has|must|takes|be))\b"
)


def amount_in(words: str, guesses: list[str]) -> str:
    """Return the dice of `7 (2d6)`, or else its number, and say if the two disagree."""
    dice = dice_in(words)
    if not dice:
        return str(re.findall(r"\d+", words)[0])
    try:
        average = AVERAGE.match(words)
        if average and abs(int(average[1]) - parse_dice(dice[0]).mean()) > 1:
            guesses.append(f"{dice[0]} does not average {average[1]}, and it took the dice.")
    except Refusal:
        pass  # The sheet will refuse such dice, and say why.
    return dice[0]


def groups_in(words: str, guesses: list[str]) -> list[str]:
    """Return each group of damage in some words as a sheet writes it, such as `2d6+1 fire`."""
    groups = []
    for group in ONE_GROUP.findall(words):
        found = TYPE_OF_A_GROUP.search(group)
        damage_type = (found["known"] or found["other"]).lower() if found else ""
        if " or " in group:
            guesses.append("Of a choice of damage types, it took the first.")
        amount = amount_in(group, guesses)
        if damage_type and amount.count("d") > 1:
            guesses.append(f"All of {amount} is taken as {damage_type} damage.")
        groups.append(f"{amount} {damage_type}".rstrip())
    return groups


def _type_of(group: str) -> str:
    return group.partition(" ")[2]


@clause(
    rf"{TAKES}(?P<damage>{DAMAGE})(?P<chosen> of the type chosen[\w ]*)?"
    r"(?: with its [a-z]+| if the target is a creature$)?"
    rf"(?: in melee| on a hit| to the target| \([\w' ]+ choice\)| {FAILURE})?"
    rf"(?!,? \(?(?:{SAVE}|save)\)?,? \(?(?:for half|halves|half|negates))"
)
def plain_damage(reading: Reading, found: re.Match[str]) -> bool:
    """Read "takes 7 (2d6) fire damage on a failed save"."""
    if not reading.takes_effects or reading.ending:
        return False
    if found["chosen"]:
        reading.guesses.append("Its type of damage is yours to choose, and is left untyped.")
    groups = groups_in(found["damage"], reading.guesses)
    if "extra" in found[0].lower() and "damage" in reading.ability and not _type_of(groups[0]):
        groups = [f"{groups[0]} {_type_of(reading.ability['damage'][0])}".rstrip()]
    reading.part().setdefault("damage", []).extend(groups)
    return True


@clause(
    rf"{TAKES}(?P<damage>{DAMAGE})(?:"
    rf" (?:on a failed|(?:if (?:it|they|the target) fails?"
    rf"|unless (?:it|they|the target) (?:succeeds? on|makes?|pass(?:es)?)) an?) (?P<save>{SAVE})"
    rf"|,? \(?(?P<short>{SAVE})\)?,? \(?"
    rf"(?:(?P<half>for half(?: damage)?|halves|{HALF} {SUCCESS}|half(?=$|[,)]))|negates))"
)
def damage_before_its_save(reading: Reading, found: re.Match[str]) -> bool:
    """Read "10 poison damage on a failed DC 12 Con save", or "4d6 fire (DC 13 Dex for half)"."""
    if not reading.takes_effects:
        return False
    reading.open_save(found["save"] or found["short"])
    reading.gate["damage"] = groups_in(found["damage"], reading.guesses)
    if found["half"]:
        reading.gate["half"] = True
    reading.ends_the_outcome = True
    return True


@clause(
    rf"(?P<instead>or )?{TAKES}(?P<damage>{DAMAGES})(?: instead)?,? "
    r"(?P<proviso>(?:if|when|while|with|in|at|against|on a crit\w*)\b[^,;—()]*?)",
    ending=r"(?=$|[,;—)]| plus )",
)
def damage_with_a_proviso(reading: Reading, found: re.Match[str]) -> bool:
    """Read "or 8 (1d10 + 3) slashing damage if used with two hands", or "plus ... if"."""
    proviso = found["proviso"]
    groups = reading.current_part.get("damage")
    if not (reading.takes_effects and groups) or reading.limits:
        return False
    if figures_in(proviso) or MORE_THAN_A_PROVISO.search(proviso):
        return False
    if reading.is_granted(proviso):
        others = groups_in(found["damage"], reading.guesses)
        is_added = re.search(r"(?i)(?:plus|and|\+) $", found.string[: found.start()])
        if is_added or re.search("(?i)extra|additional", found[0]):
            groups += others
        else:
            types = set(map(_type_of, others))
            kept = [group for group in groups if _type_of(group) not in types]
            groups[:] = others + kept if len(kept) < len(groups) else others
    return True


@clause(
    rf"(?P<short>(?:save )?for half|save halves|(?<=\d )half$)"
    rf"|(?P<either>or )?{HALF}(?P<success> {SUCCESS})?"
)
def half_on_a_pass(reading: Reading, found: re.Match[str]) -> bool:
    """Read "or half as much on a success", in any of its wordings."""
    gate = reading.gate
    is_for_a_pass = found["either"] or found["success"] or found["short"]
    if not (is_for_a_pass or reading.outcome is Outcome.PASSES) or "save" not in gate:
        return False
    if reading.has_lost_the_thread or (found["type"] and len(gate.get("damage", ())) > 1):
        return False
    gate["half"] = True
    if is_for_a_pass and "damage" in gate:
        reading.outcome = Outcome.UNCLEAR
    return True


@clause(
    rf"(?:{TAKES}(?P<damage>{DAMAGES})|loses? (?P<loss>{HIT_POINTS}) hit points)"
    rf"(?: (?P<timing>{EACH_TURN}|each (?:turn|round)))?(?: due to [a-z ]{{1,30}})?"
)
def ongoing_damage(reading: Reading, found: re.Match[str]) -> bool:
    """Read "takes 7 (2d6) acid damage at the start of each of its turns", under a condition."""
    timing = (found["timing"] or reading.timing).lower()
    lasting = reading.lasting
    if not (timing and (reading.during or reading.outcome is Outcome.LANDS)):
        return False
    if not lasting:
        if "condition" in reading.current_part or not found["timing"]:
            return False
        lasting = reading.lasting = reading.part()
        lasting["condition"] = "wounded"
    if "'s" in timing and not re.search("target|creature", timing):
        reading.guesses.append("Damage on each of its own turns is dealt on its victim's instead.")
    if found["loss"]:
        damage = amount_in(found["loss"], reading.guesses)
    else:
        damage = join_damage(groups_in(found["damage"], reading.guesses), reading.guesses)
    when = "turn end" if "the end" in timing else "turn start"
    name = f"{lasting['condition'].capitalize()} damage"
    harm = {"name": name, "when": when, "aim": "self", "damage": damage}
    lasting.setdefault("grants", []).append(harm)
    return True


@clause(
    r"(?:(?:has|have) its|its|the (?:target|creature)'s) hit point maximum "
    r"(?:is reduced|reduced|decreases) by (?:an amount equal to )?the "
    rf"(?:(?P<type>{DAMAGE_TYPE}) )?damage (?:taken|dealt)"
)
def drain(reading: Reading, found: re.Match[str]) -> bool:
    """Read "its hit point maximum is reduced by an amount equal to the damage taken"."""
    source = reading.gate if "damage" in reading.gate else reading.ability
    groups = source.get("damage", [])
    counted = [group for group in groups if (found["type"] or "").lower() in group]
    if not (reading.takes_effects and counted) or source.get("half"):
        return False
    is_some_of_it = counted != groups
    if is_some_of_it and source is not reading.gate:
        return False
    fields = {"condition": "drained", "modifiers": {"hp": "-damage"}, "stacks": True}
    fields |= {"rounds": ROUNDS_UNTIL_A_LONG_REST, "length": "8 hours"}
    if is_some_of_it:  # Dealt apart, it is the only damage that the drain sees.
        source["damage"] = [group for group in groups if group not in counted]
        fields["damage"] = counted
    part = reading.part()
    if is_some_of_it or "condition" in part:
        part = reading.add_rider({})
    part.update(fields)
    reading.lasting = part
    return True


@clause(
    r"(?:the|this) reduction lasts until (?:(?:the \w+|it) finishes a long rest|(?P<other>.*))"
    r"|dies if (?:this \w+ reduces )?its hit point maximum (?:is reduced )?to 0"
)
def end_of_a_drain(reading: Reading, found: re.Match[str]) -> bool:
    """Pass over what every drain does anyway. If a rest does not end it, it is the GM's to end."""
    drained = reading.lasting
    if not (drained and drained["condition"] == "drained"):
        return False
    if found["other"]:
        drained.pop("rounds", None)
        drained.pop("length", None)
        reading.leave(found[0])
    return True


@clause(
    rf"{OWNER} regains (?:(?P<amount>{HIT_POINTS}) hit points"
    r"|hit points equal to (?:that amount|the damage (?:dealt|taken|the \w+ takes)))"
)
def feeding(reading: Reading, found: re.Match[str]) -> bool:
    """Read "the vampire regains hit points equal to that amount"."""
    if not reading.takes_effects or found[0].lower().startswith("it "):
        return False
    heal = amount_in(found["amount"], reading.guesses) if found["amount"] else "damage"
    part = reading.lasting if "that amount" in found[0] and reading.lasting else reading.part()
    if "fate" in part:
        return False  # Nothing follows once its target is gone.
    part.setdefault("then", []).append({"name": "Feeding", "aim": "self", "heal": heal})
    return True


@clause(r"(?P<dead>dies?)|drops? to 0 (?:hit points|hp)", ending="(?=$|, and )")
def fate(reading: Reading, found: re.Match[str]) -> bool:
    """Read "or die", and "it drops to 0 hit points"."""
    if not reading.takes_effects or ANY_DC.search(found.string, found.end()):
        return False
    reading.part()["fate"] = "dead" if found["dead"] else "at zero"
    return True


DAMAGE_CLAUSES = (
    damage_before_its_save,
    plain_damage,
    half_on_a_pass,
    ongoing_damage,
    damage_with_a_proviso,
    drain,
    end_of_a_drain,
    feeding,
    fate,
)
