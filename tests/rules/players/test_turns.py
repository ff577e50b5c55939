"""Who the players are told is up and next, what is asked of them, and how a fight came out."""

import pytest

from affray_rules.dice.expression import parse_dice
from affray_rules.dice.roll import Roll
from affray_rules.dice.sources import DiceWanted, Request
from affray_rules.readers.players.asking import ask_for
from affray_rules.readers.players.page_state import page_state
from affray_rules.readers.players.view import players_view
from affray_saves.content.config import Config
from affray_saves.play import starting
from support.fights import LONG, ROOT, Play, freeform, lined_up, terrisi, tnt


def view(play):
    return players_view(play.session.history)


def state(play):
    return page_state(play.session.history)


@pytest.mark.parametrize("rules", ["terrisi", "tnt"])
def test_declaring_is_told_apart_from_acting(rules):
    play = lined_up(rules, C={"player": True}).do("mode app", "start")
    assert view(play)[1:4] == ("declare", "A", "C")
    assert view(play.do("attack A B"))[1:4] == ("declare", "C", "")
    assert [one.order for one in view(play).order] == ["attack B", "", ""]
    assert view(play.do("pass C"))[1:4] == ("declare", "", "")
    while view(play.do("next")).active != "A":
        pass
    assert view(play).phase == ""
    assert state(play.do("round"))["party"][0]["standing"] == "attack B"


def test_an_order_against_someone_hidden_is_not_shown():
    play = terrisi(Lurker={"hidden": True}).do("attack A Lurker")
    assert "Lurker" not in str(state(play))


def test_the_frozen_are_never_next():
    friends = {name: {"player": True} for name in "CD"}
    play = lined_up("terrisi", **friends).do("start", "set C status frozen")
    assert view(play).next == "D"


@pytest.mark.parametrize("seed", range(20 if LONG else 3))
@pytest.mark.parametrize("rules", ["terrisi", "tnt", "5e", "old-school"])
def test_whoever_is_named_as_next_is_next_unless_they_fall(rules, seed):
    demo = ROOT / "rules/affray_rules/games" / rules / "demo.toml"
    play = Play(starting.new_fight(starting.FightSetup(encounter=demo, seed=seed), Config()), "app")
    play.do("start")
    while play.fight.winner is None:
        before = view(play)
        after = view(play.do("next"))
        if before.next and after.active != before.active and play.fight.winner is None:
            assert after.active == before.next or play[before.next].gone, before


def test_in_terrisi_a_next_is_named_only_where_no_foe_could_come_first():
    foe, friend = {"side": "foes"}, {"player": True}
    orders = ("attack A D", "attack B E", "attack C E", "block D", "block E")
    play = terrisi(B=friend, D=foe, C=friend, E=foe).do("mode app", *orders)
    assert view(play)[2:4] == ("A", "B")
    assert view(play.do("next"))[2:4] == ("B", "")


def test_the_view_follows_whole_rounds_though_someone_hidden_is_always_first():
    play = lined_up("freeform", A={"initiative": 5}, B={"initiative": 9, "hidden": True})
    for number, command in enumerate(("start", "round", "round", "round"), 1):
        told = state(play.do(command))
        assert (told["stage"], told["round"], told["active"]) == ("fight", number, "A")


@pytest.mark.parametrize("initiative", [40, 25, 15, 5])
def test_someone_hidden_is_passed_over_as_if_they_were_not_there(initiative):
    def views(**more):
        sheets = {name: {"initiative": n} for name, n in zip("ABC", (30, 20, 10), strict=True)}
        play = lined_up("5e", **sheets, **more).do("start")
        seen = [view(play)[:4]]
        while play.fight.round < 3:
            seen.append(view(play.do("next"))[:4])
        return list(dict.fromkeys(seen))

    assert views(Lurker={"hidden": True, "initiative": initiative}) == views()


@pytest.mark.parametrize(
    ("commands", "result"),
    [
        (["hurt B,C 99"], "Victory"),
        (["set A status dead"], "Defeat"),
        (["set B player true", "set A status dead"], "Victory: B and C"),
        (["end"], "The fight is over"),
    ],
)
def test_a_result_names_no_side(commands, result):
    play = freeform(A={"side": "SECRET"}, B={"side": "vampires"}, C={"side": "vampires"})
    told = state(play.do(*commands))
    assert told["result"] == result and "SECRET" not in str(told) and "vampires" not in str(told)


def test_a_won_fight_still_shows_the_turn_of_someone_who_is_dying():
    play = lined_up("5e", A={"initiative": 1}, C={"player": True, "initiative": 20})
    told = state(play.do("start", "hurt A 30", "hurt B 30", "next", "next", A="4"))
    assert told["stage"] == "fight"
    assert told["party"][0]["besideHealth"] == ["death saves: 0 passed, 1 failed"]


def test_a_kills_experience_is_kept_back_until_the_fight_has_ended():
    play = tnt(B={"mr": 777}, C={"mr": 9}).do("award A 777")
    assert "777" not in str(state(play)) and "777" in str(state(play.do("end")))


@pytest.mark.parametrize(
    ("dice", "mode", "asked"),
    [
        ("2d20kh1+6", "players", ("2d20", "for Axe: keep the highest")),
        ("2d20kl1+6", "totals", ("2d20+6", "for Axe: keep the lowest, and call the total")),
        ("4d6kh3", "table", ("4d6", "for Axe: keep the highest 3")),
        ("1d20+6", "players", ("1d20", "for Axe")),
    ],
)
def test_dice_are_asked_for_in_a_players_words(dice, mode, asked):
    whole = parse_dice(dice).whole
    roll = Roll("Axe", whole.only_pool, adds=whole.bonus)
    assert ask_for(Request("a", "A", True, roll, "", 0), mode) == asked


@pytest.mark.parametrize(
    ("fight", "command", "mode", "asked"),
    [
        (terrisi, "attack A B", "players", ("3d6", "for attack")),
        (terrisi, "attack A B", "totals", ("3d6", "for attack: call your successes at 4+")),
        (
            tnt,
            "save A LK 1",
            "totals",
            ("2d6", "for a save, needing 10: roll on after doubles, and call the total"),
        ),
    ],
)
def test_a_player_who_calls_a_total_is_told_how_to_count_it(fight, command, mode, asked):
    play = fight().do(f"mode {mode}")
    with pytest.raises(DiceWanted) as needed:
        for each in (command, "round"):
            play.session.run(each)
    assert ask_for(needed.value.request, mode) == asked
