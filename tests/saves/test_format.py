import json
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from affray_rules.engine.events import COMMON
from affray_rules.errors import Refusal
from affray_rules.games import TITLES, game_named
from affray_rules.readers.state import state_of
from affray_rules.readers.summary import summarise
from affray_rules.text import plain
from affray_saves.fights import catalog, loading, save_format
from affray_saves.fights.recovery import salvage
from affray_saves.files import toml_writer
from support.fights import ODD_NAMES, ROOT, attack, freeform, lined_up, terrisi, tnt
from support.shell import affray, shown

FIXTURES = sorted(ROOT.glob("tests/saves/format-*/*.toml"))
COPY = Path("copy.toml")


@pytest.fixture
def text():
    play = terrisi().do("hurt B 12", "hurt B 1", "undo", "mode table", "hurt A 13")
    return play.session.file.path.read_text()


def within(kept, now):
    """Later versions may add fields, but not drop or change one."""
    if isinstance(kept, dict):
        return all(key in now and within(value, now[key]) for key, value in kept.items())
    if isinstance(kept, list):
        return len(kept) == len(now) and all(map(within, kept, now))
    return kept == now


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_frozen_saves_open_with_the_same_state_and_carry_on(path):
    history = loading.load(path).history
    for kept in map(json.loads, path.with_suffix(".jsonl").read_text().splitlines()):
        assert within(kept, state_of(history.at(kept["step"]), kept["step"]))
    COPY.write_bytes(path.read_bytes())
    affray("do", COPY)
    assert COPY.read_bytes() == path.read_bytes()
    warnings = affray("do", COPY, "undo", "log still here").err.splitlines()
    assert all("There is no party" in warning for warning in warnings)
    assert f"\nformat = {save_format.FORMAT}\n" in COPY.read_text("utf-8")
    assert shown(COPY)["step"] == history.position


def log_of(path):
    steps = loading.load(path).history.in_effect
    return [plain(told.indented) for step in steps for told in step.log_lines]


def test_old_events_are_upgraded_by_their_formats_number_even_once_the_file_has_gone_on():
    shutil.copy(ROOT / "tests/saves/format-1/terrisi.toml", COPY)
    before = log_of(COPY)
    assert any("damage 1d6+6: 4 +6 = 10" in line for line in before)
    affray("do", COPY, "log later")
    assert log_of(COPY) == [*before, "Note: later"]
    COPY.write_bytes(COPY.read_bytes()[:-9])
    affray("recover", COPY)
    assert log_of(Path("copy-recovered.toml"))[: len(before)] == before


def test_a_name_is_never_taken_for_the_wording_of_an_older_format():
    play = lined_up("5e", A=attack(name="Smite (then +9)", bonus=2)).do("start")
    play.do("attack A B", A="5")
    for log in (play.log, "\n".join(log_of(play.session.file.path))):
        assert "Smite (then +9) 1d20+2: 5 +2 = 7" in log


def test_a_frozen_home_opens_whole_and_carries_on(home):
    shutil.copytree(ROOT / "tests/saves/home-of-format-2", home)
    kept = json.loads((home / "expected.json").read_text())
    assert within(kept["party"], json.loads(affray("party", "Gulls", "--json").out))
    assert within(kept["fight"], shown("beach"))
    assert not affray("check", "saltmarch").err + affray("new", "again", "--from", "beach").err
    assert shown("again")["Edda"]["health"] == kept["party"]["combatants"][0]["health"]


def test_a_frozen_home_with_spells_amendments_and_ready_characters_opens_whole_and_carries_on(home):
    shutil.copytree(ROOT / "tests/saves/home-of-format-3", home)
    kept = json.loads((home / "expected.json").read_text())
    assert within(kept["party"], json.loads(affray("party", "Wardens", "--json").out))
    assert within(kept["ford"], shown("ford")) and within(kept["kiln"], shown("kiln"))
    affray("do", "ford", "undo", "undo")  # A beat, and then the amendment.
    assert (shown("ford")["Isolde"]["health"], shown("ford")["Tam"]["health"]) == (37, 16)
    assert "level 6" in affray("party", "Wardens", "set Isolde level 6").out.replace("5 → ", "")
    assert not affray("check", "emberwake").err + affray("new", "again", "--from", "kiln").err
    told = affray("do", "again", "start", "cast Orla cinder Ash 2", "attack Ash Orla", "round").out
    assert all(each in told for each in ("level 2 slots 1→0", "against Fumes", "A wave arrives"))


