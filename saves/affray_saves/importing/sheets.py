"""Fitting a block to a game's sheet. What does not fit is kept as text, or as a reminder."""

import re
from typing import NamedTuple

from affray_rules import limits
from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import Refusal
from affray_rules.games.from_file.schema.sheet import FileSheet
from affray_rules.language.library import Library
from affray_rules.language.reading import Problem, Problems
from affray_rules.language.shapes import shapes
from affray_rules.text import listed, sentence_case
from affray_rules.words import whole_number
from affray_saves.files import toml_reader
from affray_saves.importing import overlaying
from affray_saves.importing.block import ACTIONS, Block, Passage, without_markup
from affray_saves.importing.fields import FieldReader
from affray_saves.importing.figures import ability_modifier
from affray_saves.importing.prose.abilities import AbilityReader, as_a_reminder
from affray_saves.importing.prose.gates import has_effects, parts_of

ANOTHER_GAME = "Choose another game, with --rules or with ctrl+g on the Library screen."
# An entry is skipped if one of these is wrong. Any other key can be kept as text instead.
ESSENTIAL_KEYS = ("name", "from", "hp")
ABILITY_LISTS = ("attacks", "traits", "spells")
# The report mentions any of these that an entry leaves to its default.
EXPECTED_OF_A_ROW = ("hp", "ac")
EXPECTED_OF_A_STAT_BLOCK = ("hp", "ac", "str", "dex", "con", "int", "wis", "cha", "morale", "save")
BASE_OF_A_SPELL_DC = 8
SPECIAL = re.compile(r"(?i)special(?: attacks?| defen[cs]es?)?|sa|sd")
NOTHING_SPECIAL = re.compile(r"(?i)(?:nil|none|no|n/a|[-—;., ])*")


class Monster(NamedTuple):
    """A sheet, with what the user should know of how it was read."""

    sheet: Sheet
    guesses: tuple[str, ...] = ()
    unplayed: tuple[str, ...] = ()  # The names of the abilities that leave something to the GM.
    is_laid_over: bool = False  # It is the entry of its name, with some figures changed.
    kept: tuple[str, ...] = ()  # The headings of the figures that are kept only as text.

    @property
    def can_fight(self) -> bool | None:
        """Whether it has an attack or a spell that is rolled, if its game has lists of those."""
        sheet = self.sheet
        if not (isinstance(sheet, FileSheet) and sheet.RULES.has_attacks):
            return None
        actions = (*sheet.attacks, *sheet.list_of_spells)
        return any(each.has_effects and each.aimed_at == "foes" for each in actions)


def _format_passage(passage: Passage) -> str:
    name = without_markup(passage.name).rstrip(".")
    return ". ".join(filter(None, (name, without_markup(passage.text))))


def _find_at_fault(abilities: list[Raw], problem: Problem) -> int | None:
    """Return the index of the ability that a problem points to or names, if there is one."""
    if len(problem.place) > 1 and isinstance(problem.place[1], int):
        return problem.place[1]
    for index, ability in enumerate(abilities):
        if problem.message.startswith(f"{ability['name']}:"):
            return index
    return None


