"""Settings go into the config file as it was written."""

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import game_named
from affray_saves.content import config
from affray_saves.edits import undoable
from affray_saves.edits.config_edits import set_dice, set_house_rule
from affray_saves.files import places
from support.fights import write

TNT, TERRISI = game_named("tnt"), game_named("terrisi")


def test_the_file_is_made_if_there_is_none():
    set_house_rule(TNT, "Weight per point", "12")
    set_dice("table")
    assert (config.load().dice, config.load().settings["tnt"]) == (
        "table",
        {"weight_per_point": 12},
    )
    undoable.undo("settings")
    undoable.undo("settings")
    assert not places.config().exists()


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "form",
    [
        '[Settings.TNT]\nWeight-Per-Point = 5 # light\n\n# mine\n[keys]\nnext = "n"',
        "settings.tnt.Weight-Per-Point = 5 # light\ntheme = 'nord'\n",
        "settings.tnt.Weight-Per-Point = 5\nsettings.terrisi.morale_successes = 3\n[keys]\n",
        "settings = { tnt = { Weight-Per-Point = 5 } } # light\n",
        "[settings]\ntnt.Weight-Per-Point = 5 # light\n",
        "[settings.tnt]\nWeight-Per-Point = 5 # light\n[keys]\n[settings.freeform]\n",
        "[settings.tnt]\nweight_per_point = 3\n[Settings.TNT]\nWeight-Per-Point = 5 # light\n",
    ],
)
def test_every_form_is_edited_and_undone(form, ends):
    path = write(places.config(), "")
    path.write_bytes(before := f'Dice = "app" # who\n{form}'.replace("\n", ends).encode())
    assert set_dice("players") + set_house_rule(TNT, "weight_per_point", 7) == []
    assert set_house_rule(TERRISI, "morale_target", "5") == []
    assert b'Dice = "players" # who' + ends.encode() in path.read_bytes()
    assert "Weight-Per-Point = 7" in path.read_text()
    assert config.load().settings["tnt"] == {"weight_per_point": 7}
    set_house_rule(TERRISI, "str_bonus_table", "12 1")
    set_house_rule(TNT, "weight_per_point", "10")
    settings = config.load().settings
    assert not settings.get("tnt") and settings["terrisi"]["morale_target"] == 5
    assert settings["terrisi"]["str_bonus_table"] == {"12": 1}
    for _ in range(5):
        undoable.undo("settings")
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "change", "cause"),
    [
        ("colour = 1\n", lambda: set_dice("table"), "line 1: colour"),
        ("= 1\n", lambda: set_dice("table"), "line 1"),
        ("", lambda: set_dice("loaded"), "should be app"),
        ("", lambda: set_house_rule(TNT, "weight_per_point", "lots"), "whole number"),
        ("", lambda: set_house_rule(TNT, "wait", 1), "not a known key"),
    ],
)
def test_refusals_change_nothing(text, change, cause):
    path = write(places.config(), text)
    with pytest.raises(Refusal, match=cause):
        change()
    assert path.read_text() == text


def test_a_new_games_table_goes_above_the_comment_that_heads_the_keys():
    keys = '\n# Mine\n[keys]\nundo = "z"\n'
    path = write(places.config(), "[settings.tnt]\nweight_per_point = 5\n" + keys)
    assert set_house_rule(TERRISI, "morale_target", 3) == [] and path.read_text().endswith(keys)
