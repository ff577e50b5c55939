import json
import shutil
from pathlib import Path

import pytest

from affray_saves.content.config import Config
from affray_saves.edits import party_edits
from affray_saves.fights import loading
from affray_saves.files import places
from affray_saves.party import parties
from affray_saves.play import starting
from affray_saves.play.party_session import PartySession
from support.fights import Play, mail, terrisi, tnt, write
from support.shell import affray, shown


def after(play):
    return Play(starting.new_fight(starting.FightSetup(after=play.session.file.path), Config()))


def test_wounds_drain_wear_and_experience_carry_over_but_not_conditions_or_fear():
    play = terrisi(A=mail() | {"spells": ["Ember"], "points": {"spell Ember": 9}})
    play.do("hit A 10", "cast A Ember B", "round", A="4", B="66666")
    play.do("condition A slow", "set A status frozen", "end")
    carried = after(play)
    state = carried.json("A")
    assert (state["health"], state["stats"]["str"], state["armor"][0]["hp"]) == (17, 4, 4)
    assert (state["status"], state["conditions"], carried.order) == ("fighting", [], ["A"])
    assert carried["A"].sheet.spells[0].level == 2


def test_magic_scrolls_and_waiting_raises_carry_over():
    play = tnt(A={"class": "mage", "scrolls": ["Scroll of smiting"], "spells": ["Oh-Go-Away"]})
    play.do("end", "read A Take B", "cast A Oh B", "award A 400", "flee A")
    sheet = after(play).do("levelup A mag")["A"].sheet
    assert (sheet.mag, sheet.mag_spent, sheet.xp, len(sheet.scrolls[0].spells)) == (12, 5, 405, 1)


def test_the_dead_stay_dead_and_the_dismissed_stay_behind():
    play = terrisi(C={"player": True}, D={"player": True}).do("hurt C 20", "dismiss D")
    carried = after(play)
    assert (carried.order, carried["C"].status, carried.log) == (["A"], "dead", "A joins")


@pytest.fixture
def band():
    sheets = [{"name": "Aria", "wounds": 14}, {"name": "Bram", "wounds": 12}]
    return write(places.parties() / "The Band.toml", {"rules": "terrisi", "combatant": sheets})


def health(fight):
    return {one["name"]: one["health"] for one in shown(fight)["combatants"]}


def test_a_named_party_comes_from_its_latest_fight_and_its_file_is_never_written(band):
    before = band.read_bytes()
    affray("new", "one.toml", "--party", "the band")
    affray("do", "one.toml", "hurt Aria 3", "hurt Bram 5", "rename Aria Ari")
    affray("new", "two", "--party", "the-band", "--without", "bram")
    assert health("two") == {"Ari": 11}
    affray("do", "two", "hurt Ari 2", "end", "sleep")
    write("e.toml", {"rules": "terrisi", "party": "The Band", "combatant": [{"from": "orc"}]})
    affray("new", "three", "--from", "e.toml")
    assert health("three") == {"Ari": 10, "Bram": 8, "Orc": 13}
    assert band.read_bytes() == before


def test_new_members_join_and_nobody_is_counted_twice(band):
    affray("new", "one", "--party", "The Band")
    affray("do", "one", "hurt Aria 3", "add Cato player wounds 9")
    band.write_text(band.read_text().replace("]\n", '{ name = "Dov" },\n]\n'))
    write("e.toml", {"rules": "terrisi", "combatant": [{"name": "Aria", "player": True}]})
    affray("new", "two", "--after", "one", "--from", "e.toml")
    assert health("two") == {"Aria": 11, "Bram": 12, "Cato": 9, "Dov": 10}


def test_members_listed_with_a_count_are_not_added_again():
    write(
        places.parties() / "p.toml",
        {"rules": "terrisi", "combatant": [{"from": "orc", "count": 2}]},
    )
    for fight in ("one", "two"):
        affray("new", fight, "--party", "p")
    assert list(health("two")) == ["Orc 1", "Orc 2"]


