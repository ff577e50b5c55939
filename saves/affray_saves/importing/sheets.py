"""Fitting a block to a game's sheet. What does not fit is kept as text."""

import re
from functools import lru_cache

from affray_rules import limits
from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import Refusal
from affray_rules.language.library import Library
from affray_rules.language.reading import Problems
from affray_rules.language.shapes import key_for, shapes
from affray_rules.text import listed
from affray_rules.words import is_signed, whole_number
from affray_saves.files import toml_reader
from affray_saves.importing import actions, figures, short_attacks
from affray_saves.importing.block import ABILITIES, Block, unmarked, words

ALSO_CALLED = {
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
OF_AN_ATTACK = {
    **dict.fromkeys(("to_hit", "attack_bonus", "hit_bonus"), "bonus"),
    **dict.fromkeys(("damage", "dmg"), "damage"),
    **dict.fromkeys(("thac0", "thaco"), "thac0"),
    **{key: key for key in ("attacks", "actions", "damage_type")},
}
ANOTHER_GAME = "Choose another game, with --rules or with ctrl+g on the Library screen."
NEEDED = ("name", "from", "hp")
MISSED = ("hp", "ac", *(ability[:3] for ability in ABILITIES), "morale", "save")


@lru_cache(maxsize=1024)
def _key(model: type[Sheet], heading: str) -> str:
    key = key_for(model, heading)
    return key if key in shapes(model) else ALSO_CALLED.get(key, key)


class Fitting:
    def __init__(self, block: Block, library: Library) -> None:
        self._block, self._library, self._model = block, library, library.game.sheet
        self._fields, self._guesses = shapes(self._model), block.guesses
        self._given: dict[str, str] = {}  # As written, by the sheet's keys.
        self._raw: Raw = {}
        self._types = getattr(getattr(self._model, "RULES", None), "damage_types", ())
        self._is_old_school = {"morale", "multiattack"} <= self._fields.keys()
        self.kept: dict[str, str] = {}  # The text under each heading.

    @property
    def name(self) -> str:
        return " ".join((self._given.get("name") or self._given.get("from", ""))[:60].split())

    def sheet(self) -> Sheet:
        read = self._take_attacks() if "multiattack" in self._fields else []
        for heading, value in self._block.values.items():
            key = _key(self._model, heading)
            if not (text := words(value)) or heading in read:
                continue
            is_known = key in self._fields or (key == "from" and self._block.is_row)
            if is_known and key not in self._given:
                self._given[key] = text
                self._take(key, text)
            else:
                self.kept[words(heading).replace("_", " ")[:60]] = text
        self._complete()
        while True:
            try:
                key = "text" if "text" in self._fields else "notes"
                sheet = self._library.read(self._model, self._raw | self._text(key))
                if sheet.player and self._block.is_row:  # Players can read their own `text`.
                    return self._library.read(self._model, self._raw | self._text("notes"))
                return sheet
            except Problems as problems:
                self._set_aside(problems)

    def _take_attacks(self) -> list[str]:
        """Read attacks from one cell, or from a column for each figure. Gives the headings read."""
        headings: dict[str, str] = {}
        for heading, value in self._block.values.items():
            key = _key(self._model, heading)
            if (
                key in OF_AN_ATTACK
                and words(value)
                and (key == "attacks" or key not in self._fields)
            ):
                headings.setdefault(OF_AN_ATTACK[key], heading)
        cells = {part: words(self._block.values[heading]) for part, heading in headings.items()}
        main = "attacks" if "attacks" in cells else "actions"
        text, guesses = cells.get(main, ""), list[str]()
        if short_attacks.IS_PROSE.search(text):
            self._block.sections.setdefault("Actions", []).extend(short_attacks.actions_in(text))
            return [headings[main]]
        bonus = whole_number(figures.number("bonus to hit", cells.get("bonus", ""), guesses))
        if bonus is None and self._is_old_school:
            bonus = short_attacks.bonus_from(cells.get("thac0", ""), guesses)
        if "damage" in cells and not re.search(r"[(,;/\n]", text):
            if (number := whole_number(text)) is not None:
                is_bonus = is_signed(text) or (bonus is None and not self._is_old_school)
                bonus, text = (number, "") if is_bonus else (bonus, f"{number} × attack")
                taken = "its bonus" if is_bonus else "how many it makes"
                guesses.append(f"The number under attack is taken as {taken}.")
            damage = short_attacks.without_averages(unmarked(cells["damage"]))
            text += f" ({re.sub('[()]', '', damage)} {cells.get('damage_type', '')}".rstrip() + ")"
        found = short_attacks.attacks_in(text, bonus, self._types, self._is_old_school, guesses)
        if not found:
            return []
        self._raw |= found
        self._guesses += guesses
        said = (
            f"{headings[part]} {cells[part]}"
            for part in ("bonus", "damage", "damage_type")
            if part in cells
        )
        self.kept["attacks"] = self._given["attacks"] = ", ".join(
            filter(None, [cells.get(main), *said])
        )
        return [
            headings[part] for part in (main, "bonus", "damage", "damage_type") if part in cells
        ]

    def _take(self, key: str, text: str) -> None:
        guesses, is_row = self._guesses, self._block.is_row
        taken: Raw = {key: text}
        is_all = True
        if key == "hp":
            taken = figures.hit_points(text, guesses)
            is_all = "hit_dice" in taken or taken[key] == text
        elif key == "hit_dice":
            taken = figures.hit_dice(text, guesses)
            taken = {k: it for k, it in taken.items() if k == key or k not in self._raw}
        elif key == "initiative" and not is_row and (bonus := whole_number(text)) is not None:
            taken = {key: f"{bonus:+}"}
        elif key == "saves":
            taken[key], is_all = figures.saves(text, self._fields[key].choices)
        elif key in ("resist", "immune", "vulnerable"):
            taken[key] = figures.defences(text, self._types, guesses)
            is_all = ", ".join(taken[key]) == text.lower().replace(";", ",")
        elif key == "lair" and text.lower() == "lair":
            taken[key] = True
        elif key == "name" and not is_row:
            taken[key] = " ".join(text.translate(toml_reader.STRAIGHT).split())
        elif key != "from" and self._fields[key].kind == "number":
            taken[key] = figures.number(key, text, guesses)
            is_all = taken[key] == text
        self._raw |= {k: it for k, it in taken.items() if k == key or k in self._fields}
        if not is_all:
            self.kept[key] = text

    def _complete(self) -> None:
        raw, block = self._raw, self._block
        if not self.name:
            raise Refusal("has no name.")
        if "hp" not in raw and "hit_dice" in raw and "from" not in raw:
            raw["hp"] = raw.pop("hit_dice")
        if "hp" not in raw and not block.is_row:
            has_hp = "hp" in self._fields
            raise Refusal(
                "has no hit points." if has_hp else f"this game's sheets have no hp. {ANOTHER_GAME}"
            )
        self._complete_hit_dice()
        ac = whole_number(raw.get("ac"))
        gives_both = figures.BOTH_WAYS.match(unmarked(self._given.get("ac", "")))
        if "morale" in self._fields and ac is not None and ac < 10 and not gives_both:
            raw["ac"] = ac if block.is_row else 19 - ac
            taken = "ascending" if block.is_row else "descending, so 5 becomes 14"
            self._guesses.append(f"Its AC is below 10, and is taken as {taken}.")
        if block.sections and "multiattack" in self._fields:
            raw |= {key: it for key, it in actions.playable(block).items() if it}
        missed = MISSED[:2] if block.is_row else MISSED
        if "from" not in raw and (
            missing := [key for key in missed if key in self._fields and key not in raw]
        ):
            self._guesses.append(f"It gives no {listed(missing, 'or')}, and took the default.")

    def _complete_hit_dice(self) -> None:
        """Some sources leave out the bonus, so that rolled hit points would be far too few."""
        hp = whole_number(self._raw.get("hp"))
        dice = re.fullmatch(r"(\d{1,4})d(\d{1,4})", str(self._raw.get("hit_dice")))
        con = whole_number(self._raw.get("con"))
        if hp and dice and con and (add := int(dice[1]) * ((con - 10) // 2)):
            mean = int(dice[1]) * (int(dice[2]) + 1) // 2
            if hp == mean + add:
                self._raw["hit_dice"] = f"{dice[0]}{add:+}"

    def _set_aside(self, problems: Problems) -> None:
        """Make text of the first thing that the sheet refuses, unless it cannot do without it."""
        problem = problems.problems[0]
        key = str(problem.place[0]) if problem.place else ""
        if key in NEEDED or key not in self._raw or "text" not in self._fields:
            raise Refusal(str(problem))
        value = self._raw.pop(key)
        if key == "attacks" and isinstance(value, list):
            named = [
                n for n, it in enumerate(value) if problem.message.startswith(f"{it['name']}:")
            ]
            for place in [it for it in (*problem.place[1:2], *named) if isinstance(it, int)][:1]:
                self._raw[key] = value[:place] + value[place + 1 :]
        if key in self._given:
            self.kept[key] = self._given[key]
        self._guesses.append(f"This does not fit, and is only text: {problem}")

    def _text(self, key: str) -> Raw:
        parts = ["\n".join(f"{k[:1].upper()}{k[1:]}: {it}" for k, it in self.kept.items())]
        for title, section in self._block.sections.items():
            lines = (". ".join(filter(None, (it.name.rstrip("."), it.text))) for it in section)
            parts.append("\n".join([f"{title}:", *lines]))
        if self._guesses and any(parts):
            parts.append("\n".join(["When it was imported:", *dict.fromkeys(self._guesses)]))
        if not any(parts):
            return {}
        # Curly quotes in the wrong places would have the library's file refused.
        text = "\n\n".join(filter(None, [self._raw.get(key), *parts])).translate(
            toml_reader.STRAIGHT
        )
        if len(text) > limits.TEXT:
            self._guesses.append(f"Its text is cut short at {limits.TEXT:,} characters.")
        return {key: text[: limits.TEXT]}