class SheetFitter:
    """Makes one sheet of one block, noting what it guessed and what it kept only as text."""

    def __init__(self, block: Block, library: Library, base: Monster | None = None) -> None:
        """Get ready. `base` is the one that the block starts from, if it is not in the library."""
        self._block = block
        self._guesses = block.guesses
        self._library = library
        self._model = library.game.sheet
        self._shapes = shapes(self._model)
        self._fields = FieldReader(block, library.game)
        self._raw = self._fields.raw  # The sheet so far.
        self._base = base.sheet.to_short_dict() if base else {}
        self._prose_of: dict[str, str] = {}  # What each ability was read from, by its name.
        self._kept = self._fields.kept

    @property
    def name(self) -> str:
        """What to call the entry in the report. It is empty until a name has been read."""
        return self._fields.name

    def make_monster(self) -> Monster:
        """Return the monster, or refuse if the block lacks what no sheet can do without."""
        self._fields.read()
        if not self.name:
            raise Refusal("has no name.")
        if self._block.base and not self._base:
            self._base = self._library.entry("combatant", self._block.base).to_short_dict()
        replaced = self._replaced_sections()
        self._base = overlaying.what_stays(self._base, replaced, self._block.removed)
        self._take_abilities()
        self._remind_of_specials()
        is_laid_over = self._take_namesake_as_base()
        self._require_hit_points()
        self._mention_defaults()
        while True:
            try:
                sheet = self._validate()
            except Problems as problems:
                self._do_without(problems.problems[0])
            else:
                guesses = tuple(dict.fromkeys(self._guesses))
                return Monster(sheet, guesses, self._list_unplayed(), is_laid_over, (*self._kept,))

    def _own(self, key: str) -> list[Raw]:
        """Return one of the lists of abilities that were read, and not merely named in a cell."""
        abilities = self._raw.get(key)
        return abilities if isinstance(abilities, list) else []

    def _replaced_sections(self) -> set[str]:
        """Return the titles of the sections that take the place of a base's, and add to none."""
        titles = self._block.sections.keys() - self._block.added_to
        return titles | {ACTIONS} if self._own("attacks") else titles

    def _take_abilities(self) -> None:
        """Add the attacks, traits, spells and counters that the block's prose describes."""
        if not (self._block.sections and "multiattack" in self._shapes):
            return
        in_short = self._own("attacks")
        reader = AbilityReader(
            self._block, self._library, [*self._base.get("attacks", ()), *in_short]
        )
        reader.read(passing_over=[attack["name"] for attack in in_short])
        self._prose_of = reader.prose_of
        found = {
            "attacks": [*in_short, *reader.attacks],
            "traits": [*self._own("traits"), *reader.traits],
            "spells": reader.spells,
            "counters": list(reader.counters.values()),
            "multiattack": reader.multiattack,
            "slots": [reader.slots.get(n, 0) for n in range(1, max(reader.slots, default=0) + 1)],
        }
        if reader.spells:
            found |= self._figures_for_casting(reader.casting)
        self._raw |= {key: value for key, value in found.items() if value and key in self._shapes}

    def _remind_of_specials(self) -> None:
        """Give a reminder of an old-school block's special attacks and defences."""
        if "multiattack" not in self._shapes or isinstance(self._raw.get("traits"), str):
            return
        for label, text in self._kept.items():
            if SPECIAL.fullmatch(label) and not NOTHING_SPECIAL.fullmatch(text):
                self._add_reminder(label.capitalize(), text)

    def _figures_for_casting(self, given: Raw) -> Raw:
        """Return a caster's DC, bonus and modifier. Each that is not given follows from another."""
        figures = dict(given)
        ability = figures.pop("ability", "")
        score = whole_number(self._raw.get(ability, self._base.get(ability)))
        proficiency = self._fields.proficiency
        if score is not None:
            modifier = ability_modifier(score)
        elif "spell_dc" in figures:
            modifier = figures["spell_dc"] - BASE_OF_A_SPELL_DC - proficiency
        elif "spell_bonus" in figures:
            modifier = figures["spell_bonus"] - proficiency
        elif "spell_dc" in self._base:
            return figures
        else:
            modifier, dc = 0, BASE_OF_A_SPELL_DC + proficiency
            self._guesses.append(f"It gives no DC for its spells, and took {dc}.")
        usual_dc = BASE_OF_A_SPELL_DC + figures.get("spell_bonus", modifier + proficiency)
        figures.setdefault("spell_dc", usual_dc)
        figures.setdefault("spell_bonus", figures["spell_dc"] - BASE_OF_A_SPELL_DC)
        return figures | {"spell_modifier": modifier}

    def _take_namesake_as_base(self) -> bool:
        """Start from any entry of the same name, unless this is a whole stat block. Say if so."""
        is_armed = any(map(has_effects, self._own("attacks")))
        is_whole = is_armed and (ACTIONS in self._block.sections or not self._block.is_row)
        is_whole = is_whole and {"hp", "ac"} <= self._raw.keys()
        has_a_base = self._block.base or "from" in self._raw
        if is_whole or has_a_base or not self._library.has("combatant", self.name):
            return False
        namesake = self._library.entry("combatant", self.name)
        if self._fields.is_a_player and not getattr(namesake, "player", False):
            return False  # A character who is called Scout is no monster.
        replaced = {ACTIONS} if is_armed else set()
        self._base = overlaying.what_stays(namesake.to_short_dict(), replaced, removed=[])
        return True

    def _require_hit_points(self) -> None:
        """Refuse a stat block with neither hit points nor hit dice."""
        if "hp" in self._raw or self._block.is_row or "hp" in self._base:
            return
        if "hp" in self._shapes:
            raise Refusal("has no hit points.")
        raise Refusal(f"this game's sheets have no hp. {ANOTHER_GAME}")

    def _mention_defaults(self) -> None:
        """Say which of the usual figures the entry leaves out, unless it is based on another."""
        if "from" in self._raw or self._base:
            return
        expected = EXPECTED_OF_A_ROW if self._block.is_row else EXPECTED_OF_A_STAT_BLOCK
        missing = [key for key in expected if key in self._shapes and key not in self._raw]
        if missing:
            self._guesses.append(f"It gives no {listed(missing, 'or')}, and took the default.")

    def _list_unplayed(self) -> tuple[str, ...]:
        abilities = (each for key in ABILITY_LISTS for each in self._own(key))
        names = (a["name"] for a in abilities if any(part.get("unplayed") for part in parts_of(a)))
        return tuple(dict.fromkeys(names))

    def _validate(self) -> Sheet:
        """Return the sheet as it stands, with its text, or raise the game's `Problems` with it."""
        text_key = "text" if "text" in self._shapes else "notes"
        sheet = self._library.read(self._model, self._with_base(self._compose_text(text_key)))
        if sheet.player and self._block.is_row:  # Players can read their own `text`.
            return self._library.read(self._model, self._with_base(self._compose_text("notes")))
        return sheet

    def _with_base(self, text: Raw) -> Raw:
        """Return the sheet's fields with this text, laid over those of any that it starts from."""
        changes, base = self._raw | text, self._base
        if not base:
            return changes
        if whole_number(changes.get("hp")) == base.get("hp", 0):
            del changes["hp"]  # So its hit dice stay.
        for key in text.keys() & base.keys():
            changes[key] = overlaying.joined_text(base[key], text[key])[: limits.TEXT]
        return self._model.derived(base, changes | overlaying.joined_lists(base, changes))

    def _do_without(self, problem: Problem) -> None:
        """Keep what is at fault as a reminder or as text, or refuse if no sheet can lack it."""
        key = str(problem.place[0]) if problem.place else ""
        if key in ESSENTIAL_KEYS or key not in self._raw or "text" not in self._shapes:
            raise Refusal(str(problem))
        abilities = self._own(key) if key in ABILITY_LISTS else []
        # A problem's place counts the base's abilities too.
        index = _find_at_fault(self._with_base({})[key], problem) if abilities else None
        if index is None:
            del self._raw[key]
            self._fields.keep_as_written(key)
            self._guesses.append(f"This does not fit, and is only text: {problem}")
            return
        at_fault = self._with_base({})[key][index]
        if at_fault not in abilities:
            raise Refusal(str(problem))
        abilities.remove(at_fault)
        name = at_fault["name"]
        if name in self._prose_of:  # Once it is a reminder, it has none.
            self._add_reminder(name, self._prose_of.pop(name))
        if name in self._raw.get("multiattack", ()):
            self._raw["multiattack"] = [each for each in self._raw["multiattack"] if each != name]
        self._guesses.append(f"This does not fit, and is not played: {problem.message}")

    def _add_reminder(self, name: str, prose: str) -> None:
        note = as_a_reminder(name, prose)["note"]
        self._raw["traits"] = [*self._own("traits"), {"name": name, "note": note, "unplayed": True}]

    def _list_paragraphs(self) -> list[str]:
        """Return a paragraph of the values kept as text, one for each section, and the guesses."""
        paragraphs = []
        if self._kept:
            lines = [f"{sentence_case(label)}: {text}" for label, text in self._kept.items()]
            paragraphs.append("\n".join(lines))
        for title, passages in self._block.sections.items():
            paragraphs.append("\n".join([f"{title}:", *map(_format_passage, passages)]))
        if paragraphs and self._guesses:
            paragraphs.append("\n".join(["When it was imported:", *dict.fromkeys(self._guesses)]))
        return paragraphs

    def _compose_text(self, key: str) -> Raw:
        """Return the field `key` with all that is kept as text added, or nothing if none is."""
        paragraphs = self._list_paragraphs()
        if not paragraphs:
            return {}
        if own_text := self._raw.get(key):
            paragraphs.insert(0, own_text)
        text = "\n\n".join(paragraphs)
        if not text.isascii():  # Curly quotes could have the library's file refused.
            text = text.translate(toml_reader.STRAIGHT)
        if len(text) > limits.TEXT:
            self._guesses.append(f"Its text is cut short at {limits.TEXT:,} characters.")
        return {key: text[: limits.TEXT]}