def test_the_fixtures_hold_every_kind_of_event():
    events = (*COMMON, *(event for rules in TITLES for event in game_named(rules).events))
    held = {e.kind for path in FIXTURES for s in loading.load(path).history.steps for e in s.events}
    assert held == {event.model_fields["kind"].default for event in events}


def test_a_save_is_plain_toml_that_keeps_what_was_undone(text):
    document = tomllib.loads(text)
    assert document["format"] == save_format.FORMAT
    assert [entry["command"] for entry in document["history"]][-4:-2] == ["hurt B 1", "undo"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: tomli_w.dumps(tomllib.loads(text)).encode(),
    ],
    ids=["crlf", "bom", "utf-16", "no last newline", "reformatted"],
)
def test_a_resaved_file_opens_and_carries_on(text, resave):
    COPY.write_bytes(resaved := resave(text))
    keys_reordered = b"[[history.events]]" in resaved
    assert ("edited" in affray("do", COPY, "hurt A 1").err) == keys_reordered
    assert (shown(COPY)["A"]["health"], shown(COPY)["B"]["health"]) == (6, 8)


def test_comments_survive(text):
    COPY.write_text(text.replace("\n[[history]]", "# mine\n[[history]]", 1) + "# also mine\n")
    assert not affray("do", COPY, "hurt A 1").err
    assert "# mine" in COPY.read_text() and "# also mine" in COPY.read_text()


def test_a_cut_anywhere_is_noticed_and_what_is_salvaged_is_whole(text):
    COPY.write_text(text)
    true = {(20, 20), (20, 8), (20, 7), (7, 8)}
    line_up_ends = text.index('command = "start"')
    for length in range(line_up_ends, len(text) - 1, 3):
        COPY.write_text(text[:length])
        with pytest.raises(loading.Damaged, match=r"line \d+"):
            loading.load(COPY)
        assert tuple(one.health for one in salvage(COPY).saved.history.now) in true
    assert salvage(COPY).saved.history.now["a"].health == 7


@pytest.mark.parametrize(
    ("good", "bad"),
    [("amount = 13", "amount = = 13"), ("amount = 13", 'amount = "x"')]
    + [('"wounded", who = "a"', '"wounded", who = "q"'), ('"wounded", who = "a"', '"maimed"')],
)
def test_damage_is_named_by_its_line_and_recovered_into_a_new_file(text, good, bad):
    COPY.write_text(damaged := text.replace(good, bad))
    line = text[: text.index("amount = 13")].count("\n") + 1
    message = affray("show", COPY, status=1).err
    assert any(f"line {n}" in message for n in (line, line - 3)) and "affray recover" in message
    affray("recover", COPY)
    state = shown("copy-recovered.toml")
    assert (state["A"]["health"], state["B"]["health"], COPY.read_text()) == (20, 8, damaged)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('{ kind = "wounded", who = "a", left = 1 }', "of the kind wounded, amount: is missing"),
        ('{ kind = "maimed" }', "no known kind"),
        ('{ kind = ["wounded"] }', "no known kind"),
        ('{ who = "a" }', "no known kind"),
        ("7", "no known kind"),
    ],
)
def test_a_bad_event_is_named(text, bad, reason):
    COPY.write_text(text.replace('{ kind = "wounded"', f'{bad}, {{ kind = "wounded"'))
    assert reason in " ".join(affray("show", COPY, status=1).err.split())


