import json
import pickle
from pathlib import Path

import pytest

from affray import routes
from affray_saves.fights import game_files, loading
from affray_saves.files import places
from support.fights import write
from support.screens import Screen
from support.shell import affray, shown

GAME = """title = "Pike & [b]Shot"
[stats]
hp = 9
guard = 11
[attack]
roll = "1d20 + bonus"
at_least = "target.guard"
[[combatant]]
name = "Reiter"
attacks = [{ name = "Pistol", damage = "1d8" }]
"""


def keep(text=GAME, path=None):
    return write(path or places.games() / "pike.toml", text)


def test_a_game_is_found_in_its_folder_by_its_path_and_beside_an_encounter():
    keep(path=Path("away/shot.toml"))
    write("away/raid.toml", 'rules = "Shot"\ncombatant = ["Reiter"]')
    affray("new", "one", "--from", "away/raid.toml")
    affray("new", "two", "--rules", "away/shot.toml")
    keep()
    affray("new", "three", "--rules", "Pike & [b]Shot")
    assert [shown(name)["rules"] for name in ("one", "two", "three")] == ["shot", "shot", "pike"]
    assert shown("one")["Reiter"]["stats"] == {"hp": 9, "guard": 11, "temp_hp": 0}
    assert "Pike & [b]Shot" in affray("games").out
    assert "Pike & [b]Shot" in Screen(routes.Home()).press("npike\n")


def test_a_save_keeps_its_own_copy():
    path = keep()
    affray("new", "one", "--rules", "pike")
    for text in (GAME.replace("guard = 11", "guard = 3"), "broken [", None):
        path.write_text(text) if text else path.unlink()
        affray("do", "one", "add Reiter")
    assert {one["stats"]["guard"] for one in shown("one")["combatants"]} == {11}
    fight = loading.load(places.fights() / "one.toml").history.now
    assert pickle.loads(pickle.dumps(fight)) == fight
    affray("new", "two", "--after", "one")
    assert shown("two")["rules"] == "pike"


def test_a_party_outlives_edits_to_its_game_and_loses_no_figure():
    path = keep()
    affray("party", "P", "--rules", "pike", "add Ann guard 14")
    affray("new", "early", "--party", "P")
    keep(GAME.replace("guard", "parry"))
    affray("new", "late", "--party", "P")
    affray("do", "late", "set Ann parry 16", "hurt Ann 2", "end")
    affray("do", "early", "hurt Ann 1", "end")
    keep(GAME.replace("guard = 11", "guard = 11\nparry = 1"))
    for _ in range(2):
        (ann,) = json.loads(affray("party", "P", "--json").out)["combatants"]
        assert (ann["health"], ann["stats"]["guard"]) == (6, 14)
        assert ann["stats"].get("parry") == (16 if path.exists() else None)
        path.unlink(missing_ok=True)
    assert "Created" in affray("new", "last", "--party", "P").out


def test_every_problem_comes_at_once_with_its_line_and_the_nearest_spelling():
    text = GAME.replace("target.guard", "target.gaurd").replace("hp = 9", "hp = 9\nname = 1")
    text += '[initiative]\nby = "sid"\n[[check]]\nname = "a"\nroll = "2d6"\nat_most = 7\n'
    text += '[[check]]\nname = "b"\nroll = "2d"\nat_most = 7\nfial = "fled"\n'
    problems = affray("check", keep(text), status=1).err
    for words in (
        "line 4: stats.name: already means",
        'line 8: attack.at_least: "target.gaurd" is no stat. Did you mean "target.guard"?',
        'line 13: initiative.by: should be each, group or side, not "sid". Did you mean "side"?',
        "line 20: check.2.roll: Cannot read the dice",
        'line 22: check.2.fial: is not a known key. Did you mean "fail"?',
    ):
        assert words in problems


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ('[armor]\nsubtracts = "1d4"\nwears = "breaks"', "needs a durability"),
        ('[save]\nroll = "1d20"', "either at_least or at_most"),
        ('[save]\nroll = "1d20"\nat_least = "__import__(1)"', "is no stat"),
        ('[[check]]\nname = "x"\nroll = 1\nat_most = 1\nwhen = "spilled"', "needs spills_into"),
        ('[[combatant]]\nname = "Orc"\ngaurd = 3', 'Did you mean "guard"'),
    ],
)
def test_what_could_not_work_is_refused(more, reason):
    assert reason in affray("check", keep(GAME + more), status=1).err


def test_case_and_encodings_are_forgiven():
    loud = (
        GAME.replace("[stats]", "[Stats]").replace("guard", "Guard").replace("at_least", "At-Least")
    )
    keep().write_bytes(loud.replace("\n", "\r\n").encode("utf-16"))
    assert "a sound game file" in affray("check", "pike").out
    assert "guard" in game_files.game_named("PIKE").modifiers


