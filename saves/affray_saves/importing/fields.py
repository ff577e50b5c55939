"""Filling a sheet's fields from a block's figures. A figure that has no field is kept as text."""

import re
from difflib import get_close_matches
from functools import lru_cache

from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import quoted
from affray_rules.games.from_file.schema.experience import rating_as_a_number
from affray_rules.language.reading import items_in
from affray_rules.language.shapes import key_for, shapes
from affray_rules.words import folded, whole_number
from affray_saves.files import toml_reader
from affray_saves.importing import attack_cells, figures, short_attacks
from affray_saves.importing.block import ABILITIES, ACTIONS, Block, as_text, strip_markup
from affray_saves.importing.prose.targets import ANY_KIND
from affray_saves.importing.written.header import size_and_type
from affray_saves.importing.written.passages import passages_in_a_cell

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
    "moral": "morale",
    "jds": "saves",
    "atk": "attacks",
    "att": "attacks",
    "proficiency_bonus": "proficiency",
}
KEYS_OF_A_NUMBER_OF_ATTACKS = ("#_attacks", "#at", "no._of_attacks", "number_of_attacks")
HIGHEST_LIKELY_AC = 30
LONGEST_LABEL = 60
UNARMORED_ASCENDING_AC = 10
BONUS_AND_SCORE = re.compile(r"([-+]?\d{1,3})(?: ?\(\d{1,3}\))?")  # +3, or +3 (13)
PROFICIENCY_BONUS = re.compile(r"\bPB \+(\d{1,2})")
DICE_WITH_NO_BONUS = re.compile(r"(?P<count>\d{1,4})d(?P<sides>\d{1,4})")


@lru_cache(maxsize=1024)
def _key_of_heading(model: type[Sheet], heading: str) -> str:
    """Return the key that a heading stands for, whether or not this game's sheets have it."""
    key = key_for(model, heading)
    return key if key in shapes(model) else KEY_BY_OTHER_NAME.get(key, key)


@lru_cache(maxsize=1024)
def _key_misspelt_as(key: str) -> str:
    """Return the usual heading that this one is nearly, such as `damage_resistances`, if any."""
    if key in KEY_BY_OTHER_NAME or len(key) > LONGEST_LABEL:
        return ""
    return next(iter(get_close_matches(key, KEY_BY_OTHER_NAME, n=1, cutoff=0.88)), "")