def test_a_newer_format_is_refused_by_name(text):
    COPY.write_text(text.replace(f"format = {save_format.FORMAT}", "format = 99"))
    assert "format 99, from a newer Affray" in affray("do", COPY, "next", status=1).err


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("amount = 12", "amount = 2", '"hurt B 12", does not add up: it puts B\'s health at 8'),
        ('[[history]]\ncommand = "undo"\nto = 3\n', "", ""),
        ("to = 3", "to = 2", '"undo", does not add up: it goes from step 4 to step 2'),
    ],
)
@pytest.mark.parametrize("call", ["show", "do", "export", "odds"])
def test_an_edited_save_says_so_and_names_what_no_longer_adds_up(text, old, new, named, call):
    COPY.write_text(text.replace(old, new))
    said = affray(call, COPY).err
    assert "has been edited" in said and named in said and ("add up" in said) == bool(named)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_what_was_really_played_adds_up(path):
    COPY.write_bytes(path.read_bytes().replace(b'title = "', b'title = "Not '))
    assert len(loading.load(COPY).warnings) == 1


@pytest.mark.parametrize("game", [terrisi, tnt, freeform])
@pytest.mark.parametrize("key", ["format", "title", "rules", "seed", "created"])
@pytest.mark.parametrize("damage", [" = = ", " = [1]\n# "])
def test_a_save_with_a_damaged_header_is_recovered(game, key, damage):
    text = game().do("hurt A 3").session.file.path.read_text()
    COPY.write_text(text.replace(f"\n{key} = ", f"\n{key}{damage}", 1))
    assert "affray recover" in affray("show", COPY, status=1).err
    assert (f"header's {key}" in affray("recover", COPY).err) == (key != "format")
    state = shown("copy-recovered.toml")
    assert (state["rules"], state["A"]["health_max"] - state["A"]["health"]) == (game.__name__, 3)


def test_a_damaged_line_up_gets_no_advice_that_would_fail(text):
    COPY.write_text(text.replace("ws = 3", 'ws = "x"', 1))
    said = affray("show", COPY, status=1).err
    assert "ws: should be int" in said and "affray recover" not in said


def test_odd_names_are_saved_and_reloaded_as_typed():
    names = [*ODD_NAMES, "line\n[[history]]\x1b[2J\x7f\u2028."]
    play = freeform(**{name: {"initiative": 1} for name in names})
    assert [one.name for one in loading.load(play.session.file.path).history.now][3:] == names


LEAVES = st.text() | st.integers() | st.booleans()


@given(st.recursive(LEAVES, lambda v: st.lists(v) | st.dictionaries(st.text(), v), max_leaves=6))
def test_any_value_is_written_on_one_line_and_read_back(value):
    assert "\n" not in toml_writer.format_value(value)
    assert tomllib.loads(f"v = {toml_writer.format_value(value)}") == {"v": value}


@given(st.data())
def test_any_damage_gives_a_fight_or_a_refusal(data):
    original = data.draw(st.sampled_from(FIXTURES)).read_bytes()
    at = data.draw(st.integers(0, len(original)))
    patch = data.draw(st.sampled_from([b"", b"0", b"-", b"99", b"z", b'"']) | st.binary(max_size=3))
    COPY.write_bytes(original[:at] + patch + original[at + data.draw(st.integers(0, 2)) :])
    listed = catalog.describe(COPY)
    try:
        assert summarise(loading.load(COPY).history).outcome == listed.summary.outcome
    except Refusal as refusal:
        assert "copy.toml" in str(refusal) and listed.summary is None


def test_an_edit_holds_only_what_it_changed():
    play = lined_up("5e", B={"hp": 59}).do("hurt B 17", "note B limps")
    path = play.session.file.path
    path.write_text(path.read_text("utf-8").replace("amount = 17", "amount = 7"), "utf-8")
    saved = loading.load(path)
    assert (saved.history.now["b"].health, saved.history.now["b"].sheet.notes) == (52, "limps")
    assert '"hurt B 17", does not add up' in saved.warnings[1]
