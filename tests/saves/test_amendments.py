"""An amendment in a save: one entry, one undo, and whole or not there at all."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from affray_saves.edits import fight_edits
from affray_saves.fights import loading
from affray_saves.fights.recovery import salvage
from affray_saves.files import places
from support.fights import ROOT, freeform, write
from support.shell import affray, shown

COPY = Path("copy.toml")


def health(fight):
    return [one["health"] for one in shown(fight)["combatants"]]


@pytest.fixture
def amended():
    """A closed save whose second step has been amended, and its text before that."""
    play = freeform().do("hurt B 7", "next", "hurt A 2")
    before = play.session.file.path.read_text("utf-8")
    play.do("amend 2 hurt C 7").session.close()
    return play.session.file.path, before


def test_the_file_only_grows_by_one_entry(amended):
    path, before = amended
    text = path.read_text("utf-8")
    assert text.startswith(before.partition("\n[summary]")[0])
    *_, entry = tomllib.loads(text)["history"]
    assert (entry["command"], entry["to"], entry["steps"]) == ("amend 2 hurt C 7", 1, 3)
    assert [step["command"] for step in entry["step"]] == ["hurt C 7", "next", "hurt A 2"]


def test_undo_and_redo_take_it_whole_from_one_run_to_the_next(amended):
    path, _ = amended
    assert affray("do", path, "hurt A 1", "undo", "undo").out.endswith("Undid: amend 2 hurt C 7\n")
    assert health(path) == [8, 3, 10]
    affray("do", path, "undo")
    assert health(path) == [10, 3, 10]
    assert not affray("do", path, "redo", "redo", "redo").err
    assert health(path) == [7, 10, 3]
    affray("do", path, "undo", "undo", "hurt A 4")
    assert "nothing to redo" in affray("do", path, "redo", status=1).err


def test_a_cut_anywhere_in_it_leaves_the_fight_wholly_before_or_after(amended):
    path, _ = amended
    text, found = path.read_text("utf-8"), set()
    for length in range(text.index('command = "amend'), len(text) - 1, 5):
        COPY.write_text(text[:length], "utf-8")
        found.add(tuple(one.health for one in salvage(COPY).saved.history.now))
    assert found == {(8, 3, 10), (8, 10, 3)}
    affray("recover", COPY)
    affray("do", "copy-recovered.toml", "undo")
    assert health("copy-recovered.toml") == [8, 3, 10]


def test_each_step_has_a_comment_that_the_checksum_does_not_need(amended):
    path, _ = amended
    affray("do", path, "log one\ttwo\x1b" + "o" * 99, "hurt @a,@b 1")
    lines = path.read_text("utf-8").splitlines()
    comments = [line for line in lines if line.startswith("# Step")]
    assert comments[:3] == [
        "# Step 0, before the start: line-up",
        "# Step 1, round 1: Round 1",
        "# Step 2, round 1: B loses 7: 10 → 3",
    ]
    assert comments[5] == "# Step 2, round 1: C loses 7: 10 → 3"
    assert comments[-2] == f"# Step 5, round 1: Note: one two {'o' * 58}..."
    assert comments[-1] == "# Step 6, round 1: A loses 1: 8 → 7"
    COPY.write_text("\n".join(line for line in lines if not line.startswith("#")), "utf-8")
    assert not loading.load(COPY).warnings
    assert not loading.load(fight_edits.rename(path, "Another")).warnings


def test_every_telling_is_of_the_corrected_story(amended):
    path, _ = amended
    for more in (["--format", "md"], ["--format", "html"], ["--format", "md", "--players"]):
        story = re.sub("<.*?>", "", affray("export", path, *more).out)
        assert "C is wounded" in story or "C loses 7" in story
        assert not any(words in story for words in ("B loses", "B is wounded", "mended"))


def test_an_ended_fight_reaches_its_party_and_so_does_the_undo():
    sheets = [{"name": "Aria", "wounds": 14}, {"name": "Bram", "wounds": 12}]
    write(places.parties() / "Band.toml", {"rules": "terrisi", "combatant": sheets})

    def members():
        party = json.loads(affray("party", "Band", "--json").out)
        return [(one["health"], one["status"]) for one in party["combatants"]]

    affray("new", "one", "--party", "Band")
    affray("do", "one", "start", "hurt Aria 14", "hurt Bram 1", "end")
    assert members() == [(0, "dead"), (11, "fighting")]
    affray("do", "one", "amend 2 hurt Bram 4")
    assert members() == [(14, "fighting"), (7, "fighting")]
    affray("do", "one", "undo")
    assert members() == [(0, "dead"), (11, "fighting")]
    assert "no command" in affray("party", "Band", "omit 1", status=1).err


def test_the_step_that_brings_a_plan_up_to_date_is_not_amended_away():
    affray("party", "Crew", "--rules", "5e", "add knight")
    affray("new", "plan", "--party", "Crew")
    affray("party", "Crew", "hurt knight 10")
    affray("do", "plan", "add ogre", "start")
    assert "takes the members from their party" in affray("do", "plan", "omit 1", status=1).err
    assert "after that step" in affray("do", "plan", "insert 1 hurt knight 7", status=1).err
    affray("do", "plan", "insert 2 hurt knight 7")
    assert shown("plan")["Knight"]["health"] == 35


@pytest.mark.parametrize(
    "name", ["1/terrisi", "1/tnt", "2/terrisi", "2/tnt", "2/5e", "2/suggested"]
)
def test_released_saves_can_be_amended_from_their_first_step(name):
    shutil.copy(ROOT / f"tests/saves/format-{name}.toml", COPY)
    before = shown(COPY)["combatants"]
    report = affray("do", COPY, "insert 1 coin @a 1").out.splitlines()
    assert len(report) == 2 and "coin" in report[1]
    coinless = [[one | {"coin": 0} for one in each] for each in (before, shown(COPY)["combatants"])]
    assert coinless[0] == coinless[1]


def test_a_step_played_by_a_rule_since_corrected_is_named():
    shutil.copy(ROOT / "tests/saves/format-1/freeform.toml", COPY)
    before = COPY.read_bytes()
    message = affray("do", COPY, "insert 2 hurt @a 1", status=1).err
    assert "Step 7" in message and "no longer does the same to B" in " ".join(message.split())
    assert COPY.read_bytes() == before
    affray("do", COPY, "insert 8 hurt @a 1")
