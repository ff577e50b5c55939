"""Fitting a block to a game's sheet. What does not fit is kept as text."""

import re
from functools import lru_cache

from affray_rules import limits
from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import Refusal
from affray_rules.language.library import Library
from affray_rules.language.reading import Problem, Problems
from affray_rules.language.shapes import key_for, shapes
from affray_rules.text import listed
from affray_rules.words import folded, whole_number
from affray_saves.files import toml_reader
from affray_saves.importing import actions, attack_cells, figures, short_attacks
from affray_saves.importing.block import ABILITIES, Block, Passage, as_text, strip_markup

# The sheet's key for each heading that other programs use in its place.
KEY_BY_OTHER_NAME = {
    **{ability: ability[:3] for ability in ABILITIES},
    "hit_points": "hp",
    "armor_class": "ac",
    "hd": "hit_dice",
    "ml": "morale",
    "damage_resistances": "resist",
    "damage_immunities": "immune",
    "damage_vulnerabilities": "vulnerable",
    "saving_throws": "saves",
    "lair?": "lair",
}
ANOTHER_GAME = "Choose another game, with --rules or with ctrl+g on the Library screen."
# An entry is skipped if one of these is wrong. Any other key can be kept as text instead.
ESSENTIAL_KEYS = ("name", "from", "hp")
# The report mentions any of these that an entry leaves to its default.
EXPECTED_OF_A_ROW = ("hp", "ac")
EXPECTED_OF_A_STAT_BLOCK = ("hp", "ac", "str", "dex", "con", "int", "wis", "cha", "morale", "save")
LONGEST_LABEL = 60
UNARMORED_ASCENDING_AC = 10
DICE_WITH_NO_BONUS = re.compile(r"(?P<count>\d{1,4})d(?P<sides>\d{1,4})")


@lru_cache(maxsize=1024)
def _key_of_heading(model: type[Sheet], heading: str) -> str:
    """Return the key that a heading stands for, whether or not this game's sheets have it."""
    key = key_for(model, heading)
    return key if key in shapes(model) else KEY_BY_OTHER_NAME.get(key, key)


def _find_attack_at_fault(attacks: list[Raw], problem: Problem) -> int | None:
    """Return the index of the attack that a problem points to or names, if there is one."""
    if len(problem.place) > 1 and isinstance(problem.place[1], int):
        return problem.place[1]
    for index, attack in enumerate(attacks):
        if problem.message.startswith(f"{attack['name']}:"):
            return index
    return None


def _format_passage(passage: Passage) -> str:
    return ". ".join(part for part in (passage.name.rstrip("."), passage.text) if part)


