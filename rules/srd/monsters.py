"""The library's monsters: the figures that the importer reads, under our reading of the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from affray_rules.engine.model import Raw
from affray_rules.language.library import Library
from affray_saves.importing.block import Block, as_text

SECTIONS = ("special_abilities", "actions", "reactions", "legendary_actions")
IN_BRACKETS = re.compile(r" \(.*\)$")
REACH = re.compile(r"(Melee|Ranged)(?: or Ranged)? (?:Weapon|Spell) Attack")
SCORES = {"int": "intelligence", "wis": "wisdom", "cha": "charisma"}
NOT_ON_THE_SHEET = ("attacks", "traits", "spells", "counters", "covers", "left_out", "differs")
"""The keys of a reading that are not simply laid over the sheet."""
OF_A_COPY = ("name", "spends", "cost")
"""The fields in which a legendary action differs from the attack that it makes."""
PLAIN = (
    "name",
    "damage",
    "save",
    "dc",
    "half",
    "condition",
    "magic",
    "targets",
    "spends",
    "cost",
    "bonus",
)
"""The fields of an imported attack that the library takes. The readings give all the others."""
READ_AFRESH = (
    "xp",
    "traits",
    "spells",
    "spell_dc",
    "spell_bonus",
    "spell_modifier",
    "caster_level",
)
"""The keys of an imported sheet that the library does not take. The data has slips in XP."""


def plain_part(imported: Raw) -> Raw:
    """Return an imported sheet with just its figures, its counters and its plain attacks.

    The importer's reminders quote the SRD, whose sentences the library does not ship.
    """
    spells = {spell["name"] for spell in imported.get("spells", ())}
    attacks = [
        {key: value for key, value in attack.items() if key in PLAIN}
        | ({"condition": False} if "damage" in attack else {})
        for attack in imported.get("attacks", ())
        if attack.keys() & {"bonus", "save", "damage"} and not _is_a_variant(attack)
    ]
    counters = [
        counter
        for counter in imported.get("counters", ())
        if counter["name"] not in spells and not re.match("Slots|Spells|Innate", counter["name"])
    ]
    counters.sort(key=lambda counter: not counter.get("resists"))
    sheet = {key: value for key, value in imported.items() if key not in READ_AFRESH}
    return sheet | {"attacks": attacks, "counters": counters}


def _is_a_variant(attack: Raw) -> bool:
    """Say whether an attack waits for the GM's word, or is made of another, as a swallow is."""
    return "only_when" in attack or (attack["name"] == "Swallow" and "bonus" in attack)


def bare_name(passage: Raw) -> str:
    """Return a passage's name without its uses, cost or form."""
    return IN_BRACKETS.sub("", passage["name"])


def _without_false(entry: Raw) -> Raw:
    return {key: value for key, value in entry.items() if value is not False}


