"""An amended fight keeps to the turns that the table played."""

import pytest

from support.amending import AXE, TWICE, fifth, health, reopened, report
from support.fights import lined_up


def test_someone_still_standing_misses_the_turns_gone_by_and_then_acts():
    play = fifth(B=AXE | {"hp": 7}).do("hurt B 7", *["next"] * 4)
    assert (play.fight.round, play.active) == (3, "A")
    assert report(play, "amend 2 hurt C 7")[-1] == "Not played: B missed 2 turns"
    assert (play.fight.round, play.active, play["A"].health) == (3, "A", 30)
    assert "Not played" not in " ".join(report(play, "amend 2 hurt C 6"))
    assert play.do("next").do("next", B="10 6")["A"].health == 21


def test_the_turn_moves_on_only_if_its_owner_has_fallen():
    play = fifth(B={"hp": 7}).do("hurt C 7", "next")
    assert "It is now round 1, and C's turn" in report(play, "amend 2 hurt B 7")


def test_an_attack_on_someone_now_fallen_is_not_turned_on_another():
    play = fifth(A=AXE, B={"hp": 20}).do("hurt C 20", "next", A="10 6")
    assert play["B"].health == 11
    dropped = "Dropped: step 3, A attacks B with Axe; A Axe [10], A damage [6] (B was dead)"
    assert dropped in report(play, "amend 2 hurt B 20")
    assert (play["C"].health, play.active) == (30, "C")
    play = reopened(play).do("insert 2 hurt A 1", "amend -1 attack A C")
    assert (play["C"].health, play.active) == (21, "C") and "misses a turn" not in play.log


def test_only_the_blow_at_someone_now_fallen_drops_out_of_a_multiattack():
    play = fifth(A=TWICE, B={"hp": 5}).do("next", A="10 6 11 4")
    dropped = "Dropped: part of step 2, A attacks B with Axe (B was dead)"
    assert dropped in report(play, "insert 2 hurt B 5")
    assert play["C"].health == 23 and "A Axe 1d20+5: 11" in play.log
    assert play.do("insert 2 hurt C 1")["C"].health == 22


@pytest.mark.parametrize(
    ("correction", "left"), [("amend -1 attack A D", [30, 0, 23, 21]), ("omit 2", [30, 0, 23, 30])]
)
def test_that_blow_keeps_its_own_dice_if_it_is_made_after_all(correction, left):
    play = fifth(A=TWICE, B={"hp": 5}, D={"initiative": 1}).do("next", A="10 6 11 4")
    assert health(play.do("insert 2 hurt B 5", correction)) == left
    assert "set-aside" not in {event.kind for event in play.session.history.events_in_effect()}


def test_a_blow_that_went_on_to_another_foe_stays_when_the_first_is_put_right():
    play = fifth(A=TWICE, B={"hp": 5}, D={"hp": 5, "initiative": 1}).do("next", A="10 6 11 4")
    assert health(play.do("amend 2 attack A D")) == [30, 5, 23, 0]


def test_a_multiattack_that_was_finished_in_a_later_step_is_not_made_twice():
    play = fifth(A=TWICE, B={"hp": 5}).do("attack A B", A="10 6").do("attack A C Axe", A="2")
    assert play.do("insert 2 temp B 20").log.count("A attacks") == 2


def test_each_target_keeps_the_die_that_was_rolled_against_them():
    play = fifth(A=AXE).do("attack A B,C", A="20 6,6 2")
    assert play.do("insert -1 hurt B 99")["C"].health == 30


def test_an_attack_in_a_whole_round_replaces_only_that_turn():
    play = fifth(A=AXE, B=AXE).do("round", A="10 6", B="11 1")
    play.refuses("amend 2 hurt C 1", "whole round").do("amend 2 attack A C")
    assert (health(play), play.fight.round) == ([26, 30, 21], 2)


def test_a_turn_of_space_takes_another_target_and_later_turns_stay():
    play = fifth(A=AXE).do("next", A="10 6").do("next", "next", "next", A="11 1")
    play.do("amend 2 attack A C")
    assert (health(play), play.fight.round, play.active) == ([30, 26, 21], 2, "B")


def test_turns_keep_their_order_when_initiative_is_put_right():
    play = lined_up("5e", A={"initiative": 12}, B={"initiative": "1d20"}, C={"initiative": 5}).do(
        "start", B="2"
    )
    play.do("hurt C 1", "next", "hurt A 1", "amend 1", B="20")
    assert (play.order, play.active) == (["B", "A", "C"], "C")
    assert [play.do("next").active for _ in range(3)] == ["B", "B", "A"]


def test_a_death_save_is_still_rolled_on_a_turn_that_was_not_played():
    play = fifth().do("next", "hurt A 99", "next", "next", "next")
    assert play["A"].status == "dead"
    assert report(play, "amend 3 hurt A 30", A="12")[-1] == "New rolls: A death save [12]"
    assert (play["A"].status, play.active) == ("dying", "C")
