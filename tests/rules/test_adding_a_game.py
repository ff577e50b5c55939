"""The architecture page's "Adding a game", followed to the letter in a copy of the source."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import affray_rules
from support.shell import AFFRAY


def test_a_copied_folder_is_a_game_of_its_own(tmp_path):
    source = shutil.copytree(Path(affray_rules.__file__).parent, tmp_path / "src/affray_rules")
    folder = shutil.copytree(source / "games/tnt", source / "games/skirmish")
    (folder / "__init__.py").write_text('TITLE, BLURB = "Skirmish", "a test"')
    with (folder / "game.py").open("a") as file:
        file.write("GAME.health.hurt = GAME.health.heal\n")

    def affray(*args):
        env = os.environ | {"PYTHONPATH": str(source.parent)}
        return subprocess.run([*AFFRAY, *args], env=env, capture_output=True, check=True).stdout

    for rules, health in (("skirmish", 12), ("tnt", 9)):
        affray("new", rules, "--rules", rules)
        affray("do", rules, "add Ann con 12", "hurt Ann 3", "start")
        state = json.loads(affray("show", rules, "--json"))
        assert (state["rules"], state["combatants"][0]["health"]) == (rules, health)
    assert b"Skirmish" in affray("list")
