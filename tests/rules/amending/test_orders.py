"""Amending a fight in which everyone declares an order before anyone acts."""

from support.amending import by_the_app, fifth, health, report
from support.fights import terrisi, tnt


def test_an_order_put_right_changes_every_round_in_which_it_stood():
    play = terrisi(C={}).do("attack A B", "round", A="664", B="333").do("round", A="554", B="222")
    play.do("amend -3 attack A C", C="333 222")
    assert health(play) == [20, 20, 6]


def test_a_blow_put_right_changes_only_that_blow():
    play = terrisi(C={}).do("attack A B", "next", A="664", B="333").do("round", A="554", B="222")
    play.do("amend -2 attack A C", C="333")
    assert (health(play), play["A"].order.target) == ([20, 14, 12], "b")
    assert health(play.do("insert -2 hurt C 1")) == [20, 14, 11]


def test_the_second_spell_of_an_action_can_take_another_target():
    play = terrisi(A={"spells": ["Ember"], "str": 20}, C={})
    play.do("cast A Ember B", "cast A Ember B")
    play.session.mode = "app"
    play.do("next", "next", "amend -1 cast A Ember C")
    assert [line for line in play.log.splitlines() if "casts" in line] == [
        "A casts Ember on B",
        "A casts Ember on C",
    ]


def test_one_who_struck_back_keeps_that_attack_and_its_dice():
    play = terrisi(C={}).do("attack A B", "attack B A", "round", A="554", B="663")
    play.do("amend -3 attack A C", A="222", C="333")
    assert "B attack 3d6 at 4+: 6² 6² 3 = 4" in play.log
    assert (health(play), play.fight.round) == ([13, 20, 14], 2)


def test_an_exchange_that_never_happened_is_owed_to_neither():
    play = terrisi().do("attack A B", "attack B A", "next", A="554", B="663")
    assert report(play, "omit -1")[-2:] == [
        "Not played: A missed 1 turn",
        "Not played: B missed 1 turn",
    ]
    assert (health(play), play.fight.round) == ([20, 20], 2)


def test_a_delver_who_lives_after_all_rolls_initiative_but_does_not_act():
    play = tnt(C={"mr": 10}).do("hurt C 10", "attack A B", "round", A="3 99", B="4")
    lines = report(play, "amend -3 hurt C 1", C="1")
    assert "New rolls: C initiative [1]" in lines and play.fight.round == 2


def test_a_fight_that_has_ended_can_be_amended():
    play = fifth(B={"hp": 5}, C={"hp": 5}).do("hurt B,C 5", "end", "hurt A 3")
    assert "The fight is no longer decided" in report(play, "amend 2 hurt B 5")
    assert (play.fight.ended, play.fight.winner, health(play)) == (True, None, [27, 0, 5])


def test_an_order_stays_changed_through_a_second_spell_that_builds_on_it():
    play = terrisi(A={"spells": ["Ember"], "str": 20}, C={})
    by_the_app(play).do("cast A Ember B", "cast A Ember C", "next", "next", "omit 3")
    assert [row for row in play.log.splitlines() if "casts" in row] == ["A casts Ember on C"]


def test_an_order_stays_changed_until_the_next_one_takes_effect():
    play = terrisi(A={"attacks": 2}, C={}).do("attack A B")
    by_the_app(play).do("next", "pass A", "next", "amend 3 attack A C")
    assert (play.log.count("A attacks C"), play.log.count("A attacks B")) == (2, 0)


def test_a_blow_put_right_outlasts_a_change_to_the_standing_order():
    play = by_the_app(terrisi(B={"wounds": 99}, C={})).do(
        "attack A B", "next", "next", "next", "next"
    )
    assert "A: will now thrust B" in " ".join(
        report(play.do("amend -1 attack A C"), "amend 3 thrust A B")
    )
    assert "A thrusts at B" in play.log and "A attacks C" in play.log


def test_a_suggestion_that_followed_a_death_can_be_put_right():
    play = terrisi(C={}, D={}).do("attack A B", "hurt B 20", "next")
    play.do("next", A="6461", C="333").do("amend -2 attack A D", D="333")
    assert health(play) == [20, 0, 20, 12]


def test_the_second_blow_of_a_turn_stands_when_the_first_was_something_else():
    play = terrisi(A={"attacks": 2}).do("attack A B", "next", A="222", B="333")
    play.do("next", A="6262")
    assert "Dropped" not in " ".join(report(play, "amend -2 hurt B 1", B="333"))
    assert play.log.count("A attacks B") == 1 and play["B"].health == 12


def test_an_order_for_the_defender_leaves_the_attack_as_it_was():
    play = terrisi().do("attack A B", "attack B A", "next", A="554", B="663")
    play.do("amend -1 block B", B="6644")
    assert "A attack 3d6 at 4+: 5 5 4" in play.log and "B blocks" in play.log


def test_an_attack_that_is_now_a_blow_struck_back_is_not_said_to_have_dropped_out():
    play = terrisi().do("block A", "attack B A", "round", A="5544", B="663")
    assert "Dropped" not in " ".join(report(play, "amend 3 attack A B", A="222"))
