"""Turns and conditions, through the smallest game."""

import pytest

from affray_rules.text import plain
from support.fights import Play, freeform, new, terrisi, tnt


def turns(play, count):
    return "".join(play.active for _ in range(count) if play.do("next"))


@pytest.mark.parametrize("change", ["remove A", "add D initiative 40", "init C 50", "rename A Z"])
def test_the_turn_does_not_move_by_itself(change):
    play = freeform().do("next", "condition B slow until end B", change)
    assert (play.active, play.fight.round, play.json("B")["conditions"]) == ("B", 1, ["slow"])


def test_someone_moved_above_the_turn_is_neither_skipped_nor_repeated():
    assert turns(freeform().do("next", "init C 50"), 4) == "CCAB"


@pytest.mark.parametrize("leaving", ["remove C", "hurt C 99", "flee C"])
def test_the_last_to_act_leaves_and_the_next_round_opens_once(leaving):
    play = freeform().do("next", "next", leaving)
    assert (play.active, play.fight.round) == ("A", 2)


def test_a_death_among_tied_goblins_skips_nobody():
    play = Play(new("freeform", {"A": {"initiative": 1}}))
    play.do("add goblin 5 initiative 9", "start", "next", "hurt goblin1 99", "next")
    assert play.active == "Goblin 3"


def test_the_dead_do_not_open_a_round():
    assert freeform(B={"initiative": 50}).do("hurt B 99", "round").active == "A"


def test_with_nobody_to_act_next_is_a_message():
    Play(new("freeform", {})).refuses("next", "Nobody")
    for play in (terrisi(), tnt()):
        assert (
            play.do("hurt * 99").refuses("next", "Nobody").refuses("round", "Nobody").fight.round
            == 1
        )


def test_start_rolls_only_blank_initiative_and_only_once():
    play = Play(new("freeform", {"A": {}, "B": {"initiative": "1d20+2"}, "C": {"initiative": 5}}))
    play.do("init A 7", "start", B="4").do("round", "round")
    assert [play[name].initiative for name in "ABC"] == [7, 6, 5]


def test_a_delayed_turn_is_taken_once_and_the_next_round_is_normal():
    play = freeform().do("delay A C")
    assert play.active + turns(play, 5) == "BCAABC"
    play.refuses("delay A", "no turn left")


def test_late_arrivals_wait_for_the_next_round():
    assert turns(freeform().do("add D initiative 15"), 5) == "BCABD"


def test_a_condition_ends_with_its_last_round_and_undo_brings_it_back():
    play = freeform().do("condition A blessed 2 ac +2", "round")
    assert play.stats("A")["ac"] == 12
    assert "A: blessed ends" in play.do("round").log
    assert play.do("undo")["A"].conditions[0].last_round == 2


def test_an_effect_until_a_turn_lasts_through_a_tied_turn_before_it():
    play = freeform(B={"initiative": 30}).do(
        "next", "next", "condition C warded until start B", "next"
    )
    assert (play.active, play.json("C")["conditions"]) == ("A", ["warded"])
    assert play.do("next").json("C")["conditions"] == []


def test_conditions_end_at_the_end_of_a_turn_or_by_hand():
    play = freeform().do("condition A slow until end B", "condition A prone", "next")
    assert play.json("A")["conditions"] == ["slow", "prone"]
    assert play.do("next", "round", "round").json("A")["conditions"] == ["prone"]
    assert play.do("clear A prone").json("A")["conditions"] == []


def test_a_turn_that_takes_no_beat_still_ends_conditions():
    play = terrisi().do("condition A marked until end B", "round")
    assert play.json("A")["conditions"] == []


def test_temporary_hp_goes_first_and_a_dying_player_keeps_their_turn():
    play = freeform().do("temp A 4", "hurt A 6")
    assert (play["A"].health, play.stats("A")["temp_hp"]) == (8, 0)
    play.do("hurt A,B 99", "round")
    assert (play["A"].status, play["B"].status, play.active) == ("dying", "dead", "A")
    assert play.do("heal A 1")["A"].status == "fighting"


