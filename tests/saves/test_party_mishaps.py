"""A party through copied records, missed steps, corrections and names that look alike."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from affray_saves.edits import party_edits
from affray_saves.fights import loading
from affray_saves.files import places
from affray_saves.party import parties
from affray_saves.play.session import Session
from support.fights import ROOT, write
from support.mishaps import on_another_machine, read_only, run_and_die
from support.shell import affray, shown


@pytest.fixture
def lanterns():
    affray(
        "party", "Lanterns", "--rules", "5e", "add Aria hp 50", "add Bram hp 30", "loot Aria Gem"
    )
    affray("new", "one", "--party", "lanterns")
    return places.parties() / "lanterns.record"


def party(name="lanterns", *commands):
    state = json.loads(affray("party", name, "--json", *commands).out)
    return {one["name"]: one for one in state["combatants"]}


def figures(field, *args):
    return {name: one[field] for name, one in party(*args).items()}


def health(*args):
    return figures("health", *args)


# Copies of a record.


@pytest.mark.parametrize("copy", ["backup", "zebra", "lanterns (conflicted copy)", "lanterns-2"])
@pytest.mark.parametrize("suffixes", [[".record"], [".record", ".toml"]])
def test_a_copy_of_the_record_is_named_and_takes_nothing_over(lanterns, copy, suffixes):
    for suffix in suffixes:
        shutil.copy(lanterns.with_suffix(suffix), lanterns.with_name(copy + suffix))
    assert f"{copy}.record is a copy" in affray("do", "one", "hurt Aria 3", "coin Bram 5").err
    assert (health()["Aria"], health(copy)["Aria"]) == (47, 50)
    assert "is a copy of the party Lanterns" in affray("party", copy).err

    assert "now a party of its own" in affray("new", "two", "--party", copy).err
    assert not affray("do", "two", "hurt Aria 9").err + affray("do", "one", "hurt Aria 1").err
    assert (health()["Aria"], health(copy)["Aria"]) == (46, 41)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the two would be one file")
def test_a_copy_that_differs_only_in_case_is_still_the_copy(lanterns):
    shutil.copy(lanterns, lanterns.with_stem("Lanterns"))
    assert "Lanterns.record is a copy" in affray("do", "one", "hurt Aria 3").err


def test_a_backup_that_was_opened_can_still_be_put_back(lanterns):
    backup = shutil.copy(lanterns, lanterns.with_stem("backup"))
    affray("party", "backup", "hurt Bram 1")
    backup.replace(lanterns)
    affray("do", "one", "hurt Aria 3")
    assert health() == {"Aria": 47, "Bram": 29}


def test_a_rename_that_was_cut_short_leaves_one_party_that_hears(lanterns):
    kept = lanterns.read_bytes()
    party_edits.rename("lanterns", "Torches")
    lanterns.write_bytes(kept)
    assert "lanterns.record is a copy" in affray("do", "one", "hurt Aria 3").err
    assert health("Torches")["Aria"] == 47


def test_a_renamed_party_is_still_told_from_its_copy():
    write(places.parties() / "lanterns.csv", "name,hp\nAria,50\n")
    affray("new", "one", "--party", "lanterns", "--rules", "5e")
    party_edits.rename("lanterns", "Torches")
    for name in ("spare", "backup"):
        if name == "backup":  # This time it is renamed by hand, and used once.
            for path in [*places.parties().glob("torches.*")]:
                path.rename(path.with_stem("wicks"))
            for path in [*places.parties().glob("spare.*")]:
                path.unlink()
            affray("do", "one")
        own = "torches" if name == "spare" else "wicks"
        for path in [*places.parties().glob(f"{own}.*")]:
            shutil.copy(path, path.with_stem(name))
        before = health(own)["Aria"]
        assert f"{name}.record is a copy" in affray("do", "one", "hurt Aria 3").err
        assert (health(own)["Aria"], health(name)["Aria"]) == (before - 3, before)


# Steps that miss the party.


@pytest.mark.parametrize("opened", [("do", "one"), ("party", "lanterns")])
def test_a_fight_from_another_machine_is_caught_up_with_once(lanterns, opened):
    with on_another_machine() as other:
        affray("do", "one", "hurt Aria 3", "hurt Aria 4", "undo", "add Cato player hp 9")
    shutil.copy(other / "fights/one.toml", places.fights())
    assert "had missed 4 steps of one, and has caught up" in affray(*opened).err
    assert not affray(*opened).err
    (places.fights() / "one.toml").unlink()
    assert health() == {"Aria": 47, "Bram": 30, "Cato": 9}


def test_a_missed_change_to_someone_who_has_changed_since_is_offered(lanterns):
    with on_another_machine() as other:
        affray("new", "two", "--party", "lanterns")
        affray("do", "two", "hurt Aria 3", "hurt Bram 2")
    affray("party", "lanterns", "hurt Aria 10")
    shutil.copy(other / "fights/two.toml", "elsewhere.toml")
    assert "accept Aria" in affray("do", "elsewhere.toml").err
    assert health() == {"Aria": 40, "Bram": 28}
    assert health("lanterns", "accept Aria") == {"Aria": 37, "Bram": 28}


def test_steps_taken_while_the_folder_is_read_only_arrive_later(lanterns):
    with read_only(places.parties()):
        said = affray("do", "one", "hurt Aria 3", "hurt Bram 2").err
        assert said.count("will catch up later") == 1
        assert health() == {"Aria": 47, "Bram": 28}
    affray("do", "one", "hurt Aria 1")
    assert health() == {"Aria": 46, "Bram": 28}


def test_steps_taken_while_the_party_is_away_arrive_when_it_is_back(lanterns):
    away = places.parties().rename("away")
    assert "cannot reach its party" in affray("do", "one", "hurt Aria 3").err
    away.rename(places.parties())
    assert health()["Aria"] == 47


def test_what_the_party_has_undone_is_not_caught_up_with_again(lanterns):
    affray("do", "one", "hurt Aria 3")
    affray("party", "lanterns", "undo", "hurt Bram 1")
    lanterns.write_bytes(lanterns.read_bytes()[:-9])
    affray("recover", lanterns)
    assert health() == {"Aria": 50, "Bram": 29}


def test_a_damaged_fight_that_the_party_has_missed_is_named_and_counts_once_recovered(lanterns):
    with read_only(places.parties()):
        affray("do", "one", "hurt Aria 3")
    path = places.fights() / "one.toml"
    path.write_bytes(path.read_bytes()[:-9])
    assert "one.toml is damaged" in affray("party", "lanterns").err
    affray("recover", "one")
    path.unlink()
    assert health()["Aria"] == 47


@pytest.mark.parametrize(("when", "left"), [("before", 47), ("after", 44)])
def test_a_killed_step_that_is_typed_again_counts_as_often_as_its_fight_has_it(
    lanterns, when, left
):
    run_and_die(Session.open(places.fights() / "one.toml"), "hurt Aria 3", when)
    assert "accept" not in affray("do", "one", "hurt Aria 3").err
    assert health()["Aria"] == shown("one")["Aria"]["health"] == left
    assert not affray("party", "lanterns").err


@pytest.fixture
def released_home(home):
    """Its record has heard of `heard`, has notes waiting from `noted`, and has missed `away`."""
    shutil.copytree(Path(__file__).with_name("notes-of-format-2"), home)


def test_a_released_home_takes_in_its_notes_and_its_missed_fight_once(released_home):
    assert "had missed 1 step of away" in affray("party", "Crows").err
    for _ in range(2):
        assert health("Crows") == {"Al": 17, "Bo": 16, "Cy": 15}
        for fight in ("heard", "noted", "away"):
            affray("do", fight, "log again")


def test_what_a_known_released_fight_did_unheard_is_offered_once(released_home):
    path = places.fights() / "heard.toml"
    step = '{ kind = "wounded", who = "a", amount = 2, left = 15 }'
    entry = f'\n[[history]]\ncommand = "hurt Al 2"\nevents = [{step}]\n\n[summary]'
    path.write_text(path.read_text().replace("\n[summary]", entry))
    assert "heard changed Al (health 17 → 15)" in affray("do", "heard").err
    assert health("Crows", "accept Al")["Al"] == 15
    assert "accept" not in affray("do", "heard").err


# Accepting and declining.


def test_a_fall_that_the_party_has_slept_off_leaves_them_standing(lanterns):
    affray("do", "one", "hurt Aria 10")
    affray("party", "lanterns", "sleep")
    affray("do", "one", "hurt Aria 40")
    assert (
        "with all that has happened they are fighting"
        in affray("party", "lanterns", "accept Aria").out
    )
    assert (health()["Aria"], party()["Aria"]["status"]) == (10, "fighting")


def test_a_rise_that_is_outweighed_leaves_them_down_at_no_less_than_0(lanterns):
    affray("do", "one", "hurt Aria 50")
    affray("party", "lanterns", "coin Aria 1")
    affray("do", "one", "heal Aria 25")
    affray("party", "lanterns", "decline Aria")
    affray("do", "one", "hurt Aria 15")
    aria = party("lanterns", "accept Aria")["Aria"]
    assert (aria["health"], aria["status"]) == (0, "dying")


def test_wounds_that_together_are_too_much_fell_them(lanterns):
    affray("do", "one", "start")
    affray("party", "lanterns", "hurt Aria 40")
    affray("do", "one", "hurt Aria 25")
    aria = party("lanterns", "accept Aria")["Aria"]
    assert (aria["health"], aria["status"]) == (0, "dying")


def test_a_death_that_is_undone_is_undone_but_healing_raises_nobody():
    affray("party", "Crew", "--rules", "terrisi", "add Al wounds 10 morale no", "add Bo wounds 10")
    affray("new", "one", "--party", "Crew")
    affray("do", "one", "hurt Bo 2", "hurt Al 10")
    affray("party", "Crew", "coin Al 5", "hurt Bo 8")
    affray("do", "one", "undo", "heal Bo 2")
    assert "Bo is dead, until" in affray("party", "Crew", "accept Al", "accept Bo").out
    assert figures("status", "Crew") == {"Al": "fighting", "Bo": "dead"}


def test_a_level_that_two_fights_each_reach_is_reached_once():
    affray("party", "Crew", "--rules", "tnt", "add Al con 12")
    affray("new", "one", "--party", "Crew")
    affray("do", "one", "start")
    affray("party", "Crew", "award Al 340")
    affray("do", "one", "award Al 340")
    affray("party", "Crew", "accept Al")
    (al,) = loading.load(parties.record_of("Crew")).history.now
    assert (al.sheet.xp, al.sheet.level, al.sheet.raises) == (680, 2, (2,))


@pytest.fixture
def handed_over(lanterns):
    affray("do", "one", "start")
    affray("party", "lanterns", "hurt Aria 1")
    said = affray("do", "one", "hand Aria Gem Bram").err
    assert "accept Aria" in said and "to Bram at the same time is held back too" in said
    assert figures("loot") == {"Aria": ["Gem"], "Bram": []}


@pytest.mark.parametrize("who", ["Aria", "Bram"])
@pytest.mark.parametrize(("word", "owner"), [("accept", "Bram"), ("decline", "Aria")])
def test_a_hand_over_is_settled_whole(handed_over, who, word, owner):
    assert not affray("party", "lanterns", f"{word} {who}").err
    assert figures("loot") == {"Aria": [], "Bram": []} | {owner: ["Gem"]}


def test_declining_a_hand_over_leaves_the_others_own_wound_to_be_settled(handed_over):
    affray("do", "one", "hurt Bram 4")
    assert "accept Bram" in affray("party", "lanterns", "decline Aria").err
    assert health("lanterns", "accept Bram")["Bram"] == 26 and party()["Bram"]["loot"] == []


@pytest.mark.parametrize("first", [[], ["decline Aria"]])
def test_undoing_a_step_that_the_party_never_took_leaves_nothing_to_settle(handed_over, first):
    affray("party", "lanterns", *first)
    assert not affray("do", "one", "undo").err + affray("party", "lanterns").err
    assert figures("loot") == {"Aria": ["Gem"], "Bram": []}


@pytest.mark.parametrize("first", [[], ["decline Aria"]])
def test_a_step_that_was_undone_once_is_not_passed_over_the_next_time(lanterns, first):
    affray("do", "one", "start")
    affray("party", "lanterns", "coin Aria 1")
    affray("do", "one", "coin Aria 100")
    affray("party", "lanterns", *first)
    for command in ("undo", "redo"):
        affray("do", "one", command)
    assert figures("coin", "lanterns", "accept Aria")["Aria"] == 101
    assert "accept Aria" in affray("do", "one", "undo").err
    assert figures("coin", "lanterns", "accept Aria")["Aria"] == 1


def test_damage_or_healing_that_cannot_count_is_said_and_temporary_hp_do_not_add_up(lanterns):
    affray("do", "one", "hurt Bram 20")
    affray("party", "lanterns", "sleep", "hurt Aria 40", "temp Bram 10")
    affray("do", "one", "hurt Aria 25", "heal Bram 5", "temp Bram 8")
    affray("party", "lanterns", "rename Aria Zed")
    said = affray("party", "lanterns", "accept Zed", "accept Bram").out
    assert "15 of that damage is not counted" in said and "5 of that healing" in said
    assert party()["Bram"]["stats"]["temp_hp"] == 10


def test_taking_what_is_no_longer_there_is_said(lanterns):
    affray("do", "one", "coin Aria 10")
    affray("party", "lanterns", "drop Aria Gem", "coin Aria -8")
    affray("do", "one", "hand Aria Gem Bram", "coin Aria -5")
    said = affray("party", "lanterns", "accept Aria").out
    assert "no longer had Gem" in said and "only 2 coin, of the 5" in said


def test_a_comment_in_the_game_file_raises_no_alarm():
    game = places.games() / "saltmarch.toml"
    write(game, (ROOT / "tests/saves/home-of-format-2/games/saltmarch.toml").read_text())
    affray("party", "Gulls", "--rules", "saltmarch", "add Al hp 20")
    affray("new", "one", "--party", "Gulls")
    affray("do", "one", "hurt Al 1")
    write(game, game.read_text() + "\n# Checked.\n")
    for _ in range(2):
        assert not affray("do", "one", "hurt Al 1").err
    assert health("Gulls") == {"Al": 17}


# Names.

ALIKE = [("काली", "कुली"), ("C++", "C#"), ("x" * 48 + " one", "x" * 48 + " two")]


@pytest.mark.parametrize("names", ALIKE)
def test_names_that_give_one_file_name_are_two_parties(names):
    for number, name in enumerate(names):
        affray("party", name, "--rules", "5e", f"add Al hp {10 + number}")
        affray("new", f"fight{number}", "--party", name)
    affray("do", "fight1", "hurt Al 5")
    assert [health(name) for name in names] == [{"Al": 10}, {"Al": 6}]
    party_edits.rename(names[0], "Others")
    party_edits.rename("Others", names[0])
    affray("do", "fight0", "hurt Al 1")
    assert [health(name) for name in names] == [{"Al": 9}, {"Al": 6}]


def test_so_are_two_files_that_were_written_by_hand():
    for name, hp in (("C++", 10), ("C#", 20)):
        write(
            places.parties() / f"{name}.toml",
            {"rules": "5e", "combatant": {"name": "Al", "hp": hp}},
        )
        affray("party", name, "hurt Al 1")
    assert (health("C++"), health("c#")) == ({"Al": 9}, {"Al": 19})


@pytest.mark.parametrize("typed", ["St. Ives", "st-ives", "ST IVES!"])
def test_case_and_punctuation_still_do_not_matter(typed):
    affray("party", "St.Ives", "--rules", "5e", "add Al hp 9")
    assert health(typed) == {"Al": 9}


def test_a_fight_with_a_dot_or_signs_in_its_name_is_a_fight_of_that_name():
    for name in ("St.Ives", "C++"):
        assert str(places.fights()) in affray("new", name).out
        assert affray("show", name).out.startswith(f"{name} ")
    assert 'is the fight "C++"' in affray("do", "C#", "log oops", status=1).err
    assert [path.name for path in Path().iterdir()] == ["home"]


@pytest.mark.parametrize("command", ["rename Bram Cato", "add Cato player hp 20"])
def test_two_members_never_come_to_have_one_name(lanterns, command):
    affray("do", "one", "start")
    affray("party", "lanterns", "add Cato hp 9")
    said = affray("do", "one", command).err
    who = "Bram" if "Bram" in command else "Cato"
    assert f"accept {who}" in said
    assert "this one is Cato 2" in affray("party", "lanterns", f"accept {who}").out
    before = health()
    affray("do", "one", "hurt Cato 3")
    assert health("lanterns", "accept Cato 2") == before | {"Cato 2": before["Cato 2"] - 3}
    assert before["Cato"] == 9


def test_a_namesake_who_was_declined_never_changes_the_partys_own(lanterns):
    affray("do", "one", "start")
    affray("party", "lanterns", "add Cato hp 9")
    affray("do", "one", "add Cato player hp 20")
    affray("party", "lanterns", "decline Cato")
    affray("do", "one", "hurt Cato 5")
    assert "can only be declined" in affray("party", "lanterns", "accept Cato", status=1).err
    assert health()["Cato"] == 9


def test_a_dismissed_member_is_not_overwritten_by_a_namesake(lanterns):
    affray("do", "one", "start")
    affray("party", "lanterns", "add Cato hp 9", "dismiss Cato")
    affray("do", "one", "add Cato player hp 20")
    assert not affray("do", "one", "undo").err
    assert health("lanterns", "rejoin Cato")["Cato"] == 9


def test_a_name_without_its_signs_finds_the_party_and_says_so():
    affray("party", "Fire & Ice", "--rules", "5e", "add Al hp 9")
    assert "Fire Ice is taken to be the party Fire & Ice" in affray("party", "Fire Ice").err
