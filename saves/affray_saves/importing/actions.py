"""Turning a stat block's traits and actions into a sheet's attacks, counters and multiattack."""

import re

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_saves.importing.block import MOST_PROSE, Block, Passage, as_text, strip_markup
from affray_saves.importing.multiattack import find_leading_name, read_multiattack
from affray_saves.importing.prose import read_attack

LEGENDARY_ACTIONS = "Legendary actions"
LEGENDARY_RESISTANCE = "Legendary resistance"
USUAL_LEGENDARY_USES = 3
LONGEST_NAME = 60

# What may follow an action's name: "(Recharge 5-6)", "(Costs 2 Actions)" or "(3/Day)".
USAGE = re.compile(r"(?i) ?\((?:recharge|costs? \d|\d+ ?/ ?(?:day|short|long|rest))[^()]*\)")
RECHARGE_ROLL = re.compile(r"\(recharge (?P<lowest>[1-6])")
LIMITED_USES = re.compile(r"\((?:(?P<uses>[1-9]\d?) ?/ ?(?:day|short|long|rest)|recharges? after)")
SHORT_REST = re.compile(r"short|/ ?rest")
LEGENDARY_COST = re.compile(r"(?i)\((?:costs? )?(?P<cost>[1-9]) actions")

# The name that starts each option of an action that has several, such as "Fire Breath. "
OPTION_NAME = re.compile(r"(?m)(?:^|(?<=weapons[.:] ))((?:[A-Z][\w'-]* ?){1,4})[.:] ")
LOOKS_HARMFUL = re.compile(r"to hit|\d ?d\d.{0,30}damage")
# What comes before the name of the attack that a legendary action makes: "makes one ", "uses its "
MAKES_AN_ATTACK = re.compile(r"\b(?:makes (?:one|an?)|uses) (?:attack with )?(?:its |his |her )?")
LEGENDARY_USES = re.compile(r"(?P<uses>[1-9]) legendary actions")


def _bare_name(action: Passage) -> str:
    """Return an action's name without its recharge, cost or uses."""
    return USAGE.sub("", strip_markup(action.name)).strip(" .:")


def _is_called(action: Passage, start_of_name: str) -> bool:
    return _bare_name(action).lower().startswith(start_of_name.lower())


def _read_counter(action: Passage) -> Raw | None:
    """Return a counter for the limit in an action's name, or None if it has no limit."""
    name = _bare_name(action)
    full_name = strip_markup(action.name).lower()
    if recharge := RECHARGE_ROLL.search(full_name):
        return {"name": name, "recharge": int(recharge["lowest"]), "refill": "rest"}
    if limit := LIMITED_USES.search(full_name):
        uses = int(limit["uses"]) if limit["uses"] else 1
        refill = "rest" if SHORT_REST.search(full_name) else "sleep"
        return {"name": name, "uses": uses, "refill": refill}
    return None


def _read_legendary_resistance(trait: Passage, guesses: list[str]) -> Raw:
    """Return the counter of a monster's legendary resistances."""
    counter: Raw = {"uses": USUAL_LEGENDARY_USES}
    if stated := _read_counter(trait):
        counter |= stated
    else:
        guesses.append(
            f"It does not count its legendary resistances, and took {USUAL_LEGENDARY_USES}."
        )
    return counter | {"name": LEGENDARY_RESISTANCE, "resists": True}


def _read_legendary_uses(block: Block, first_action: Passage, guesses: list[str]) -> Raw:
    """Return the counter of a monster's legendary actions."""
    about = " ".join(as_text(value) for key, value in block.values.items() if "legendary" in key)
    if stated := LEGENDARY_USES.search(f"{about} {first_action.text}"):
        uses = int(stated["uses"])
    else:
        uses = USUAL_LEGENDARY_USES
        guesses.append(f"It does not say how many legendary actions it has, and took {uses}.")
    return {"name": LEGENDARY_ACTIONS, "uses": uses, "refill": "turn start", "off_turn": True}


def _warn_if_harmful(action: Passage, guesses: list[str]) -> None:
    """Say that an action which gave no attack is not rolled, if it looks like an attack."""
    if LOOKS_HARMFUL.search(action.text[:MOST_PROSE]):
        name = _bare_name(action)[:LONGEST_NAME]
        guesses.append(f"{name if name else 'An action'} is only text, and is not rolled.")


def _split_options(text: str) -> list[tuple[str, str]]:
    """Return the name and the prose of each option, if the text offers a choice of them."""
    if "one of the following" not in text:
        return []
    _, *names_and_prose = OPTION_NAME.split(text)
    return list(zip(names_and_prose[::2], names_and_prose[1::2], strict=True))