def test_a_victory_is_announced_but_only_end_ends_the_fight():
    play = freeform().do("hurt foes 99")
    assert (play.fight.verdict, play.fight.ended) == ("Victory: party", False)
    assert play.do("next", "add Orc initiative 1").fight.verdict == ""
    play.do("end").refuses("next", "over")


@pytest.mark.parametrize(("second", "order"), [("delay B C", "CBA"), ("delay B A", "ABC")])
def test_whoever_waits_for_someone_who_delays_still_acts_once(second, order):
    play = freeform().do("delay A B", second)
    assert play.active + turns(play, 2) == order
    assert play.log.endswith(f"{order[-1]}'s turn")


def test_setting_initiative_moves_them():
    assert freeform().do("set C init 50", "set A initiative 0").order == list("CBA")


def test_passing_in_freeform_is_only_noted():
    play = freeform().do("pass A")
    assert play.log.endswith("A will pass") and play.active == "A"


def test_the_log_keeps_the_whole_damage_and_says_when_the_dead_stay_dead():
    play = freeform().do("hurt B 1d8+9", gm="6").do("set B health 1")
    assert all(words in play.log for words in ("1d8+9: 6 +9 = 15", "B is hit for 15", "still dead"))


def test_until_a_rounds_first_turn_is_used_the_numbers_decide_who_is_first():
    play = freeform().do("round", "init A 1", "init C 25")
    assert play.active == "C"
    assert play.do("next", "init A 99").active == "B"
    play = tnt().do("attack A B", "attack B A", "next", A="1", B="2")
    assert play.do("init A 9").active == "B"


def test_a_turn_that_was_not_first_after_all_ends_no_condition():
    play = freeform().do("next", "condition C dazed until start A", "round", "init A 1")
    assert (play.active, play.json("C")["conditions"]) == ("B", ["dazed"])
    assert (play.do("next", "next").active, play.json("C")["conditions"]) == ("A", [])


@pytest.mark.parametrize(
    ("first", "second", "ends"),
    [
        ("5", "1", "to the end of round 5"),
        ("1", "5", "to the end of round 5"),
        ("", "2", "until cleared"),
        ("2", "until end C", "to the end of round 2"),
        ("until start A", "1", "until the start of A's turn"),
        ("until start B", "until end C", "until the end of C's turn"),
    ],
)
def test_of_two_conditions_of_one_name_the_longer_stays(first, second, ends):
    play = freeform().do(f"condition B blind {first}", f"condition foes Blind {second}")
    assert [c.ending(play.fight.names) for c in play["B"].conditions] == [ends]


def test_a_delayed_turn_begins_once():
    play = freeform().do("next", "condition A dazed until start B", "delay B C", "next")
    assert (play.active, play.json("A")["conditions"]) == ("B", ["dazed"])
    assert play.do("next", "next").json("A")["conditions"] == []


def test_the_rounds_of_someone_who_has_acted_count_from_the_next():
    play = freeform().do("next")
    says = plain(play.session.parse("condition * stunned 1").odds())
    assert "A: stunned to the end of round 2 · B: stunned to the end of round 1" in says
    play.do("condition * stunned 1", "round")
    assert [play.json(name)["conditions"] for name in "AB"] == [["stunned"], []]


def test_rounds_can_be_counted_from_someones_turn():
    play = freeform().do("next", "condition A held 2 from B", "round", "round")
    assert (play.fight.round, play.json("A")["conditions"]) == (3, ["held"])
    assert play.do("next").json("A")["conditions"] == []
    play.refuses("condition A held from B", "how many rounds").refuses("condition A x 1 2", "twice")


def test_a_turn_in_which_something_was_done_is_not_taken_back():
    assert freeform().do("hurt B 3", "init C 99").active == "A"
    assert freeform().do("condition A dodging until start A", "init C 99").active == "A"


def test_a_short_conditions_modifiers_do_not_take_the_long_ones_time():
    assert (
        freeform().do("condition A slow 5 ac -2", "condition A slow 1 ac -5")["A"].stat("ac") == 8
    )


def test_someone_who_has_blocked_has_acted():
    play = terrisi(C={}).do("attack A B", "block B", "attack C A", "next", A="222", B="2222")
    assert play.do("condition B stun 1")["B"].conditions[0].last_round == 2
