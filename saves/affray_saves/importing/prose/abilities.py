"""Turning a stat block's passages into a sheet's attacks, traits, spells and counters."""

import re
from collections.abc import Sequence
from typing import TypeVar

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.language.library import Library
from affray_rules.words import folded
from affray_saves.importing.block import (
    ACTIONS,
    BONUS_ACTIONS,
    LEGENDARY_ACTIONS,
    REACTIONS,
    TRAITS,
    Block,
    Passage,
    as_text,
    strip_markup,
)
from affray_saves.importing.prose import borrowing, spells, traits
from affray_saves.importing.prose.gates import TO_HIT, has_effects, read_action
from affray_saves.importing.prose.multiattack import read_multiattack
from affray_saves.importing.prose.options import with_options_apart
from affray_saves.importing.prose.usage import Usable, read_usage
from affray_saves.importing.prose.words import (
    ANY_DC,
    NUMBER,
    has_rules,
    number_in,
    pattern,
)

Item = TypeVar("Item")

LEGENDARY_RESISTANCE = "Legendary resistance"
USUAL_LEGENDARY_USES = 3
FIELDS_BY_SECTION: dict[str, Raw] = {
    ACTIONS: {},
    BONUS_ACTIONS: {"takes": "bonus action"},
    REACTIONS: {"takes": "reaction"},
    LEGENDARY_ACTIONS: {"spends": LEGENDARY_ACTIONS},
}
LEGENDARY_USES = pattern(rf"\b({NUMBER}) legendary actions|legendary action uses:? (\d)")
ONLY_MOVES = pattern(
    r"\b(?:teleports?|moves|jumps|flies|swims|dash|disengage|hide|check|shape-shifts|polymorphs)\b"
)
MOVING_ACTIONS = pattern(r"\b(?:dash|disengage|hide) actions?|\bif it dies")
RESISTS = pattern(r"^[^.]{0,60}? fails? a sav[\w ]*, [\w ]*? succeed(?: instead)?")
OF_THE_2024_RULES = re.compile("Attack Roll:|Saving Throw:")
MAGIC_WEAPONS = pattern(r"weapon attacks are magical")


def as_a_reminder(name: str, text: str) -> Raw:
    """Return an action that is not rolled. Using it spends its cost, and says what it does."""
    is_movement = ONLY_MOVES.search(text) and not has_rules(MOVING_ACTIONS.sub("", text))
    note = text.rstrip(".") or "its stat block does not say what it does"
    return {"name": name, "aim": "self", "note": note, "unplayed": not is_movement}


def _is_an_introduction(passage: Usable | Passage) -> bool:
    """Say whether a passage among the legendary actions only says how they are taken."""
    if passage.name and "legendary action" not in passage.name.lower():
        return bool(re.search(rf"(?i)can take {NUMBER} legendary actions", passage.text))
    return "legendary action" in f"{passage.name} {passage.text}".lower()


