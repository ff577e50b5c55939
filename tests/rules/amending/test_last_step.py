"""Rerolling and resisting, which decide the last step again as an amendment does."""

from support.amending import DRAGON, fifth, reopened
from support.fights import lined_up


def test_a_command_given_by_its_other_name_can_be_rerolled_after_a_restart():
    play = lined_up("old-school")
    play.session.mode = "app"
    play = reopened(play.do("start", "check B morale"))
    assert "Rerolled:" in play.do("reroll").log


def test_resist_asks_for_the_dice_that_it_newly_calls_for():
    play = fifth(B=DRAGON | {"hp": 10}).do("condition C held while B")
    play.do("save B dex 15 12 half", B="2")
    play.refuses("resist B", "Dice are needed for B's concentration")
    assert play.do("resist B", B="19")["B"].health == 4 and play["C"].has("held")


def test_a_reroll_after_resisting_has_fresh_dice():
    play = fifth(B=DRAGON | {"hp": 9999})
    play.session.mode = "app"
    first = play.do("save B dex 99 30d100 half", "reroll")["B"].health
    assert play.do("resist B", "reroll")["B"].health != first


def test_a_resistance_stands_and_one_forgotten_can_be_spent():
    play = fifth(B=DRAGON).do("hurt C 1", "save B dex 15 20 half", B="2").do("hurt C 1")
    assert play.do("amend -2 resist B")["B"].health == 80
    assert play.do("amend 2 hurt B 1")["B"].health == 79
    play.do("amend 3", B="19")
    assert (play.stats("B")["legendary_resistance"], play["B"].resisting) == (3, False)
