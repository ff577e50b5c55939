"""Fifth edition's rules for the helpless, for saves and for rest."""

from functools import partial

import pytest

from affray_rules.engine.stored import from_save
from affray_rules.games import game_named
from support.fights import attack, coming, lined_up

fifth = partial(lined_up, "5e")
SWORD = attack("1d8 slashing", "Sword", reach="melee")
LEGEND = {"counters": ["Legendary resistance", "Legendary actions"]}


def test_the_dying_are_unconscious():
    play = fifth(B=SWORD, C={"player": True}).do("hurt A 30", "save A dex 1 4 fire")
    assert play.do("attack B A", B="2,15 11")["A"].status == "dead"
    assert "advantage: A is dying; a melee hit is critical" in play.log


def test_an_attack_of_no_known_reach_brings_a_reminder():
    play = fifth(B=attack("1d8")).do("condition A paralyzed").do("attack B A", B="2,15 1")
    assert "reach matters" in play.log
    assert play.do("attack B A melee", B="2,15 11")["A"].health == 27


@pytest.mark.parametrize(("reach", "left"), [("melee", 29), ("ranged", 30)])
def test_the_prone_are_easier_to_hit_only_from_near(reach, left):
    play = fifth(B=attack(1, reach=reach)).do("condition A prone").do("attack B A", B="2,15")
    assert play["A"].health == left


@pytest.mark.parametrize(
    "words", ["adv 20 fire half", "20 adv fire half", "20 fire adv half", "20 fire half adv"]
)
def test_a_save_takes_an_edge_anywhere_after_its_dc(words):
    assert fifth().do(f"save A dex 15 {words}", A="3,15")["A"].health == 20


def test_the_restrained_save_at_disadvantage_unless_overruled():
    play = fifth().do("condition A restrained").do("save A dex 15 4", A="3,15")
    assert (
        play.do("save A dex 15 4 flat", A="15").do("save A dex 15 adv", A="1,1")["A"].health == 26
    )


def test_concentration_and_morale_are_saves():
    play = fifth(B=LEGEND).do("condition B concentrating", "condition B lucky save +5")
    assert play.do("hurt B 1", B="5").do("hurt B 1", B="4").do("resist B")["B"].has("concentrating")
    assert play.do("test B morale", B="2").do("resist B")["B"].status == "fighting"


def test_keeping_up_another_condition_ends_the_first():
    play = fifth(C={}).do("condition B paralyzed while A", "condition C paralyzed while A")
    assert play["B"].has("paralyzed")
    assert not play.do("condition C blinded while A")["B"].has("paralyzed")
    assert [each.name for each in play["C"].conditions] == ["blinded"]


def test_resistance_to_nonmagical_attacks_does_nothing_against_a_save():
    play = fifth(B={"resist": "nonmagical bludgeoning"}).do("hit B 8 bludgeoning")
    assert play.do("save B dex 30 8 bludgeoning", B="2")["B"].health == 18


def test_a_long_rest():
    play = fifth(B={"player": True}, C={"player": True}).do(
        "hurt A,B 30", "set B status unconscious"
    )
    play.do("temp C 5", "condition C concentrating", "sleep")
    assert [play[name].status for name in "AB"] == ["dying", "fighting"]
    assert "A is dying, and gets nothing" in play.log and play["A"].health == 0
    assert (play.stats("C")["temp_hp"], play["C"].conditions) == (0, ())


def test_a_death_save_tally_goes_along_with_the_sheet():
    sheet = fifth().do("hurt A 30", "hurt A 1", "hurt A 1")["A"].sheet
    assert from_save(game_named("5e").sheet, sheet.to_dict()) == sheet
    play = fifth(A=sheet.to_short_dict()).do("set A status dying", "hurt A 1")
    assert play["A"].status == "dead"
    assert not fifth().do("hurt A 30", "hurt A 1", "heal A 1")["A"].sheet.tally_while_dying


def test_healing_counts_from_0():
    play = fifth().do("set A health -3", "heal A 2")
    assert (play["A"].health, play["A"].status) == (2, "fighting")


def test_what_the_rules_forbid_goes_through_with_a_warning():
    tail = (
        attack(1, "Tail", spends="Legendary actions") | LEGEND | {"initiative": 20, "hidden": True}
    )
    play = fifth(A=SWORD, B=tail).do("start").do("attack B A", B="2")
    assert "meant for the turns of others" in play.log and "reveal B" in play.log
    assert "reaction" not in play.do("attack A B", A="2").log
    play.do("condition A incapacitated", "attack A B", A="2")
    assert "by the rules cannot act" in play.log and "already used their reaction" in play.log
    assert not play.do("next")["A"].spent


@pytest.mark.parametrize("name", game_named("5e").modifiers)
def test_a_condition_can_change_all_that_the_manual_lists(name):
    assert fifth().do(f"condition A odd 10 {name} +2")["A"].modifier(name) == 2


def test_dice_taken_off_damage_are_rolled_at_each_blow():
    play = fifth(B=attack(10)).do("condition B weak 10 damage -1d8")
    assert play.do("attack B A", B="15 8").do("attack B A", B="15 1")["A"].health == 19
    assert "damage 1.6" in coming(play.do("init B 20", "start"))


def test_first_aid():
    play = fifth().refuses("stabilise A", "not dying").do("hurt A 30", "stabilise A")
    assert (play["A"].status, play["A"].health) == ("unconscious", 0)
