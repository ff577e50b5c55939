"""What a spreadsheet does to a roster on its way to a CSV file."""

import re
from pathlib import Path

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import game_named
from affray_saves.content import rosters
from affray_saves.files import places
from support.shell import Terminal, affray, shown

WESTERN = "Zoë|Éowyn|François|Þórður|Björn Größe|Señor Muñoz|Conceição|Søren Ærø|D’Arcy|Númenórë"
WESTERN += "|“Old” Tom|Orc – big|Orc—the big one|½ orc|£5 thug|¿Quién?|Œil|Miloš|Hääyö|Orc ×2|À bas"
FOREIGN = {
    "cp1251": "Орк|Ян|Гоблин-лучник|Їжак|ОГР",
    "cp1250": "Łucznik|Mały|Wąż|Jiří|Dvořák|Černý|Śmierć|Żmija|Ťuk",
    "mac-roman": "Zoë|René|Éowyn|Björn|Jürgen|Señor|Ramón|Hélène|D’Arcy|Bär|Søren|Fëanor",
    "cp1253": "Ορκ",
    "shift-jis": "ゴブリン",
}


def saved(text, encoding, path="r.csv"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode(encoding))
    return Path(path)


def read(text, encoding="utf-8", asked=""):
    return rosters.read_rows(saved(text, encoding), game_named("freeform").sheet, asked)


def column(roster, key):
    return [row.get(key) for _, row in roster.rows]


@pytest.mark.parametrize(
    ("encoding", "names", "called"),
    [
        ("cp1252", "Zoë|François|Björn Größe", "Windows-1252"),
        ("cp1252", "Señor Muñoz|D’Arcy", "Windows-1252"),
        ("cp1251", "Орк", "Windows-1251"),
        ("cp1251", FOREIGN["cp1251"], "Windows-1251"),
        ("cp1250", "Łucznik|Mały|Wąż", "Windows-1250"),
        ("cp1250", "Jiří|Dvořák", "Windows-1250"),
        ("mac-roman", "René|Hélène|Jürgen", "MacRoman"),
    ],
)
def test_a_code_page_is_guessed_and_the_guess_is_said(encoding, names, called):
    roster = read("name,notes\nAl,A plain man\n" + names.replace("|", ",\n") + ",\n", encoding)
    assert column(roster, "name") == ["Al", *names.split("|")]
    assert f"was read as {called}, which gives" in roster.warnings[0]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        (key, name)
        for key, names in (FOREIGN | {"cp1252": WESTERN}).items()
        for name in names.split("|")
    ],
)
def test_a_guess_shows_what_it_read_and_the_option_overrules_it(encoding, name):
    guessed = read(f"name\n{name}\n", encoding)
    (warning,), (as_read,) = guessed.warnings, column(guessed, "name")
    examples = re.findall('"(.+?)"', warning)
    assert "--encoding" in warning and examples and all(word in as_read for word in examples)
    roster = read(f"name\n{name}\n", encoding, asked=encoding)
    assert (column(roster, "name"), roster.warnings) == ([name], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_garbled_by_the_option(encoding):
    assert column(read("name\nОрк\n", encoding, asked="cp1251"), "name") == ["Орк"]
    assert not read("name\nОрк\n", encoding, asked=encoding).warnings


@pytest.mark.parametrize(
    ("name", "words"), [("klingon", "no encoding"), ("hex", "no encoding"), ("utf-8", "line 2")]
)
def test_a_wrong_encoding_is_refused(name, words):
    path = saved("name\nОрк\n", "cp1251")
    assert (
        words
        in affray("new", "f", "--from", path, "--rules", "tnt", "--encoding", name, status=1).err
    )
    assert not places.fights().exists()


def test_every_command_that_reads_a_csv_takes_its_encoding():
    path = saved("name,player\nОрк,no\nЯн,yes\n", "cp1251")
    given = ("--rules", "terrisi", "--encoding", "windows-1251")
    assert 'Windows-1251, which gives "Орк"' in affray("import", path, *given[:2]).out
    assert "Орк" in affray("forecast", path, "--fights", 1, *given).out
    affray("odds", path, "attack", "Ян", "Орк", *given)
    with Terminal(path, *given) as terminal:
        terminal.sees("Орк")
    affray("import", path, *given)
    saved("name\nБорис\n", "cp1251", places.parties() / "band.csv")
    affray("new", "f", "--from", path, "--party", "band", *given)
    assert {"Орк", "Борис"} <= shown("f").keys()


def test_a_guess_about_a_party_is_said_too():
    saved("name\nZoë\n", "cp1252", places.parties() / "band.csv")
    assert '"Zoë"' in affray("new", "f", "--party", "band", "--rules", "freeform").err


@pytest.mark.parametrize(
    ("cells", "passed_on", "warned"),
    [
        (["-1", "2", "0", "", "1d20+4"], ["-1", "+2", "+0", None, "1d20+4"], True),
        (["2.0", "+3"], ["+2", "+3"], True),
        (["−1", "– 2", "+3"], ["-1", "-2", "+3"], False),
        (["15", "0", "1d20-1"], ["15", "0", "1d20-1"], False),
    ],
)
def test_one_signed_initiative_makes_the_column_modifiers(cells, passed_on, warned):
    roster = read("name,Init,ac\n" + "".join(f"A,{cell},-1\n" for cell in cells))
    assert column(roster, "initiative") == passed_on
    assert ["modifiers" in warning for warning in roster.warnings] == [True] * warned


def test_an_open_quote_does_not_swallow_the_later_rows():
    with pytest.raises(Refusal, match=r"line 3: .*no closing quote"):
        read('name,notes\nA,x\nB,"sly\nC,grim\n')
    assert column(read('name,notes\nA,6" tall\nB,"sly\nand grim"'), "name") == ["A", "B"]


def test_a_repeated_header_is_no_combatant():
    assert column(read("name,notes\nA,x\nname,notes\nB,y\n"), "name") == ["A", "B"]
