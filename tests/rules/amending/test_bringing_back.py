"""What one amendment drops, another can bring back."""

import pytest

from support.amending import AXE, by_the_app, fifth, health, reopened, report
from support.fights import terrisi


@pytest.mark.parametrize("attacking", [["next"], ["attack B A", "next"], ["round"]])
def test_an_attack_comes_back_with_its_dice_when_its_maker_lives_after_all(attacking):
    play = fifth(B=AXE | {"hp": 9}).do("hurt B 1", "next")
    play.do(attacking[0], B="10 6")
    for command in (*attacking[1:], "hurt B 2"):
        play.do(command)
    before = health(play), play.fight.round, play.active
    assert play.do("amend 2 hurt B 9")["A"].health == 30
    play = reopened(play).do("insert 2 hurt C 1", "omit 2")
    lines = report(play, "amend 2 hurt B 1")
    assert (health(play), play.fight.round, play.active) == before
    assert sum(row.startswith("Back again") for row in lines) == 2 and "misses" not in play.log
    assert play.do("amend 2 hurt B 9", "amend 2 hurt B 1")["A"].health == 21


def test_both_sides_of_an_exchange_come_back_and_every_blow_of_a_turn():
    sturdy = {"wounds": 99}
    play = terrisi(A=sturdy | {"attacks": 2}, B=sturdy, C={"player": True}, D={})
    by_the_app(play).do("attack A B", "attack B A", "round", "hurt D 1", "round")
    before, log = health(play), play.log
    assert by_the_app(play).do("amend 6 hurt A 99").log.count("strikes back") == 1
    assert "New rolls" not in " ".join(report(play, "amend 6 hurt D 1"))
    assert (health(play), play.log.count("attacks")) == (before, log.count("attacks"))


@pytest.mark.parametrize("fallen", ["A", "B"])
def test_a_blow_in_terrisi_comes_back_whichever_of_the_two_had_fallen(fallen):
    play = terrisi(C={"player": True}, D={}).do("hurt D 1", "attack A B")
    play.do("round", A="664", B="333").do("round", A="554", B="222")
    before = health(play)
    assert "attacks" not in play.do(f"amend 3 hurt {fallen} 20").log
    assert health(play.do("amend 3 hurt D 1")) == before and "misses" not in play.log


def test_a_beat_of_upkeep_is_not_taken_for_a_turn_left_idle():
    breath = {"counters": [{"name": "Breath", "uses": 1, "spent": 1, "recharge": 6}]}
    play = fifth(A=AXE | breath).do("next", A="1").do("next", A="10 6").do("insert 3 next", A="2")
    assert play.do("insert 2 hurt C 1")["B"].health == 30


def test_a_dropped_attack_that_was_aimed_elsewhere_does_not_also_come_back():
    play = fifth(A=AXE).do("hurt C 1", "attack A B", A="10 6").do("next", "amend 2 hurt B 30")
    assert health(play.do("insert 3 attack A C")) == [30, 0, 21]
    assert health(play.do("amend 2 hurt B 1")) == [30, 29, 21]
