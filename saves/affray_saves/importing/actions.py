"""A stat block's traits and actions, as attacks, counters and a multiattack."""

import re

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_saves.importing.block import Action, Block, unmarked, words
from affray_saves.importing.multiattack import attack_named, routine
from affray_saves.importing.prose import attack_in

LEGENDARY, RESISTANCE = "Legendary actions", "Legendary resistance"
USAGE = re.compile(r"(?i) ?\((?:recharge|costs? \d|\d+ ?/ ?(?:day|short|long|rest))[^()]*\)")
OPTION = re.compile(r"(?m)(?:^|(?<=weapons[.:] ))((?:[A-Z][\w'-]* ?){1,4})[.:] ")


def _name(action: Action) -> str:
    return USAGE.sub("", unmarked(action.name)).strip(" .:")


def _counter(action: Action) -> Raw | None:
    name, usage = _name(action), unmarked(action.name).lower()
    if found := re.search(r"\(recharge ([1-6])", usage):
        return {"name": name, "recharge": int(found[1]), "refill": "rest"}
    if found := re.search(r"\((?:([1-9]\d?) ?/ ?(?:day|short|long|rest)|recharges? after)", usage):
        refill = "rest" if re.search(r"short|/ ?rest", usage) else "sleep"
        return {"name": name, "uses": int(found[1] or 1), "refill": refill}
    return None


def _passed_over(action: Action) -> list[str]:
    """What to say of an action that is no attack, if it looks like one."""
    is_harmful = re.search(r"to hit|\d ?d\d.{0,30}damage", action.text[:4000])
    return [f"{_name(action)[:60] or 'An action'} is only text, and is not rolled."] * bool(
        is_harmful
    )


def _attacks(action: Action, guesses: list[str]) -> list[Raw]:
    """One or none, unless it offers a choice of breaths."""
    name, text = _name(action), unmarked(action.text)
    if "one of the following" in text and (options := OPTION.split(text)[1:]):
        pairs = zip(options[::2], options[1::2], strict=True)
        spends = {"spends": name} if _counter(action) else {}
        return [{"name": n} | spends | it for n, said in pairs if (it := attack_in(said, guesses))]
    attack, listed = attack_in(text, guesses), attack_in(action.figures, [])
    if attack and listed and attack.get("bonus", listed["bonus"]) != listed["bonus"]:
        guesses.append(f"The words and the data for {name} differ, and it took the words.")
    found = attack or (None if re.search(r"\bDC\b", text) else listed)
    return [{"name": name or "Attack"} | found] if found else []


def _legendary(action: Action, own: list[Raw], guesses: list[str]) -> list[Raw]:
    found, by_name = _attacks(action, guesses), {attack["name"]: attack for attack in own}
    text = unmarked(action.text).lower()
    said = re.search(r"\b(?:makes (?:one|an?)|uses) (?:attack with )?(?:its |his |her )?", text)
    if not found and said and (name := attack_named(text[said.end() :], list(by_name))):
        found = [by_name[name] | {"name": _name(action) or name}]
        if " or " in text:
            guesses.append(f"Its legendary {_name(action)} has choices, and is taken as {name}.")
    guesses += [] if found else _passed_over(action)
    cost = re.search(r"(?i)\((?:costs? )?([1-9]) actions", action.name)
    spending = {"spends": LEGENDARY, "cost": int(cost[1]) if cost else 1}
    return [attack | spending for attack in found]


def playable(block: Block) -> Raw:
    """The sheet's `attacks`, `multiattack` and `counters`."""
    attacks: list[Raw] = []
    counters: dict[str, Raw] = {}
    sections = {title: actions[: limits.LIST] for title, actions in block.sections.items()}
    guesses, multiattack = block.guesses, None
    traits = " ".join(trait.text for trait in sections.get("Traits", ()))
    for title, actions in sections.items():
        for action in actions:
            name, counter = _name(action), _counter(action)
            if name.lower().startswith(RESISTANCE.lower()):
                if not counter:
                    guesses.append("It does not count its legendary resistances, and took 3.")
                counter = {"uses": 3} | (counter or {}) | {"name": RESISTANCE, "resists": True}
            elif name.lower().startswith("multiattack"):
                multiattack = multiattack or action
            elif title in ("Actions", "Bonus actions"):
                attacks += (found := _attacks(action, guesses))
                guesses += [] if found else _passed_over(action)
            if counter and name:
                counters[counter["name"]] = counter
    at_will = [it for it in attacks if it.get("spends", it["name"]) not in counters]
    names = [attack["name"] for attack in at_will if "bonus" in attack]
    made = routine(multiattack, names, traits, guesses) if multiattack else []
    if legendary := sections.get(LEGENDARY):
        about = " ".join(words(it) for key, it in block.values.items() if "legendary" in key)
        uses = re.search(r"([1-9]) legendary actions", f"{about} {legendary[0].text}")
        if not uses:
            guesses.append("It does not say how many legendary actions it has, and took 3.")
        refills = {"uses": int(uses[1]) if uses else 3, "refill": "turn start", "off_turn": True}
        counters[LEGENDARY] = {"name": LEGENDARY} | refills
        attacks += [it for action in legendary for it in _legendary(action, at_will, guesses)]
    if "weapon attacks are magical" in traits:
        attacks = [attack | {"magic": "bonus" in attack} for attack in attacks]
    return {"attacks": _told_apart(attacks), "multiattack": made, "counters": [*counters.values()]}


def _told_apart(attacks: list[Raw]) -> list[Raw]:
    named: dict[str, Raw] = {}
    for attack in attacks:
        name = attack["name"]
        if name.lower() in named and attack.get("spends") == LEGENDARY:
            name += " (legendary)"
        if name.lower() in named:
            name += f" {len(named) + 1}"
        named[name.lower()] = {k: it for k, it in attack.items() if it is not None} | {"name": name}
    return list(named.values())