def test_a_dismissed_member_does_not_come_back_from_the_partys_file(band):
    affray("new", "one", "--party", "The Band")
    affray("do", "one", "dismiss Bram")
    for fight in ("two", "three"):
        affray("new", fight, "--party", "The Band")
        assert list(health(fight)) == ["Aria"]


def test_a_written_sheet_is_never_passed_over_in_silence(band):
    guard = {"from": "Town guard", "player": True}
    write(
        "e.toml",
        {"rules": "terrisi", "combatant": [guard, guard, {"name": "Aria", "player": True}]},
    )
    assert (
        "Aria comes from the party"
        in affray("new", "f", "--party", "The Band", "--from", "e.toml").err
    )
    assert list(health("f")) == ["Aria", "Bram", "Town guard", "Town guard 2"]


def members(name="The Band"):
    state = json.loads(affray("party", name, "--json").out)
    return {one["name"]: one["health"] for one in state["combatants"]}


def test_fights_made_ahead_take_the_party_as_it_is_when_they_are_played(band):
    for fight in ("one", "two"):
        assert "has not fought yet" in affray("new", fight, "--party", "The Band").out
    affray("do", "one", "hurt Aria 6")
    assert "as it stood after one" in affray("new", "three", "--party", "The Band").out
    assert "brought up to date" in affray("do", "two", "start").err
    assert health("two")["Aria"] == health("three")["Aria"] == members()["Aria"] == 8
    assert "Aria: health 14 → 8" in affray("export", "two").out


@pytest.mark.parametrize(
    "mishap",
    [
        lambda path, older: path.unlink(),
        lambda path, older: path.rename("moved.toml"),
        lambda path, older: path.rename(path.with_stem("renamed")),
        lambda path, older: path.with_stem("one (conflicted copy)").write_bytes(older),
        lambda path, older: path.write_bytes(path.read_bytes()[:-9]),
    ],
    ids=["deleted", "moved", "renamed", "an older copy", "damaged"],
)
def test_nothing_that_befalls_a_fights_file_changes_the_party(band, mishap):
    affray("new", "one", "--party", "The Band")
    affray("do", "one", "hurt Aria 1")
    path = places.fights() / "one.toml"
    older = path.read_bytes()
    affray("do", "one", "hurt Aria 2")
    mishap(path, older)
    assert not affray("new", "two", "--party", "The Band").err
    assert health("two")["Aria"] == 11


def test_a_moved_fight_still_reaches_its_party_and_so_does_undo(band):
    affray("new", "one.toml", "--party", "The Band")
    Path("one.toml").rename("moved.toml")
    affray("do", "moved.toml", "hurt Aria 3", "hurt Bram 2")
    assert members() == {"Aria": 11, "Bram": 10}
    affray("do", "moved.toml", "undo", "undo")
    assert members() == {"Aria": 14, "Bram": 12}


@pytest.mark.parametrize(("word", "armor"), [("accept", ["Mail"]), ("decline", [])])
def test_a_change_to_a_fight_that_the_party_has_left_is_held_back_and_said(band, word, armor):
    for fight, hurt in (("one", 3), ("two", 2)):
        affray("new", fight, "--party", "The Band")
        affray("do", fight, f"hurt Aria {hurt}")
    assert "accept Aria" in affray("do", "one", "set Aria armor Mail").err
    assert "accept Aria" in affray("party", "The Band").err
    assert not affray("party", "The Band", f"{word} Aria").err
    assert not affray("new", "three", "--party", "The Band").err
    aria = shown("three")["Aria"]
    assert (aria["health"], [piece["name"] for piece in aria["armor"]]) == (9, armor)


def test_a_late_change_to_someone_who_has_not_changed_since_simply_arrives(band):
    for fight in ("one", "two"):
        affray("new", fight, "--party", "The Band")
        affray("do", fight, "hurt Aria 1")
    assert not affray("do", "one", "hurt Bram 4").err
    assert members() == {"Aria": 12, "Bram": 8}


