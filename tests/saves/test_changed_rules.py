"""A save opens with the same state under other rules: here, a copy of the source, changed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import affray_rules
from support.fights import ROOT, terrisi, tnt

STATES = """
import sys
from pathlib import Path
from affray_rules.text import plain
from affray_saves.fights import loading
for path in sys.argv[1:]:
    history = loading.load(Path(path)).history
    for number, step in enumerate(history.steps):
        fight = history.at(number)
        state = vars(fight) | {"game": "", "memo": ""}
        print(ascii(state), [(one.health, one.sheet.health_max) for one in fight])
        print(ascii([plain(told.indented) for told in step.log_lines]))
"""

# In every file of every game that has the first, it becomes the second.
CHANGES = [
    (r"15_000", "16_000"),
    (r"\(0, 333,", "(0, 300,"),
    (r"MOST_RUNES = 3", "MOST_RUNES = 0"),
    (r"HITS_A_RATING = 3, 2", "HITS_A_RATING = 4, 5"),
    (r"DODGE_CARRIES = 1", "DODGE_CARRIES = 3"),
    (r"\(True, False\): 2", "(True, False): 7"),
    (r'"warrior": \(30, 3, 60\)', '"warrior": (50, 1, 70)'),
    (r"10: 10, 20: 12", "10: 1, 20: 2"),
    (r"Field\(ge=2, le=6\)", "Field(ge=5, le=6)"),
    (r"Field\(ge=1, le=6\)", "Field(ge=5, le=6)"),
    (r"Field\(ge=1, le=5\)", "Field(ge=1, le=1)"),
    (r"(: (?:Score|Count|Positive|Times) = (?:Field\(\s*default=)?)[0-9]+", r"\g<1>2"),
    (r"(: bool = (?:Field\(\s*default=)?)False", r"\g<1>True"),
    (r"morale: bool \| None = Field\(\s*default=None", "morale: bool | None = Field(default=True"),
    (r'default="(always|double|split)"', 'default="changed"'),
    (r"\b(damage|bonus|dice|mr|hp|cost) = [0-9]+", r"\1 = 1"),
    (r'name = "(Mail|Goblin)"', 'name = "Renamed"'),
]


@pytest.fixture
def run_with_other_rules(tmp_path):
    package = Path(affray_rules.__file__).parent
    copy = shutil.copytree(
        package, tmp_path / "other/affray_rules", ignore=lambda *_: ["__pycache__"]
    )
    games = [path.parent for path in copy.rglob("library.toml")]
    replay = ("events.py", "fighter.py", "delver.py")  # What events mean is part of the format.
    files = [file for game in games for file in game.glob("*.*") if file.name not in replay]
    for old, new in CHANGES:
        texts = {file: re.subn(old, new, file.read_text("utf-8")) for file in files}
        assert any(count for _, count in texts.values()), old
        for file, (text, _) in texts.items():
            file.write_text(text, "utf-8")
    return lambda *args: python(*args, env=os.environ | {"PYTHONPATH": str(copy.parent)})


def python(*args, env=os.environ):
    env = {**env, "PYTHONHASHSEED": "0"}  # Sets are printed in the order of their hashes.
    done = subprocess.run([sys.executable, *map(str, args)], env=env, capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return done.stdout.decode()


def test_every_save_opens_as_it_was_and_plays_on(run_with_other_rules):
    runed = {"name": "Axe", "damage": 7, "runes": [{"name": "Edge", "kind": "weapon"}]}
    made = []
    for play in (tnt(A={"level": 7}), terrisi(A={"weapons": [runed]})):
        play.do("hurt B 3").session.file.close()
        made.append(play.session.file.path)
    saves = [*ROOT.glob("tests/saves/format-*/*.toml"), *ROOT.glob("saves/examples/*.toml"), *made]
    assert run_with_other_rules("-c", STATES, *saves) == python("-c", STATES, *saves)

    odds = ("-m", "affray", "odds", made[0], "attack A B")
    assert run_with_other_rules(*odds) != python(*odds)
    for path in made:
        said = run_with_other_rules("-m", "affray", "do", path, "note A Limps", "set A hidden yes")
        assert "Limps" in said