class SheetFitter:
    """Makes one sheet of one block, noting what it guessed and what it kept only as text."""

    def __init__(self, block: Block, library: Library) -> None:
        self._block = block
        self._guesses = block.guesses
        self._library = library
        self._model = library.game.sheet
        self._fields = shapes(self._model)
        game_rules = getattr(self._model, "RULES", None)  # Only a game from a file has them.
        self._damage_types = getattr(game_rules, "damage_types", ())
        self._has_attack_lists = "multiattack" in self._fields
        self._is_old_school = self._has_attack_lists and "morale" in self._fields
        self._as_written: dict[str, str] = {}  # What the source says, by the sheet's keys.
        self._raw: Raw = {}  # The sheet so far.
        self.kept: dict[str, str] = {}  # What is kept as text, by its heading.

    @property
    def name(self) -> str:
        """What to call the entry in the report. It is empty until a name has been read."""
        name = self._as_written.get("name", self._as_written.get("from", ""))
        return " ".join(name[:LONGEST_LABEL].split())

    def make_sheet(self) -> Sheet:
        """Return the sheet, or refuse if the block lacks what no sheet can do without."""
        attack_headings = self._take_attack_cells() if self._has_attack_lists else []
        for heading, value in self._block.values.items():
            if heading not in attack_headings:
                self._take_or_keep(heading, as_text(value))
        self._require_name_and_hit_points()
        self._add_missing_hit_dice_bonus()
        self._convert_descending_ac()
        self._take_kinds()
        self._take_actions()
        self._mention_defaults()
        while True:
            try:
                return self._validate()
            except Problems as problems:
                self._keep_as_text_instead(problems.problems[0])

    def _find_attack_headings(self) -> dict[str, str]:
        """Return the first heading that gives each part of an attack, by that part."""
        headings: dict[str, str] = {}
        for heading, value in self._block.values.items():
            key = _key_of_heading(self._model, heading)
            is_another_field = key in self._fields and key != "attacks"
            if key in attack_cells.PART_BY_KEY and not is_another_field and as_text(value):
                headings.setdefault(attack_cells.PART_BY_KEY[key], heading)
        return headings

    def _take_attack_cells(self) -> list[str]:
        """Read attacks from one cell or from several columns, and return the headings used."""
        headings = self._find_attack_headings()
        cells = {part: as_text(self._block.values[heading]) for part, heading in headings.items()}
        main_part = "attacks" if "attacks" in cells else "actions"
        main_cell = cells.get(main_part, "")
        if attack_cells.is_prose(main_cell):
            section = self._block.sections.setdefault("Actions", [])
            section.extend(attack_cells.split_prose(main_cell))
            return [headings[main_part]]

        guesses: list[str] = []  # They count only if an attack comes of them.
        line, bonus = attack_cells.join_cells(main_cell, cells, self._is_old_school, guesses)
        found = short_attacks.read_attacks(
            line, bonus, self._damage_types, self._is_old_school, guesses
        )
        if not found:
            return []
        self._raw |= found
        self._guesses += guesses

        used = [part for part in (main_part, "bonus", "damage", "damage_type") if part in cells]
        original = ", ".join(
            cells[part] if part == main_part else f"{headings[part]} {cells[part]}" for part in used
        )
        self._as_written["attacks"] = original
        self.kept["attacks"] = original
        return [headings[part] for part in used]

    def _take_or_keep(self, heading: str, text: str) -> None:
        """Put a value in its field, or keep it as text if there is none or it is filled already."""
        if not text:
            return
        key = _key_of_heading(self._model, heading)
        is_known = key in self._fields or (key == "from" and self._block.is_row)
        if not is_known or key in self._as_written:
            label = as_text(heading).replace("_", " ")[:LONGEST_LABEL]
            self.kept[label] = text
            return
        self._as_written[key] = text
        values, is_all_read = self._read_value(key, text)
        for field, value in values.items():
            if field == key or field in self._fields:
                self._raw[field] = value
        if not is_all_read:
            self.kept[key] = text

    def _read_value(self, key: str, text: str) -> tuple[Raw, bool]:
        """Return the fields that one value fills, and whether they hold all that it says."""
        is_stat_block = not self._block.is_row
        if key == "hp":
            values = figures.read_hit_points(text, self._guesses)
            return values, "hit_dice" in values or values["hp"] == text
        if key == "hit_dice":
            values = figures.read_hit_dice(text, self._guesses)
            if "hp" in self._raw:
                values.pop("hp", None)
            return values, True
        if key == "initiative" and is_stat_block and (bonus := whole_number(text)) is not None:
            return {key: f"{bonus:+}"}, True
        if key == "saves":
            saves, is_all_read = figures.read_saves(text, self._fields[key].choices)
            return {key: saves}, is_all_read
        if key in ("resist", "immune", "vulnerable"):
            types = figures.read_defences(text, self._damage_types, self._guesses)
            return {key: types}, ", ".join(types) == text.lower().replace(";", ",")
        if key == "cr" and self._fields[key].kind == "text":
            rating = text.split()[0]  # Its XP may follow.
            return {key: rating}, rating == text
        if key == "lair" and text.lower() == "lair":
            return {key: True}, True
        if key == "name" and is_stat_block:
            return {key: " ".join(text.translate(toml_reader.STRAIGHT).split())}, True
        if key != "from" and self._fields[key].kind == "number":
            number = figures.read_number(key, text, self._guesses)
            return {key: number}, number == text
        return {key: text}, True

    def _require_name_and_hit_points(self) -> None:
        """Refuse an entry with no name, and a stat block with neither hit points nor hit dice."""
        raw = self._raw
        if not self.name:
            raise Refusal("has no name.")
        if "hp" not in raw and "hit_dice" in raw and "from" not in raw:
            raw["hp"] = raw.pop("hit_dice")
        if "hp" in raw or self._block.is_row:
            return
        if "hp" in self._fields:
            raise Refusal("has no hit points.")
        raise Refusal(f"this game's sheets have no hp. {ANOTHER_GAME}")

    def _add_missing_hit_dice_bonus(self) -> None:
        """Add Constitution's bonus to the hit dice, if the hit points show that it is missing.

        Some sources leave it out, so that rolled hit points would be far too few.
        """
        hp = whole_number(self._raw.get("hp"))
        dice = DICE_WITH_NO_BONUS.fullmatch(str(self._raw.get("hit_dice")))
        constitution = whole_number(self._raw.get("con"))
        if not (hp and dice and constitution):
            return
        count = int(dice["count"])
        average = count * (int(dice["sides"]) + 1) // 2
        bonus = count * figures.ability_modifier(constitution)
        if bonus != 0 and hp == average + bonus:
            self._raw["hit_dice"] = f"{dice[0]}{bonus:+}"

    def _convert_descending_ac(self) -> None:
        """Decide which way a low AC counts, in an old-school game: up in a row, and else down."""
        ac = whole_number(self._raw.get("ac"))
        if "morale" not in self._fields or ac is None or ac >= UNARMORED_ASCENDING_AC:
            return
        if figures.BOTH_SYSTEMS.match(strip_markup(self._as_written.get("ac", ""))):
            return
        if self._block.is_row:
            self._raw["ac"] = ac
            taken_as = "ascending"
        else:
            self._raw["ac"] = figures.DESCENDING_BASE - ac
            taken_as = "descending, so 5 becomes 14"
        self._guesses.append(f"Its AC is below 10, and is taken as {taken_as}.")

    def _take_kinds(self) -> None:
        """Give a monster its size and its type as its kinds, in a game that rates its foes."""
        kept = {folded(label): text for label, text in self.kept.items()}
        if self._library.game.has_ratings and "kinds" in self._fields and "type" in kept:
            words = (re.findall(r"[a-z]+", folded(kept.get(key, ""))) for key in ("size", "type"))
            self._raw.setdefault("kinds", [found[0] for found in words if found])

    def _take_actions(self) -> None:
        """Add the attacks, multiattack and counters that the block's prose describes."""
        if self._block.sections and self._has_attack_lists:
            for key, value in actions.read_actions(self._block).items():
                if value:
                    self._raw[key] = value

    def _mention_defaults(self) -> None:
        """Say which of the usual figures the entry leaves out, unless it is based on another."""
        if "from" in self._raw:
            return
        expected = EXPECTED_OF_A_ROW if self._block.is_row else EXPECTED_OF_A_STAT_BLOCK
        missing = [key for key in expected if key in self._fields and key not in self._raw]
        if missing:
            self._guesses.append(f"It gives no {listed(missing, 'or')}, and took the default.")

    def _validate(self) -> Sheet:
        """Return the sheet as it stands, with its text, or raise the game's `Problems` with it."""
        text_key = "text" if "text" in self._fields else "notes"
        sheet = self._library.read(self._model, self._raw | self._compose_text(text_key))
        if sheet.player and self._block.is_row:  # Players can read their own `text`.
            return self._library.read(self._model, self._raw | self._compose_text("notes"))
        return sheet

    def _keep_as_text_instead(self, problem: Problem) -> None:
        """Move the value at fault into the text, or refuse if the sheet cannot do without it."""
        key = str(problem.place[0]) if problem.place else ""
        if key in ESSENTIAL_KEYS or key not in self._raw or "text" not in self._fields:
            raise Refusal(str(problem))
        value = self._raw.pop(key)
        if key == "attacks" and isinstance(value, list):
            index = _find_attack_at_fault(value, problem)
            if index is not None:  # The other attacks can stay.
                self._raw[key] = value[:index] + value[index + 1 :]
        if key in self._as_written:
            self.kept[key] = self._as_written[key]
        self._guesses.append(f"This does not fit, and is only text: {problem}")

    def _list_paragraphs(self) -> list[str]:
        """Return a paragraph of the values kept as text, one for each section, and the guesses."""
        paragraphs = []
        if self.kept:
            lines = [f"{label[:1].upper()}{label[1:]}: {text}" for label, text in self.kept.items()]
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
        # Curly quotes in the wrong places would have the library's file refused.
        text = "\n\n".join(paragraphs).translate(toml_reader.STRAIGHT)
        if len(text) > limits.TEXT:
            self._guesses.append(f"Its text is cut short at {limits.TEXT:,} characters.")
        return {key: text[: limits.TEXT]}