class AbilityReader:
    """Reads all the passages of one stat block."""

    def __init__(self, block: Block, library: Library, known: Sequence[Raw] = ()) -> None:
        """Get ready to read. `known` are the attacks that the block has from elsewhere."""
        self._block = block
        self._guesses = block.guesses
        self._library = library
        self._known = list(known)
        self.attacks: list[Raw] = []
        self.traits: list[Raw] = []
        self.spells: list[Raw] = []
        self.counters: dict[str, Raw] = {}
        self.slots: dict[int, int] = {}
        self.casting: Raw = {}  # As `Casting.figures`.
        self.multiattack: list[str] | None = None
        self.prose_of: dict[str, str] = {}  # What each ability was read from, by its name.

    def read(self, passing_over: Sequence[str] = ()) -> None:
        """Fill in the lists, but for any actions of these names, which are read already."""
        sections = {title: self._usable(title) for title in self._block.sections}
        done = set(map(folded, passing_over))
        sections[ACTIONS] = [
            each for each in sections.get(ACTIONS, ()) if folded(each.name) not in done
        ]
        multiattack = None
        later: list[tuple[Usable, Raw, int]] = []  # Each with its place among the attacks.
        for title, section_fields in FIELDS_BY_SECTION.items():
            actions = with_options_apart(sections.get(title, []), self._guesses)
            for usable in self._within_the_limit(title, actions):
                if re.match(r"(?i)multi-?attack", usable.name) and not multiattack:
                    multiattack = usable
                elif title == LEGENDARY_ACTIONS and _is_an_introduction(usable):
                    continue
                elif not (usable.name or has_rules(usable.text)):
                    continue  # It is only a word about the section.
                elif not self._read_action(usable, section_fields):
                    later.append((usable, section_fields, len(self.attacks)))
        for already_put, (usable, section_fields, place) in enumerate(later):
            self._read_made_of_others(usable, section_fields)
            self.attacks.insert(place + already_put, self.attacks.pop())
        for usable in sections.get(TRAITS, ()):
            self._read_trait(usable)
        for title, passages in sections.items():
            if title not in (TRAITS, *FIELDS_BY_SECTION):
                self._remind_of_section(title, passages)
        trait_prose = " ".join(usable.text for usable in sections.get(TRAITS, ()))
        if multiattack:
            self._read_multiattack(multiattack, trait_prose)
        if sections.get(LEGENDARY_ACTIONS):
            self._count_legendary_actions()
        if self.spells and any(map(OF_THE_2024_RULES.search, self.prose_of.values())):
            self._guesses.append("Its spells are the library's, and the 2024 ones may differ.")
        if MAGIC_WEAPONS.search(trait_prose):
            self.attacks = [
                each | {"magic": True} if "bonus" in each else each for each in self.attacks
            ]

    def _usable(self, title: str) -> list[Usable]:
        """Return each passage of a section, with its limits taken out."""
        passages = self._within_the_limit(title, self._block.sections[title])
        return [read_usage(each, self._guesses) for each in passages]

    def _within_the_limit(self, title: str, passages: list[Item]) -> list[Item]:
        if len(passages) > limits.LIST:
            self._guesses.append(f"Only the first {limits.LIST} of its {title.lower()} are read.")
        return passages[: limits.LIST]

    # Actions.

    def _read_action(self, usable: Usable, section_fields: Raw) -> bool:
        """Add an action that has its own roll or casts spells, and say whether it is one."""
        if self._read_spells(usable, section_fields):
            return True
        actions = read_action(usable.text, self._guesses)
        data = usable.figures
        from_data = read_action(data, guesses=[]) if data and not actions else []
        if from_data and not ANY_DC.search(usable.text):
            left = {"note": usable.text, "unplayed": True} if has_rules(usable.text) else {}
            actions = [from_data[0] | left]
        elif actions and data and not data.startswith(f"{actions[0].get('bonus', 0):+} "):
            self._guesses.append(f"The words and data of {usable.name} differ. It took the words.")
        is_a_reaction = section_fields.get("takes") == "reaction"
        for action in actions:
            if is_a_reaction and "answers" not in action and "only_when" not in action:
                action |= {"only_when": "as its stat block says"}
            self._add_attack(action, usable, section_fields)
        return bool(actions)

    def _read_made_of_others(self, usable: Usable, section_fields: Raw) -> None:
        """Add an action such as "It makes one Tail attack", or else a reminder."""
        others = [
            {"spends": each["name"]} | each if each["name"] in self.counters else each
            for each in (*self._known, *self.attacks)
            if each.get("spends") != LEGENDARY_ACTIONS and has_effects(each)
        ]
        copy = borrowing.read_copy(usable.text, others, self._guesses)
        if copy and section_fields.get("takes") == "reaction":
            copy = None
        if copy and copy.get("spends") in self.counters and "spends" in section_fields:
            copy = None  # It would have to spend two counters.
        self._add_attack(copy or as_a_reminder(usable.name, usable.text), usable, section_fields)

    def _add_attack(self, action: Raw, usable: Usable, section_fields: Raw) -> None:
        name = usable.name or ("Attack" if has_effects(action) else "Action")
        attack = self._limited(action, usable, section_fields)
        if label := attack.pop("label", ""):
            name = f"{name} ({label})"
        attack["name"] = self._distinct(name, attack, [*self._known, *self.attacks])
        if usable.counter and "spends" not in attack and attack["name"] != usable.counter["name"]:
            attack["spends"] = usable.counter["name"]
        self.attacks.append(attack)
        self.prose_of[attack["name"]] = usable.text

    def _limited(self, action: Raw, usable: Usable, section_fields: Raw) -> Raw:
        """Return an action with what it costs. If a limit cannot be played, Space never uses it."""
        limited = action | section_fields | usable.fields
        if "spends" not in section_fields:
            limited.pop("cost", None)
        unread = usable.unread
        if usable.counter and "spends" in section_fields:
            unread = "within its own limit too, which you count"
        elif usable.counter:
            self.counters[usable.counter["name"]] = usable.counter
        if unread:
            limited["only_when"] = ", ".join(filter(None, [unread, action.get("only_when")]))
            limited["unplayed"] = True
        return limited

    def _distinct(self, name: str, ability: Raw, others: list[Raw]) -> str:
        """Return a name, with a word or a number added if one of these others has it."""
        taken = {folded(other["name"]) for other in others}
        if folded(name) in taken and ability.get("spends") == LEGENDARY_ACTIONS:
            name += " (legendary)"
        elif folded(name) in taken and "takes" in ability:
            name += f" ({ability['takes']})"
        return f"{name} {len(others) + 1}" if folded(name) in taken else name

    def _read_multiattack(self, usable: Usable, trait_prose: str) -> None:
        actions = [
            attack
            for attack in (*self._known, *self.attacks)
            if attack.get("spends") != LEGENDARY_ACTIONS and attack.get("takes") != "reaction"
        ]
        weapons = [
            attack
            for attack in actions
            if "bonus" in attack
            and not attack.keys() & {"only_when", "takes", "needs"}
            and attack.get("spends", attack["name"]) not in self.counters
        ]
        weapons.sort(key=lambda attack: attack.get("reach") == "ranged")
        routine, extras, unread = read_multiattack(
            usable.text,
            [attack["name"] for attack in actions],
            [attack["name"] for attack in weapons],
            trait_prose,
            self._guesses,
        )
        by_name = {attack["name"]: attack for attack in actions}
        if any("only_when" in by_name[name] or "aim" in by_name[name] for name in routine):
            unread = [usable.text]
            routine = [name for name in routine if by_name[name] in weapons]
        if usable.counter or usable.unread or not (routine or unread):
            routine, extras, unread = [], [], [usable.text or "it does not say which attacks"]
        for name in extras:
            by_name[name].setdefault("takes", "with attacks")
        self.multiattack = routine if len(routine) > 1 or extras else []
        if unread:
            reminder = {"when": "turn start", "note": ". ".join(unread), "unplayed": True}
            self._add_trait(reminder, "Multiattack", usable.text)

    def _count_legendary_actions(self) -> None:
        values = self._block.values
        about = [as_text(value) for key, value in values.items() if "legendary" in key.lower()]
        first = self._block.sections[LEGENDARY_ACTIONS][0]
        if _is_an_introduction(first):
            about += [first.name, first.text]
        if stated := LEGENDARY_USES.search(strip_markup(" ".join(about))):
            uses = number_in(stated[1] or stated[2])
        else:
            uses = USUAL_LEGENDARY_USES
            self._guesses.append(f"It does not count its legendary actions, and took {uses}.")
        counter = {"uses": uses, "refill": "turn start", "off_turn": True}
        self.counters[LEGENDARY_ACTIONS] = {"name": LEGENDARY_ACTIONS} | counter

    # Spells.

    def _read_spells(self, usable: Usable, section_fields: Raw) -> bool:
        """Add the spells of a passage that lists or casts some, and say whether it does."""
        if casting := spells.read_cast(usable.text, self._library):
            shared = {"spends": usable.counter["name"]} if usable.counter else {"at_will": True}
            found = [
                self._limited(shared | each, usable, section_fields) for each in casting.spells
            ]
        elif casting := spells.read_list(usable.text, self._library, self._guesses):
            found = [spell | section_fields for spell in casting.spells]
            if usable.counter or usable.unread:
                casting.unread.append("Its own limit on casting is yours to count")
        else:
            return False
        if TO_HIT.search(usable.text) and not re.search("(?i)spell ?(?:cast|save)", usable.text):
            return False
        for spell in found:
            dc = casting.figures.get("spell_dc")
            if dc and dc != self.casting.get("spell_dc", dc):
                spell["dc"] = dc
            spell["name"] = self._distinct(spell["name"], spell, self.spells)
            self.spells.append(spell)
            self.prose_of[spell["name"]] = usable.text
        self.counters |= {counter["name"]: counter for counter in casting.counters}
        self.slots |= casting.slots
        self.casting = casting.figures | self.casting
        if casting.unread:
            reminder = {"note": ". ".join(casting.unread), "unplayed": True}
            self._add_trait(reminder, usable.name or "Spells", usable.text)
        return True

    # Traits.

    def _read_trait(self, usable: Usable) -> None:
        name = usable.name or "Trait"
        if folded(name).startswith(folded(LEGENDARY_RESISTANCE)):
            self._count_legendary_resistance(usable)
        elif self._read_spells(usable, {}):
            return
        elif charge := borrowing.read_charge(usable.text, self.attacks, self._guesses):
            self._add_attack(charge, usable, {})
        elif usable.unread:
            self._add_trait(traits.reminder(f"{usable.unread}: {usable.text}"), name, usable.text)
        else:
            self._read_plain_trait(usable, name)

    def _read_plain_trait(self, usable: Usable, name: str) -> None:
        found = traits.read_trait(usable.text, self._guesses)
        if not (found or usable.text) and self._library.has("trait", name):
            self._guesses.append(f"{name} is only named, and is taken as the library has it.")
            found = [{"from": name}]
        elif not found and usable.counter:
            found = [traits.reminder(usable.text)]
        if found and usable.counter:
            self.counters[usable.counter["name"]] = usable.counter
        for trait in found:
            if usable.fields.get("once_a_round") and trait.get("when") == "hits":
                trait["once_a_turn"] = True
            self._add_trait(trait, name, usable.text)

    def _add_trait(self, trait: Raw, name: str, prose: str) -> None:
        if any(other["name"] == name for other in self.traits):
            name = self._distinct(f"{name} (more)", trait, self.traits)
        self.traits.append(trait | {"name": name})
        self.prose_of[name] = prose

    def _count_legendary_resistance(self, usable: Usable) -> None:
        counter = {"uses": USUAL_LEGENDARY_USES} | (usable.counter or {})
        if not usable.counter:
            self._guesses.append(
                f"It does not count its legendary resistances, and took {USUAL_LEGENDARY_USES}."
            )
        self.counters[LEGENDARY_RESISTANCE] = counter | {
            "name": LEGENDARY_RESISTANCE,
            "resists": True,
        }
        if has_rules(further := RESISTS.sub("", usable.text).strip(" .,")):
            self._add_trait({"note": further, "unplayed": True}, usable.name, usable.text)

    def _remind_of_section(self, title: str, passages: list[Usable]) -> None:
        """Add one reminder for a whole section that is not played, such as lair actions."""
        if "action" in title or any(has_rules(each.text) for each in passages):
            self._add_trait({"note": "they are in its stat block", "unplayed": True}, title, "")
