"""The manual's examples run, its links lead somewhere, and its tables are current."""

import os
import re
import shlex
from pathlib import Path

import pytest

from affray_rules.commands import health
from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.engine.events import action
from affray_rules.language.command import parse
from affray_rules.language.library import Library
from affray_rules.text import plain
from affray_saves.play import starting
from support.fights import ROOT, Play, write
from support.shell import affray
from support.tables import generated

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("[arst]*/*.md")), ROOT / "tests/bench/README.md"]
GENERATED = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages(holding):
    found = [page for page in PAGES if holding in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", found, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pages("<!-- generated")
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    current = GENERATED.sub(lambda found: f"{found[1]}{generated(found[2])}\n{found[3]}", text)
    if os.environ.get("AFFRAY_SNAP"):
        page.write_text(text := current, encoding="utf-8")
    assert text == current


@pages("```sh")
def test_the_example_files_load_and_the_commands_run(page, home):
    for block in blocks(page, "toml|csv"):
        name, _, text = block.removeprefix("# ").partition("\n")
        write(Path(name) if name.endswith(".csv") else home / name, text)
    for command in "".join(blocks(page, "sh")).splitlines():
        done = affray(*shlex.split(command)[1:])
        assert done.out and not done.err


def test_the_guides_commands_work_in_the_demo():
    (block,) = blocks(ROOT / "app/fights.md", "text")
    play = Play(starting.demo("terrisi"), "app").do(*block.splitlines())
    assert play.session.history.position == 1 + len(block.splitlines())


@pages("](")
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_recipes_for_a_command_and_an_event_work():
    known = vars(health) | vars(action)
    for block in blocks(ROOT / "app/architecture.md", "python"):
        exec(block, known)
    draft = Draft(Play(starting.demo("terrisi")).do("flee @a").fight.copy(), RandomDice())
    parse("rally @a", {"rally": known["rally"]}, draft.fight, Library(draft.fight.game)).run(draft)
    draft.emit(known["Roared"](who="a"))
    told = [plain(event.tell(draft.fight.names)) for event in draft.events]
    assert told == ["Aria can fight again: rallied", "Aria roars"]


def test_the_map_names_every_package():
    page = (ROOT / "app/architecture.md").read_text(encoding="utf-8")
    packages = {path.parent.name for path in ROOT.glob("[ars]*/affray*/*/**/__init__.py")}
    assert {name for name in packages if f"{name}/" not in page} == set()
