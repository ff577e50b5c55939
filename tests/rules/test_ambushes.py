"""Surprise and waves, in every game."""

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import TITLES
from affray_rules.readers.players.page_state import page_state
from affray_rules.readers.state import state_of
from affray_rules.tactics.forecast import check_playable, play_batch
from affray_saves.content import encounters
from affray_saves.content.config import Config
from affray_saves.files import places
from affray_saves.play import starting
from support.fights import SWORD, Play, attack, lined_up, write

ARMED = {
    "terrisi": {"weapons": [SWORD]},
    "tnt": {"mr": 40},
    "5e": attack(bonus=5),
    "old-school": attack(bonus=5),
    "freeform": {},
}


def opened(document):
    path = write(places.encounters() / "e.toml", document)
    return Play(starting.new_fight(starting.FightSetup(encounter=path, seed=1), Config()), "app")


def told_to_the_players(play):
    return repr(page_state(play.session.history))


@pytest.mark.parametrize("rules", TITLES)
def test_the_surprised_lose_round_1_and_no_more(rules):
    play = lined_up(rules, B=ARMED[rules]).do("mode app", "surprise B", "pass A", "start")
    assert play["B"].has("surprised")
    play.do("round")
    blows = [e for e in play.session.history.events_in_effect() if e.kind == "attacked"]
    assert not [e for e in blows if e.who == "b"] and not play["B"].has("surprised")
    play.do("round")
    blows = [e for e in play.session.history.events_in_effect() if e.kind == "attacked"]
    assert any(e.who == "b" for e in blows) == (rules != "freeform")


def test_in_fifth_edition_a_reaction_comes_back_once_the_lost_turn_has_passed():
    mage = {"from": "Mage", "initiative": 5}
    play = lined_up("5e", A=attack(), B=mage, C={"initiative": 1}).do("surprise B", "start")
    play.do("attack A B", A="16 1").refuses("react B Shield", "surprised")
    play.do("next", "next", "attack A B", A="16 1").do("react B Shield")
    assert "B is surprised, and loses the turn" in play.log and "because of Shield" in play.log


@pytest.mark.parametrize("rules", TITLES)
def test_a_wave_joins_as_its_round_begins_and_nobody_wins_or_knows_before(rules):
    play = lined_up(rules, Wolf=ARMED[rules] | {"count": 2, "arrives": 3})
    play.do("mode app", "start", "hurt B 999", "round")
    assert (play.fight.winner, sorted(play.order)) == (None, ["A", "B"])
    assert state_of(play.fight, 0)["waves"] == [{"name": "Wolf", "count": 2, "arrives": 3}]
    assert "Wolf" not in told_to_the_players(play) and "wave" not in told_to_the_players(play)
    play.do("round")
    assert play.fight.round == 3 and not play["Wolf 2"].late and not play.fight.waves
    assert "Wolf 1 and Wolf 2 join the fight" in told_to_the_players(play)
    play.do("hurt Wolf* 1", "insert 2 hurt A 1")
    assert (play["Wolf 1"].tag, play["Wolf 2"].sheet.hurt) == ("c", 1)
    assert play.do("hurt Wolf* 999").fight.winner == "party"


def test_a_wave_can_be_sent_hurried_put_off_and_called_off():
    play = lined_up("5e").do("mode app", "start").refuses("wave now", "No wave")
    play.refuses("add Wolf arrives 1", "past").refuses("add Wolf arrives", "which round")
    play.do("add Wolf 2 arrives 2", "add Ogre arrives 4", "wave later", "round")
    assert play.order == ["A", "B"]
    assert play.do("wave now")["Wolf 1"].late and not play.do("wave never").fight.waves


def test_the_forecast_plays_waves_and_surprise():
    def wins(**more):
        rows = [{"from": "Knight", "player": True}, {"from": "Thug"}, *more.pop("rows", ())]
        fight = opened({"rules": "5e", "combatant": rows} | more).fight
        check_playable(fight)
        return play_batch(fight, 0, range(30))

    alone = wins()
    assert alone.wins["party"] > 25 > 5 > wins(rows=[{"from": "Troll", "arrives": 6}]).wins["party"]
    assert wins(surprised="Thug").fates["a", "hurt"] < wins(surprised="party").fates["a", "hurt"]


def test_an_ambush_is_kept_from_the_players_until_it_is_sprung():
    rows = [{"name": "A", "player": True}, {"from": "Goblin", "count": 2}, "Ogre"]
    play = opened({"rules": "5e", "surprised": ["party", "goblin"], "combatant": rows})
    assert [one.name for one in play.fight if not one.conditions] == ["Ogre"]
    assert "surprised" not in told_to_the_players(play)
    assert "surprised" in told_to_the_players(play.do("init A -5", "start"))


def test_a_prepared_encounter_keeps_its_waves_and_its_ambush():
    play = lined_up("5e").do("add Wolf 2 arrives 3", "surprise B", "prepare Again")
    again = encounters.load(places.encounters() / "again.toml")
    assert (again.combatants[-1][1:], again.surprised, play.fight.round) == ((2, 3), ["B"], 0)


@pytest.mark.parametrize(
    ("more", "row", "why"),
    [
        ({}, {"arrives": "soon"}, "arrives: "),
        ({}, {"arrives": 0}, "should be from 1"),
        ({}, {"arrives": 2, "player": True}, "not for player characters"),
        ({"surprised": "Wolff"}, {}, "no side, and no row"),
    ],
)
def test_a_faulty_wave_or_ambush_is_named(more, row, why):
    with pytest.raises(Refusal, match=why):
        opened({"rules": "5e", "combatant": [{"from": "Wolf"} | row]} | more)


@pytest.mark.parametrize("rules", ["5e", "tnt"])
def test_a_condition_that_is_merely_called_surprised_costs_no_turn(rules):
    play = lined_up(rules, B=ARMED[rules]).do(
        "mode app", "condition B surprised", "pass A", "round"
    )
    assert "B attacks A" in play.log


def test_a_prepared_ambush_catches_only_those_whom_it_caught():
    play = lined_up("5e").do("add Goblin", "add Goblin 2", 'rename B "K, Jr"', "surprise @b,@c")
    path = places.encounters() / "again.toml"
    play.do("prepare Again")
    again = starting.new_fight(starting.FightSetup(encounter=path), Config()).fight
    assert [one.name for one in again if one.is_surprised] == ["K, Jr", "Goblin"]