def test_a_party_whose_file_is_renamed_by_hand_is_found(band):
    affray("new", "one", "--party", "The Band")
    affray("do", "one", "hurt Aria 3")
    band.rename(band.with_stem("Heroes"))
    assert "with its file renamed" in affray("new", "two", "--party", "Heroes").err
    affray("do", "one", "hurt Bram 1")
    assert members("Heroes") == {"Aria": 11, "Bram": 11}
    assert parties.names() == ["Heroes"]


def test_a_party_outlives_its_file(band):
    affray("party", "The Band", "hurt Aria 3")
    band.unlink()
    assert members() == {"Aria": 11, "Bram": 12}


def test_a_damaged_record_is_named_and_never_replaced(band):
    affray("party", "The Band", "hurt Aria 3")
    record = parties.record_of("The Band")
    record.write_bytes(damaged := record.read_bytes()[:-9])
    assert record.name in affray("new", "one", "--party", "The Band", status=1).err
    assert record.read_bytes() == damaged
    affray("recover", record)
    assert members()["Aria"] == 11
    assert record.with_name("the-band-damaged.bak").read_bytes() == damaged


def test_a_party_is_made_and_kept_between_fights_from_the_shell():
    assert "no party" in affray("party", "Crew", "add Al", status=1).err
    made = affray("party", "Crew", "--rules", "terrisi", "add Al wounds 12", "add Bo wounds 9")
    assert "Al" in made.out and "12/12" in made.out
    affray("party", "Crew", "hurt Al 5", "hurt Bo 2", "undo", "sleep")
    assert members("crew") == {"Al": 8, "Bo": 9}
    affray("party", "Crew", "start", status=1)
    assert "is for terrisi" in affray("party", "Crew", "--rules", "tnt", status=1).err
    affray("new", "one", "--party", "Crew")
    assert health("one") == {"Al": 8, "Bo": 9}
    assert shown("one")["Al"]["player"]


def test_a_benched_member_stays_out_of_new_fights(band):
    affray("party", "The Band", "remove Bram")
    affray("new", "one", "--party", "The Band")
    assert list(health("one")) == ["Aria"]


def test_a_fight_reaches_a_party_that_another_affray_has_open(band):
    affray("new", "one", "--party", "The Band")
    with PartySession.of("The Band") as session:
        affray("do", "one", "hurt Aria 3")
        assert members()["Aria"] == 11
        session.run("hurt Aria 1")
    assert members()["Aria"] == 10


def test_a_released_party_carries_on_from_its_last_played_fight(home):
    """In these files, Al lost 6 in `one`; `two` was made before that, and never played."""
    shutil.copytree(Path(__file__).with_name("party-of-format-1"), home)
    before = {path: path.read_bytes() for path in home.rglob("*.toml")}
    assert "as it stood after one" in affray("new", "three", "--party", "Old Guard").out
    assert health("three") == {"Al": 8, "Bo": 12}
    assert before == {path: path.read_bytes() for path in before}
    affray("do", "two", "hurt Bo 1")
    assert members("Old Guard") == {"Al": 8, "Bo": 11}


def test_only_settings_changed_at_the_table_follow_the_party():
    play = after(after(terrisi({"morale_successes": 1}).do("setting morale_target 2")))
    assert (play.fight.settings.morale_target, play.fight.settings.morale_successes) == (2, 4)


def test_a_fork_is_not_the_partys_latest_fight(band):
    affray("new", "one.toml", "--party", "The Band")
    starting.fork(loading.load(Path("one.toml")), 0).run("hurt Aria 9")
    affray("new", "two", "--party", "The Band")
    assert health("two")["Aria"] == 14


def test_a_released_partys_damaged_last_fight_is_not_quietly_passed_over(home):
    shutil.copytree(Path(__file__).with_name("party-of-format-1"), home)
    path = places.fights() / "one.toml"
    path.write_bytes(path.read_bytes()[:-9])
    assert "damaged" in affray("new", "three", "--party", "Old Guard", status=1).err
    affray("recover", "one")
    assert members("Old Guard")["Al"] == 8


def test_a_party_can_be_named_from_a_fight():
    terrisi().do("hurt A 4", "party Night Watch").refuses("party Others", "already belongs")
    affray("new", "two", "--party", "Night Watch")
    assert health("two") == {"A": 16}