@pytest.mark.parametrize("name", ["5e", "old-school", "freeform"])
def test_a_shipped_file_is_one_to_start_from_and_keeps_its_monsters(name):
    keep(affray("games", name).out)
    affray("new", "one", "--rules", "pike")
    assert "joins" in affray("do", "one", "add goblin").out
    assert "Python" in affray("games", "terrisi", status=1).err


def test_check_knows_the_other_kinds_of_file():
    good = write("good.toml", 'rules = "5e"\n[[combatant]]\nfrom = "goblin"\ncount = 2')
    assert "2 combatants for Fifth edition" in affray("check", good).out
    bad = write(
        places.library() / "tnt/bad.toml",
        '[[weapon]]\nname = "A"\ndcie = 1\n[[spell]]\nname = "B"\nlvl = 0',
    )
    problems = affray("check", bad, status=1).err
    assert "weapon A: dcie" in problems and "spell B" in problems


def test_a_damaged_save_is_recovered_with_its_game():
    keep()
    affray("new", "one", "--rules", "pike")
    affray("do", "one", "add Reiter", "hurt Reiter 2")
    path = places.fights() / "one.toml"
    path.write_bytes(path.read_bytes().replace(b"[attack]", b"[atta")[:-40])
    assert "as its file now reads" in "".join(affray("recover", "one")[1:])
    assert shown("one-recovered")["Reiter"]["health"] == 7


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            'attack = { roll = "2d6", at_least = 7 }\ncondition.prone.attacked = "advantage"',
            "condition.prone.attacked: needs an attack roll with a single die",
        ),
        (
            'stats.ac = 0\nattack = { roll = "1d20", at_least = "20/target.ac" }',
            "attack.at_least: cannot be worked out with the defaults",
        ),
        ("stats.hp = { default = 10, most = 20 }", "stats.hp.most: does nothing"),
        (
            'condition.poisoned = "ill"\nweapon = [{ name = "Dart", condition = "poison" }]',
            'Did you mean "poisoned"',
        ),
        ('attack = { roll = "d%", at_most = 50, always_misses = 1 }', "takes in every roll"),
        ('attack = { roll = "1d20", at_most = 9, critical = 20 }', "takes in every roll"),
        ('weapon = [{ name = "Gun", spends = "shot" }]', 'weapon.1: Gun: spends "shot"'),
        ("[attack]\nroll = d100 # Under.", 'Put it in quotes: "d100".'),
        ('attack = { adds = "a = b", roll = max(1, 2d6) }', 'Put it in quotes: "max(1, 2d6)".'),
        ('[check]\nname = "a"\n[check]\nname = "b"', "write [[check]]"),
    ],
)
def test_slips_are_named(text, reason):
    assert reason in affray("check", keep(text), status=1).err


def test_one_problem_hides_no_others_or_else_it_says_so():
    text = 'damage_types = ["cut"]\n' + GAME.replace('"1d8"', '"1d8 cat", spends = "shot"')
    text += '[zero]\nfoes = "ded"\n[armor]\nsubtracts = "1d4"\ndurability = "guard"\n'
    problems = affray("check", keep(text), status=1).err
    assert len(problems.splitlines()) == 4 and "may follow" not in problems
    assert all(words in problems for words in ('"ded"', '"cat"', '"shot"', "durability"))
    problems = affray("check", keep(GAME.replace("+ bonus", "+ bonsu")), status=1).err
    first, last = problems.splitlines()
    assert "bonsu" in first and last.endswith("More problems may follow once these are mended.")


def test_the_home_of_nobody_is_only_a_missing_file():
    assert "g.toml" in affray("new", "one", "--rules", "~nobodyx/g.toml", status=1).err


def test_a_saves_copy_opens_though_today_it_would_be_found_wanting(monkeypatch):
    keep(GAME.replace("hp = 9", "hp = { default = 9, most = 20 }"))
    assert "does nothing" in affray("new", "one", "--rules", "pike", status=1).err
    with monkeypatch.context() as patched:
        patched.setattr(game_files.games, "check_game_text", lambda *given: None)
        affray("new", "one", "--rules", "pike")
    assert "Reiter joins" in affray("do", "one", "add Reiter").out


def test_a_file_that_is_too_large_is_told_the_true_limit():
    path = write(places.games() / "big.toml", "[stats]\n" + "# padding\n" * 30_000)
    assert "the limit is 256 KB" in affray("new", "f", "--rules", path, status=1).err


def test_an_empty_file_is_no_game():
    keep("")
    assert "is empty" in affray("new", "one", "--rules", "pike", status=1).err