@dataclass
class Monster:
    """All that is known of one monster, from which its entry is made."""

    record: Raw  # As the data has it.
    block: Block
    imported: Raw  # The plain part of the sheet that the importer makes of it.
    reading: Raw
    library: Library
    colour: dict[str, str]  # The words for each common trait that changes no fight.

    @property
    def passages(self) -> list[Raw]:
        return [passage for section in SECTIONS for passage in self.record.get(section, ())]

    def make_entry(self) -> Raw:
        """Return the monster's entry in the library."""
        traits = self._traits()
        colour = [f"{name}: {words}" for name, words in traits.items() if isinstance(words, str)]
        casting, spell_counters = self._casting()
        counters = {c["name"]: c for c in (*self.imported.get("counters", ()), *spell_counters)}
        for name, changes in self.reading.get("counters", {}).items():
            counters[name] = changes and counters.get(name, {"name": name}) | changes
        entry = self.imported | casting
        entry |= {
            "text": "\n".join([self._describe_kind(), *colour]),
            "proficiency": self.record["proficiency_bonus"],
            "kinds": [self.record["size"].lower(), self.record["type"].split()[0]],
            "condition_immunities": [each["index"] for each in self.record["condition_immunities"]],
            "counters": [counter for counter in counters.values() if counter],
            "attacks": list(self._attacks()),
            "traits": [
                _without_false({"name": name} | trait) if trait else name
                for name, trait in traits.items()
                if isinstance(trait, dict)
            ],
        }
        entry |= {key: value for key, value in self.reading.items() if key not in NOT_ON_THE_SHEET}
        return {key: value for key, value in entry.items() if value != []}

    def _describe_kind(self) -> str:
        """Return a line with its size, type and speed."""
        size, kind, speed = (as_text(self.block.values.get(k)) for k in ("size", "type", "speed"))
        size = self.reading.get("kinds", [size])[0].capitalize()  # A form can have its own.
        return f"{size} {kind}, {speed}"

    def _traits(self) -> Raw:
        """Return its traits by name: a table, an empty one for the library's own, or words."""
        traits: Raw = {}
        for name in map(bare_name, self.passages):
            if name in self.colour:
                traits[name] = self.colour[name]
            elif name in self.library.names("trait"):
                traits[name] = {}
        for name in (*self.reading.get("attacks", ()), *self.reading.get("covers", ())):
            traits.pop(name, None)
        traits |= self.reading.get("traits", {})
        return traits

    def _attacks(self) -> Iterator[Raw]:
        """Yield its attacks. A legendary action is read as the attack that it makes is."""
        changes = self.reading.get("attacks", {})
        reaches = {
            bare_name(passage): found[1].lower()
            for passage in self.passages
            if (found := REACH.search(passage["desc"]))
        }
        made: dict[str, Raw] = {}
        originals: list[tuple[Raw, str]] = []  # The figures of each attack, and its name.
        for imported in self.imported.get("attacks", ()):
            name = imported["name"]
            figures = {key: value for key, value in imported.items() if key not in OF_A_COPY}
            original = next((known for other, known in originals if other == figures), "")
            if imported.get("spends") == "Legendary actions" and original in made:
                attack = made[original] | {key: imported.get(key, False) for key in OF_A_COPY}
            else:
                attack = imported | {
                    "note": False,
                    "reach": reaches.get(bare_name(imported), False),
                }
            originals.append((figures, name))
            if changes.get(name) is not False:
                made[name] = attack | changes.get(name, {})
        for name, attack in changes.items():
            if attack and name not in made:
                made[name] = made.get(attack.get("like"), {}) | {"name": name} | attack
        for attack in made.values():
            yield _without_false({"name": attack["name"]} | attack | {"like": False})

    def _casting(self) -> tuple[Raw, list[Raw]]:
        """Return its spells with the figures for casting them, and any counters of daily uses."""
        sheet: Raw = {}
        spells: list[Raw | str] = []
        counters = []
        for casting in (each["spellcasting"] for each in self.passages if "spellcasting" in each):
            modifier = (self.record[SCORES[casting["ability"]["index"]]] - 10) // 2
            bonus = casting.get("modifier", modifier + self.record["proficiency_bonus"])
            sheet |= {"spell_dc": casting.get("dc", 8 + bonus), "spell_bonus": bonus}
            sheet |= {"spell_modifier": modifier, "caster_level": casting.get("level", 0)}
            if slots := casting.get("slots"):
                sheet["slots"] = [slots.get(str(n), 0) for n in range(1, int(max(slots)) + 1)]
            for spell in casting["spells"]:
                name, usage = spell["name"], spell.get("usage", {})
                changes = dict(self.reading.get("spells", {}).get(name, {}))
                if usage.get("type") == "at will" and spell["level"]:
                    changes["at_will"] = True
                elif "times" in usage and not changes.get("spends"):
                    counters.append({"name": name, "uses": usage["times"]})
                spells.append({"name": name, "from": name} | changes if changes else name)
        return sheet | {"spells": spells}, counters