def test_an_unknown_party_or_another_game_is_refused(band):
    assert "The Band" in affray("new", "x", "--party", "The Bond", status=1).err
    affray("new", "one", "--rules", "tnt")
    assert "is for tnt" in affray("new", "x", "--after", "one", "--rules", "terrisi", status=1).err


def test_a_party_can_be_a_roster():
    write(places.parties() / "crew.csv", "name,wounds\nAria,9\n")
    affray("new", "one", "--rules", "terrisi", "--party", "crew")
    assert health("one") == {"Aria": 9}


def fights(*names):
    for name in names:
        affray("new", name, "--party", "The Band")


def test_accepting_adds_a_change_to_what_has_happened_since(band):
    fights("one", "two")
    affray("do", "one", "coin Aria 10", "hurt Aria 3", "loot Aria Map")
    affray("do", "two", "coin Aria 100", "loot Aria Crown", "hurt Aria 5")
    affray("do", "one", "coin Aria 5", "loot Aria Rope", "drop Aria Map", "hurt Aria 1")
    affray("do", "one", "hurt Aria 2")
    affray("do", "one", "undo")
    aria = json.loads(affray("party", "The Band", "--json", "accept Aria").out)["combatants"][0]
    assert (aria["coin"], aria["loot"], aria["health"]) == (115, ["Crown", "Rope"], 5)


def test_the_same_wound_in_two_fights_is_not_taken_for_one(band):
    fights("one", "two")
    for fight in ("one", "two"):
        affray("do", fight, "start")
    affray("do", "one", "hurt Aria 3")
    assert "accept Aria" in affray("do", "two", "hurt Aria 3").err
    affray("party", "The Band", "accept Aria")
    assert members()["Aria"] == 8


def test_a_plan_follows_the_bench_and_undone_members_but_keeps_its_foes(band):
    affray("party", "The Band", "add Cato wounds 9", "remove Aria")
    affray("new", "one", "--party", "The Band")
    affray("do", "one", "add Orc")
    affray("party", "The Band", "undo", "undo", "remove Bram", "add Orc")
    affray("do", "one", "start")
    sides = {one["name"]: one["side"] for one in shown("one")["combatants"]}
    assert sides == {"Aria": "party", "Orc": "party", "Orc 2": "foes"}
    assert list(members()) == ["Aria", "Orc", "Bram"]


def test_house_rules_and_the_dice_mode_follow_the_party_and_so_does_their_undo(band):
    fights("one", "plan")
    affray("do", "one", "setting morale_target 2", "mode table")
    affray("do", "one", "hurt Aria 1", "setting morale_successes 1")
    affray("do", "one", "undo")
    assert "morale_target 2, and this fight has 4" in affray("do", "plan", "end").err
    fights("two")
    saved = loading.load(places.fights() / "two.toml")
    settings = saved.history.now.settings
    assert (settings.morale_target, settings.morale_successes, saved.mode) == (2, 4, "table")


def test_a_party_that_nothing_has_happened_to_is_what_its_file_says(band):
    fights("one")
    band.write_text(band.read_text().replace("14", "20").replace("Bram", "Bron"))
    affray("do", "one", "start")
    assert health("one") == members() == {"Aria": 20, "Bron": 12}


def test_catching_up_never_takes_away_a_redo(band):
    fights("one")
    affray("do", "one", "hurt Aria 6")
    affray("party", "The Band", "hurt Bram 2")
    for command in ("undo", "redo", "undo", "start"):
        affray("do", "one", command)
    assert health("one") == members() == {"Aria": 14, "Bram": 10}


def test_a_name_that_is_used_again_does_not_bring_the_old_party_with_it():
    terrisi().do("hurt A 4", "party Band").session.close()
    party_edits.rename("Band", "Veterans")
    terrisi().do("rename A Zed", "party Band", "hurt Zed 1").session.close()
    assert (members("Veterans"), members("Band")) == ({"A": 16}, {"Zed": 19})
