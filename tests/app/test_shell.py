import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from affray_saves.fights import loading
from affray_saves.files import places
from support.fights import ROOT, played_demo, write
from support.shell import affray, needs_posix, shown

DEMO = ROOT / "rules/affray_rules/games/terrisi/demo.toml"


@pytest.fixture
def fight():
    affray("new", "f.toml", "--from", DEMO)
    return "f.toml"


def test_do_prints_the_log_and_show_gives_any_step(fight):
    assert affray("do", fight, "start", "hurt aria 5").out == "Round 1\nAria loses 5: 14 → 9\n"
    assert shown(fight)["Aria"] | {"stats": {}} == {
        "name": "Aria",
        "tag": "a",
        "side": "party",
        "player": True,
        "hidden": False,
        "status": "fighting",
        "health": 9,
        "health_max": 14,
        "initiative": None,
        "conditions": [],
        "coin": 0,
        "loot": [],
        "stats": {},
        "armor": [{"name": "Mail", "hp": 12}],
        "skills": {"climb": 30},
    }
    assert shown(fight, "--step", 1)["Aria"]["health"] == 14
    assert "9/14" in affray("show", fight).out
    assert "steps 0 to 2" in affray("show", fight, "--step", 3, status=1).err


def test_do_reads_standard_input_and_keeps_what_came_before_a_refusal(fight):
    done = affray("do", fight, stdin="\ufeffstart\r\n\nhurt nobody 1\nnext\n", status=1)
    assert "nobody" in done.err and shown(fight)["step"] == 1


def test_missing_and_unused_faces_are_errors(fight):
    assert "Aria's fear roll, 7d6" in affray("do", fight, "--dice", "table", "round", status=1).err
    assert "Aria 66" in affray("do", fight, "start", "dice Aria 66", status=1).err


def test_the_dice_mode_is_remembered_but_is_no_step(fight):
    affray("do", fight, "mode players", "start")
    assert "Dice are needed" in affray("do", fight, "next", status=1).err
    affray("do", fight, "--dice", "app", "next")
    assert (loading.load(Path(fight)).mode, shown(fight)["step"]) == ("players", 2)


def test_a_seed_gives_the_same_fight():
    logs = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        affray("new", name, "--from", DEMO, "--seed", seed)
        logs.append(affray("do", name, "round").out)
    assert logs[0] == logs[1] != logs[2]


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["frobnicate"], 2, "No such command"),
        (["show"], 2, "Missing argument"),
        (["show", "nothing.toml"], 1, "no such file"),
        (["show", "."], 1, "not an ordinary file"),
        (["show", "x" * 5000], 1, "cannot be read"),
        (["show", DEMO], 1, "not a saved fight"),
        (["nothing.toml"], 1, "no such file"),
        (["demo"], 1, "needs a terminal"),
        (["demo", "chess"], 1, "no rules"),
        (["roll", "3d"], 1, "column 2"),
        (["odds", "1000d1000"], 1, "6,000 results"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_exit_status_and_reason(args, status, words):
    assert words in affray(*args, status=status).err


def test_an_unexpected_error_is_one_line_and_a_log(fight, monkeypatch):
    monkeypatch.setattr(loading, "load", lambda path: 1 / 0)
    message = affray("show", fight, status=1).err
    assert str(places.error_log()) in message and "Traceback" not in message
    assert "ZeroDivisionError" in places.error_log().read_text()
    places.error_log().unlink()


@pytest.mark.parametrize("args", [["new", "g.toml"], ["do", "f.toml", "round"], ["show", "f.toml"]])
def test_commands_with_no_screen_never_import_textual(fight, args):
    command = [sys.executable, "-X", "importtime", "-m", "affray", *args]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "pydantic" in done.stderr and "textual" not in done.stderr


def test_roll():
    assert affray("roll", "3d1+2", "dex", "check").out == "3d1+2 dex check: [1 1 1] = 5\n"


def test_odds_of_dice_a_beat_and_a_command():
    assert "7  16.67%    58.33%" in affray("odds", "2d6").out
    assert "Ilse 68%" in affray("odds", DEMO).out
    assert (
        "7d6 v 7d6 · win 44% tie 11% lose 44%" in affray("odds", DEMO, "attack", "aria", "orc").out
    )


def test_a_generated_character_is_an_encounter():
    args = ("generate", "Pip", "--class", "wizard", "--kindred", "elf", "--seed", 3)
    assert affray(*args).out == affray(*args).out
    affray("new", "f.toml", "--from", write("pip.toml", affray(*args).out))
    assert shown("f.toml")["Pip"]["stats"]["chr"] % 2 == 0


def test_the_list_is_newest_first_filtered_and_unspoilt_by_damage(fight):
    played_demo()
    affray("new", "later", "--rules", "tnt")
    write(places.fights() / "torn.toml", Path(fight).read_text()[:-40])
    rows = affray("list").out.splitlines()[1:]
    assert rows[0].startswith("later") and len(rows) == 3
    assert sum("damaged" in row for row in rows) == 1
    assert len(affray("list", "WIGHT", "progress").out.splitlines()) == 2


def test_control_characters_never_reach_the_terminal():
    sheet = {"name": "E\x1b[2Jvil\x9b\u202e"}
    write("e.toml", {"title": "\x1b]0;x\x07", "rules": "freeform", "combatant": [sheet]})
    affray("new", "f", "--from", "e.toml")
    calls = [("do", "f", "start", "log \udcff"), ("show", "f"), ("show", "f", "--json"), ("list",)]
    calls += [("export", "f", "--format", form) for form in ("md", "html", "csv")]
    printed = [affray(*call).out for call in calls] + [affray("do", "f", "hurt q 1", status=1).err]
    assert all("vil" in text and not set(text) & set("\x1b\x07\x9b\u202e") for text in printed)


@pytest.mark.parametrize(("form", "start"), [("md", ""), ("html", ""), ("csv", "\ufeff")])
def test_export_to_a_file_with_a_bom_only_in_csv(fight, form, start):
    affray("do", fight, "rename Aria Zoë", "round")
    expected = (start + affray("export", fight, "--format", form).out).encode()
    affray("export", fight, "-o", f"out.{form}")
    affray("export", fight, "--format", form, "-o", write("old.txt", "an earlier report"))
    assert Path(f"out.{form}").read_bytes() == Path("old.txt").read_bytes() == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("f.toml", "is a saved fight"),
        ("copy.bak", "is a saved fight"),
        pytest.param("link.md", "is a saved fight", marks=needs_posix("a symbolic link")),
        ("encounter.toml", "Choose another"),
        ("nowhere/out.md", "no such file"),
        (".", "not an ordinary file"),
    ],
)
def test_export_never_goes_over_a_fight(fight, name, words):
    before = Path(fight).read_bytes()
    Path("copy.bak").write_bytes(before)
    if name == "link.md":
        Path(name).symlink_to(fight)
    assert words in affray("export", fight, "-o", name, status=1).err
    assert Path(fight).read_bytes() == Path("copy.bak").read_bytes() == before


def test_export_on_a_full_disk_leaves_the_old_file(fight, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = write("reports/out.md", "an earlier report")
    monkeypatch.setattr(os, "fsync", full)
    assert "no space left" in affray("export", fight, "-o", old, status=1).err
    assert [path.read_text() for path in old.parent.iterdir()] == ["an earlier report"]


def test_paths(home):
    assert f"fights      {home / 'fights'}" in affray("paths").out