def _read_attacks(action: Passage, guesses: list[str]) -> list[Raw]:
    """Return the attacks in an action: one or none, unless it offers a choice, as of breaths."""
    name = _bare_name(action)
    text = strip_markup(action.text)
    if options := _split_options(text):
        shared_counter = {"spends": name} if _read_counter(action) else {}
        attacks = []
        for option_name, prose in options:
            if option := read_attack(prose, guesses):
                attacks.append({"name": option_name} | shared_counter | option)
        return attacks

    from_words = read_attack(text, guesses)
    from_data = read_attack(action.figures, guesses=[])
    named = {"name": name if name else "Attack"}
    if from_words:
        if from_data and from_words.get("bonus") not in (None, from_data["bonus"]):
            guesses.append(f"The words and the data for {name} differ, and it took the words.")
        return [named | from_words]
    if from_data and not re.search(r"\bDC\b", text):  # The data would leave the save out.
        return [named | from_data]
    return []


def _copy_named_attack(action: Passage, at_will: list[Raw], guesses: list[str]) -> list[Raw]:
    """Return a copy of the attack that an action such as "It makes one tail attack" names."""
    by_name = {attack["name"]: attack for attack in at_will}
    text = strip_markup(action.text).lower()
    makes = MAKES_AN_ATTACK.search(text)
    if not makes:
        return []
    attack_name = find_leading_name(text[makes.end() :], list(by_name))
    if not attack_name:
        return []
    own_name = _bare_name(action)
    if " or " in text:
        guesses.append(f"Its legendary {own_name} has choices, and is taken as {attack_name}.")
    return [by_name[attack_name] | {"name": own_name if own_name else attack_name}]


def _read_legendary_attacks(action: Passage, at_will: list[Raw], guesses: list[str]) -> list[Raw]:
    """Return the attacks in a legendary action, each with its cost."""
    attacks = _read_attacks(action, guesses)
    if not attacks:
        attacks = _copy_named_attack(action, at_will, guesses)
    if not attacks:
        _warn_if_harmful(action, guesses)
    stated = LEGENDARY_COST.search(action.name)
    cost = int(stated["cost"]) if stated else 1
    return [attack | {"spends": LEGENDARY_ACTIONS, "cost": cost} for attack in attacks]


def _read_sections(
    sections: dict[str, list[Passage]], guesses: list[str]
) -> tuple[list[Raw], dict[str, Raw]]:
    """Return the attacks that a monster makes on its own turn, and its counters by name."""
    attacks: list[Raw] = []
    counters: dict[str, Raw] = {}
    for title, passages in sections.items():
        for passage in passages:
            if _is_called(passage, LEGENDARY_RESISTANCE):
                counters[LEGENDARY_RESISTANCE] = _read_legendary_resistance(passage, guesses)
                continue
            if title in ("Actions", "Bonus actions") and not _is_called(passage, "Multiattack"):
                if found := _read_attacks(passage, guesses):
                    attacks += found
                else:
                    _warn_if_harmful(passage, guesses)
            counter = _read_counter(passage)
            if counter and counter["name"]:
                counters[counter["name"]] = counter
    return attacks, counters


def _find_multiattack(sections: dict[str, list[Passage]]) -> Passage | None:
    for passages in sections.values():
        for passage in passages:
            if _is_called(passage, "Multiattack"):
                return passage
    return None


def _give_distinct_names(attacks: list[Raw]) -> list[Raw]:
    """Return the attacks with a word or a number added to a repeated name, and no None values."""
    by_name: dict[str, Raw] = {}
    for attack in attacks:
        name = attack["name"]
        if name.lower() in by_name and attack.get("spends") == LEGENDARY_ACTIONS:
            name += " (legendary)"
        if name.lower() in by_name:
            name += f" {len(by_name) + 1}"
        fields = {key: value for key, value in attack.items() if value is not None}
        by_name[name.lower()] = fields | {"name": name}
    return list(by_name.values())


def read_actions(block: Block) -> Raw:
    """Return the sheet's `attacks`, `multiattack` and `counters`, any of which may be empty."""
    guesses = block.guesses
    sections = {title: passages[: limits.LIST] for title, passages in block.sections.items()}
    traits = " ".join(trait.text for trait in sections.get("Traits", ()))
    attacks, counters = _read_sections(sections, guesses)
    # An attack is limited by the counter that it spends, or else by the one of its own name.
    at_will = [attack for attack in attacks if attack.get("spends", attack["name"]) not in counters]

    routine = []
    if multiattack := _find_multiattack(sections):
        names = [attack["name"] for attack in at_will if "bonus" in attack]
        routine = read_multiattack(multiattack, names, traits, guesses)
    if legendary := sections.get(LEGENDARY_ACTIONS):
        counters[LEGENDARY_ACTIONS] = _read_legendary_uses(block, legendary[0], guesses)
        for action in legendary:
            attacks += _read_legendary_attacks(action, at_will, guesses)
    if "weapon attacks are magical" in traits:
        attacks = [attack | {"magic": "bonus" in attack} for attack in attacks]
    return {
        "attacks": _give_distinct_names(attacks),
        "multiattack": routine,
        "counters": list(counters.values()),
    }
