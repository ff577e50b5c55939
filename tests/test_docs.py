"""The manual's examples run, its links lead somewhere, and its tables are current."""

import os
import re
import shlex
from pathlib import Path

import pytest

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
