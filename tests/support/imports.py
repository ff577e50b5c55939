"""Importing, for tests: from a file through the command, or from text with nothing written."""

import json
from pathlib import Path

from affray_rules.games import game_named
from affray_saves.content.libraries import UserLibrary
from affray_saves.importing import run
from support.shell import affray

PECK = "Melee: +4 to hit, one foe. Hit: 5 (1d6 + 2) slashing damage plus 7 (2d6) fire damage."


def fenced(yaml):
    return f"# A note\n\n```statblock\n{yaml}\n```\n"


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        Path(name).write_bytes(content)
    else:
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return name


def imported(name, content=None, rules="5e", status=0, flags=("--details",)):
    path = saved(name, content) if content else name
    done = affray("import", path, "--rules", rules, *flags, status=status)
    return done.out + done.err


def sheet(name, rules="5e"):
    library = UserLibrary(game_named(rules))
    found = library.entry("combatant", name)
    assert not library.warnings
    return found


def read(text, rules="5e"):
    return run.read_text(text, game_named(rules), "text").monsters


def with_passages(**sections):
    """A monster with these sections, each of them a table of prose by name."""
    lists = {
        key: [{"name": name, "desc": prose} for name, prose in passages.items()]
        for key, passages in sections.items()
    }
    [monster] = read(json.dumps({"name": "Grum", "hp": 30, "ac": 12, "cha": 16} | lists))
    return monster


def abilities(monster):
    """What the sheet says of each attack and trait, by name."""
    found = monster.sheet
    return {each.name: found.summary_of(each) for each in (*found.attacks, *found.list_of_traits)}
