from pathlib import Path

import pytest

from affray_saves import loading, places
from affray_saves.config import Config
from affray_saves.play import starting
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


def test_a_moved_fight_is_missed_and_then_found_again(band):
    affray("new", "one.toml", "--party", "The Band")
    Path("one.toml").rename("moved.toml")
    assert "one.toml" in affray("new", "two", "--party", "The Band").err
    (places.fights() / "two.toml").unlink()
    affray("do", "moved.toml", "hurt Aria 3")
    assert not affray("new", "Session 2.5", "--party", "The Band").err
    assert health("session-2-5")["Aria"] == 11


def test_a_damaged_header_does_not_roll_the_party_back(band):
    affray("new", "one", "--party", "The Band")
    path = places.fights() / "one.toml"
    path.write_text(path.read_text().replace("seed = ", "seed = x"))
    assert "one.toml" in affray("new", "two", "--party", "The Band", status=1).err


def test_only_settings_changed_at_the_table_follow_the_party():
    play = after(after(terrisi({"morale_successes": 1}).do("setting morale_target 2")))
    assert (play.fight.settings.morale_target, play.fight.settings.morale_successes) == (2, 4)


def test_a_fork_is_not_the_partys_latest_fight(band):
    affray("new", "one.toml", "--party", "The Band")
    starting.fork(loading.load(Path("one.toml")), 0).run("hurt Aria 9")
    affray("new", "two", "--party", "The Band")
    assert health("two")["Aria"] == 14


def test_a_damaged_latest_fight_is_not_quietly_passed_over(band):
    affray("new", "one.toml", "--party", "The Band")
    affray("do", "one.toml", "hurt Aria 3")
    Path("one.toml").write_bytes(Path("one.toml").read_bytes()[:-9])
    assert "damaged" in affray("new", "two", "--party", "The Band", status=1).err
    affray("recover", "one.toml")
    affray("new", "two", "--party", "The Band")
    assert health("two")["Aria"] == 11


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
