"""What the lowest versions in pyproject.toml are chosen for."""

from pathlib import Path

from affray.draw.cells import width_of, wrap
from affray_rules.text import line
from affray_saves.files import toml_editor, toml_reader


def test_toml_1_1_is_read():
    text = 'sword = {\n  damage = 7,\n}\nname = "\\x41l"'
    assert toml_reader.parse(Path("f.toml"), text) == {"sword": {"damage": 7}, "name": "Al"}


def test_toml_1_1_is_edited():
    text = "sword = {\n  damage = 7, # sharp\n}\n"
    edited = toml_editor.edit_text(Path("f.toml"), text, lambda _: {"sword": {"damage": 8}})
    assert edited == text.replace("7", "8")


def test_an_emoji_of_several_characters_is_two_cells_wide():
    assert {width_of(line(emoji)) for emoji in ("⚔\ufe0f", "🧙\u200d♂\ufe0f")} == {2}
    assert wrap(line("\ufe0f" + "a" * 20 + "\u200d"), 8)