class FieldReader:
    """Reads the figures of one block, and any attacks that it gives in short."""

    def __init__(self, block: Block, game: Game) -> None:
        self._block = block
        self._guesses = block.guesses
        self._game = game
        self._model = game.sheet
        self._fields = shapes(self._model)
        game_rules = getattr(self._model, "RULES", None)  # Only a game from a file has them.
        self._damage_types = getattr(game_rules, "damage_types", ())
        self._has_attack_lists = "multiattack" in self._fields
        self._is_old_school = self._has_attack_lists and "morale" in self._fields
        self._as_written: dict[str, str] = {}  # What the source says, by the sheet's keys.
        self._keys = {_key_of_heading(self._model, heading) for heading in block.values}
        self.raw: Raw = {}  # The sheet's fields.
        self.kept: dict[str, str] = {}  # What is kept as text, by its heading.

    @property
    def name(self) -> str:
        """What to call the entry in the report. It is empty until a name has been read."""
        name = self.raw.get("name", self._as_written.get("from", ""))
        return " ".join(name[:LONGEST_LABEL].split())

    @property
    def is_a_player(self) -> bool:
        return folded(str(self.raw.get("player", "no"))) not in ("no", "n", "false", "0")

    @property
    def proficiency(self) -> int:
        """Its proficiency bonus, which follows from its rating if it is not given."""
        rating = rating_as_a_number(self.raw.get("cr", "0")) or 0
        return whole_number(self.raw.get("proficiency")) or figures.proficiency_at(int(rating))

    def read(self) -> None:
        """Fill in `raw` and `kept`."""
        attack_headings = self._take_attack_cells() if self._has_attack_lists else []
        for heading, value in self._block.values.items():
            if heading not in attack_headings:
                self._take_or_keep(heading, as_text(value))
        if "hp" not in self.raw and "hit_dice" in self.raw and "from" not in self.raw:
            self.raw["hp"] = self.raw.pop("hit_dice")
        self._take_number_of_attacks()
        self._add_missing_hit_dice_bonus()
        self._drop_plain_saves()
        self._convert_descending_ac()
        self._take_kinds()
        if self._game.has_ratings and (whole_number(self.raw.get("ac")) or 0) > HIGHEST_LIKELY_AC:
            self._guesses.append(f"Its AC is over {HIGHEST_LIKELY_AC}, and is taken as written.")
        if self._game.has_ratings and self._keys & {"thac0", "thaco", "morale"}:
            self._guesses.append(
                "It looks like an old-school stat block, and this is another game."
            )

    def keep_as_written(self, key: str) -> None:
        """Keep as text what the source says for a field, since the sheet cannot take it."""
        if key in self._as_written:
            self.kept[key] = self._as_written[key]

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
        guesses: list[str] = []  # They count only if an attack comes of them.
        line, bonus = attack_cells.join_cells(main_cell, cells, self._is_old_school, guesses)
        if bonus is None and self._is_old_school and not attack_cells.has_a_bonus(line):
            bonus = attack_cells.bonus_from_hit_dice(self._given("hit_dice"), guesses)
        found: Raw = {}
        if not attack_cells.is_prose(main_cell):
            found = short_attacks.read_attacks(
                line, bonus, self._damage_types, self._is_old_school, guesses
            )
        if not found:
            return self._take_as_prose(headings, cells, main_part)
        self.raw |= found
        self._guesses += guesses

        used = [part for part in (main_part, "bonus", "damage", "damage_type") if part in cells]
        original = ", ".join(
            cells[part] if part == main_part else f"{headings[part]} {cells[part]}" for part in used
        )
        self._as_written["attacks"] = original
        self.kept["attacks"] = original
        return [headings[part] for part in used]

    def _take_number_of_attacks(self) -> None:
        """Make a multiattack of a column such as "# Attacks", or else a reminder of it."""
        count = next(filter(None, map(self._given, KEYS_OF_A_NUMBER_OF_ATTACKS)), "1")
        attacks = self.raw.get("attacks")
        if count in ("0", "1") or "multiattack" in self.raw or not isinstance(attacks, list):
            return
        if len(attacks) == 1 and re.fullmatch("[2-9]", count):
            self.raw["multiattack"] = [attacks[0]["name"]] * int(count)
        elif "traits" not in self.raw:
            self.raw["traits"] = [short_attacks.reminder_of(f"its number of attacks is {count}")]

    def _given(self, key: str) -> str:
        """Return what the block says for one of the sheet's keys, if anything."""
        values = self._block.values.items()
        texts = (
            as_text(value) for name, value in values if _key_of_heading(self._model, name) == key
        )
        return next(texts, "")

    def _take_as_prose(
        self, headings: dict[str, str], cells: dict[str, str], part: str
    ) -> list[str]:
        """Hand attacks that are not in short on as prose, and return the headings used."""
        words = cells.get(part, "")
        if attack_cells.NO_ATTACK.fullmatch(words) and "damage" not in cells:
            return []
        if attack_cells.is_prose(words) or "to hit" in words.lower():
            passages = passages_in_a_cell(words, ACTIONS).get(ACTIONS, [])
            self._block.sections.setdefault(ACTIONS, []).extend(passages)
            return [headings[part]]
        words = ", ".join(filter(None, (words, cells.get("damage"))))
        if words and "traits" not in self._keys:
            self.raw["traits"] = [short_attacks.reminder_of(words)]
        return []

    def _take_or_keep(self, heading: str, text: str) -> None:
        """Put a value in its field, or keep it as text if there is none or it is filled already."""
        if not text:
            return
        key = _key_of_heading(self._model, heading)
        if key == "saves" and "save" in self._fields and "saves" not in self._fields:
            key = "save"
        is_known = key in self._fields or (key == "from" and self._block.is_row)
        if not is_known or key in self._as_written:
            label = as_text(heading).replace("_", " ")[:LONGEST_LABEL]
            self.kept[label] = text
            if meant := _key_misspelt_as(key):
                self._guesses.append(f"{quoted(label)} is only text. Did you mean {quoted(meant)}?")
            return
        self._as_written[key] = text
        values, is_all_read = self._read_value(key, text)
        for field, value in values.items():
            if field == "condition_immunities" and field in self._fields:
                self.raw[field] = list(dict.fromkeys([*self.raw.get(field, ()), *value]))
            elif field == key or field in self._fields:
                self.raw[field] = value
        if not is_all_read:
            self.kept[key.upper() if len(key) == 2 else key.replace("_", " ")] = text

    def _read_value(self, key: str, text: str) -> tuple[Raw, bool]:
        """Return the fields that one value fills, and whether they hold all that it says."""
        is_stat_block = not self._block.is_row
        if key == "hp":
            values = figures.read_hit_points(text, self._guesses)
            return values, "hit_dice" in values or values["hp"] == text
        if key == "hit_dice":
            values = figures.read_hit_dice(text, self._guesses)
            if "hp" in self.raw:
                values.pop("hp", None)
            return values, True
        if key == "initiative" and is_stat_block and (found := BONUS_AND_SCORE.fullmatch(text)):
            return {key: f"{int(found[1]):+}"}, True
        if key == "save" and (save := figures.middle_save(text, self._guesses)):
            return {key: save}, False
        if key == "save" and text[0].isalpha():
            return {}, False  # It saves as some class does, which only that game's tables can say.
        if key == "saves":
            saves, is_all_read = figures.read_saves(text, self._fields[key].choices)
            if not is_all_read:
                self._guesses.append("Not all that it says of its saves is played.")
            return {key: saves}, is_all_read
        if key == "condition_immunities":
            conditions, rest = figures.take_conditions(text, self._guesses)
            return {key: [*conditions, *items_in(rest)]}, "(" not in text
        if key in ("resist", "immune", "vulnerable"):
            return self._read_defences(key, text)
        if key == "cr" and self._fields[key].kind == "text":
            rating = re.split(r"[\s(]", text)[0]  # Its XP may follow.
            bonus = PROFICIENCY_BONUS.search(text)
            return {key: rating} | ({"proficiency": bonus[1]} if bonus else {}), rating == text
        if key == "lair" and text.lower() == "lair":
            return {key: True}, True
        if key == "name":
            name = text.translate(toml_reader.STRAIGHT) if is_stat_block else text
            return {key: " ".join(name.split())}, True
        if key != "from" and self._fields[key].kind == "number":
            number = figures.read_number(key, text, self._guesses)
            return {key: number}, number == text
        return {key: text}, True

    def _read_defences(self, key: str, text: str) -> tuple[Raw, bool]:
        """Read types of damage. Immunities may have conditions among them, as in the 2024 books."""
        values: Raw = {}
        rest = text
        if key == "immune":
            values["condition_immunities"], rest = figures.take_conditions(text, self._guesses)
        values[key] = figures.read_defences(rest, self._damage_types, self._guesses)
        read = [*values[key], *values.get("condition_immunities", ())]
        return values, ", ".join(read) == text.lower().replace(";", ",")

    def _drop_plain_saves(self) -> None:
        """Of a full set of saves, keep only those that differ from their ability's modifier."""
        saves = self.raw.get("saves", {})
        if len(saves) == len(ABILITIES):
            self.raw["saves"] = {
                name: bonus
                for name, bonus in saves.items()
                if int(bonus) != figures.ability_modifier(whole_number(self.raw.get(name)) or 10)
            }

    def _add_missing_hit_dice_bonus(self) -> None:
        """Add Constitution's bonus to the hit dice, if the hit points show that it is missing.

        Some sources leave it out, so that rolled hit points would be far too few.
        """
        hp = whole_number(self.raw.get("hp"))
        dice = DICE_WITH_NO_BONUS.fullmatch(str(self.raw.get("hit_dice")))
        constitution = whole_number(self.raw.get("con"))
        if not (hp and dice and constitution):
            return
        count = int(dice["count"])
        average = count * (int(dice["sides"]) + 1) // 2
        bonus = count * figures.ability_modifier(constitution)
        if bonus != 0 and hp == average + bonus:
            self.raw["hit_dice"] = f"{dice[0]}{bonus:+}"

    def _convert_descending_ac(self) -> None:
        """Decide which way a low AC counts, in an old-school game: up in a row, and else down."""
        ac = whole_number(self.raw.get("ac"))
        if "morale" not in self._fields or ac is None or ac >= UNARMORED_ASCENDING_AC:
            return
        if figures.BOTH_SYSTEMS.match(strip_markup(self._as_written.get("ac", ""))):
            return
        # In the games that count up from less than 10, each attack has its own bonus.
        has_bonuses = attack_cells.has_a_bonus(self._as_written.get("attacks", ""))
        if self._block.is_row or (has_bonuses and not self._keys & {"thac0", "thaco"}):
            self.raw["ac"] = ac
            taken_as = "ascending"
        else:
            self.raw["ac"] = figures.DESCENDING_BASE - ac
            taken_as = "descending, so 5 becomes 14"
        self._guesses.append(f"Its AC is below 10, and is taken as {taken_as}.")

    def _take_kinds(self) -> None:
        """Give a monster its size and its type as its kinds, in a game that rates its foes."""
        kept = {folded(label): text for label, text in self.kept.items()}
        if not (self._game.has_ratings and "kinds" in self._fields):
            return
        kept |= size_and_type(kept.get("meta", "")) or size_and_type(kept.get("type", ""))
        if "type" in kept:
            words = (re.findall(r"[a-z]+", folded(kept.get(key, ""))) for key in ("size", "type"))
            kinds = [found[0] for found in words if found]
            if kinds and self.is_a_player and not ANY_KIND.match(kinds[-1]):
                kinds[-1] = "humanoid"  # Its type is a people and a class, as "Hill Dwarf Cleric".
            self.raw.setdefault("kinds", kinds)
