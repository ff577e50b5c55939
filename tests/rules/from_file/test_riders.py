"""What follows a hit: saves, poison, conditions with their lengths, grapples."""

from functools import partial

import pytest

from support.fights import attack, coming, lined_up

fifth = partial(lined_up, "5e")


def monster(name, **sheet):
    """The library's monster as B, who acts after A."""
    return {"from": name, "initiative": 5, "ac": 15} | sheet


def conditions(one):
    return [condition.name for condition in one.conditions]


@pytest.mark.parametrize(("save", "left"), [("10", ["prone"]), ("11", [])])
def test_a_bite_and_then_a_save(save, left):
    play = fifth(B=monster("Wolf")).do("attack B A", B="15 23", A=save)
    assert (play["A"].health, conditions(play["A"])) == (23, left)


def test_the_prone_get_up_as_their_turn_starts():
    assert (
        conditions(fifth(B=monster("Wolf")).do("attack B A", B="15 23", A="2").do("start")["A"])
        == []
    )


def test_a_critical_hit_doubles_the_bite_and_not_its_poison():
    play = fifth(B=monster("Giant Spider")).do("attack B A Bite", B="20 44 56", A="12")
    assert play["A"].health == 30 - 11 - 5


def test_a_critical_hit_does_not_double_dice_that_subtract():
    play = fifth(B=attack("1d8-1d4")).do("attack B A critical", B="15 66 3")
    assert play["A"].health == 21


def test_no_damage_is_rolled_for_a_rider_that_a_save_stops():
    sting = attack(1, then=[{"save": "con", "dc": 10, "damage": "2d6 poison"}])
    assert fifth(B=sting).do("attack B A", B="15", A="10")["A"].health == 29


def test_paralysis_costs_turns_until_a_save_ends_it():
    play = fifth(B=monster("Ghoul")).do("attack B A Claws", B="15 11", A="3").do("start")
    assert coming(play) == "End A's turn (paralyzed) | shakes off paralyzed 55%"
    assert conditions(play.do("next", A="9")["A"]) == ["paralyzed"]
    assert conditions(play.do("pass B").do("next", A="10")["A"]) == []


def test_a_length_counts_from_the_turn_of_whoever_gave_it():
    play = fifth(B=attack(0, condition="poisoned", rounds=2) | {"initiative": 5}).do(
        "start", "next"
    )
    play.do("next", B="15").do("next", "pass B")
    assert (play.fight.round, conditions(play["A"])) == (3, ["poisoned"])
    assert conditions(play.do("next")["A"]) == []


def test_until_the_end_of_their_next_turn_is_not_this_one():
    daze = attack(0, condition="blinded", until="my turn ends") | {"initiative": 20}
    play = fifth(B=daze).do("start").do("next", B="15").do("next")
    assert conditions(play["A"]) == ["blinded"] and conditions(play.do("pass B")["A"]) == []


@pytest.mark.parametrize(
    ("face", "left"), [("9", ["poisoned"]), ("8", ["poisoned", "unconscious"])]
)
def test_a_rider_can_need_a_save_failed_by_five(face, left):
    play = fifth(B=monster("Drow")).do("attack B A Hand Crossbow", B="15 1", A=face)
    assert conditions(play["A"]) == left


def test_a_condition_can_worsen():
    play = fifth(B=monster("Cockatrice")).do("attack B A", B="15 1", A="2").do("start")
    assert conditions(play.do("next", A="2")["A"]) == ["petrified"]
    assert play.do("hit A 9 fire")["A"].health == 28 - 4


def grappled():
    return fifth(A={"str": 14}, B=monster("Crocodile")).do("attack B A", B="15 1")


def test_a_grapple_ends_by_an_escape_and_takes_its_restraint_along():
    play = grappled().do("start")
    assert conditions(play["A"]) == ["grappled", "restrained"] and "escape DC 12" in coming(play)
    assert conditions(play.do("escape A", A="9")["A"]) == ["grappled", "restrained"]
    assert conditions(play.do("escape A 5", A="7")["A"]) == []
    play.refuses("escape A", "nothing that has a DC")


@pytest.mark.parametrize("command", ["hurt B 99", "condition B stunned", "remove B"])
def test_a_grapple_ends_when_the_grappler_cannot_act(command):
    assert conditions(grappled().do(command)["A"]) == []


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        ({"condition_immunities": "paralyzed"}, "cannot be paralyzed"),
        ({"kinds": "undead"}, "is undead"),
    ],
)
def test_some_are_spared(sheet, said):
    dice = {"A": "2"} if "cannot" in said else {}
    play = fifth(A=sheet, B=monster("Ghoul")).do("attack B A Claws", B="15 11", **dice)
    assert conditions(play["A"]) == [] and said in play.log


def test_the_gm_can_give_what_they_are_immune_to():
    play = fifth(B=monster("Ghoul")).do("condition B poisoned")
    assert play["B"].has("poisoned") and "By their sheet B cannot be poisoned" in play.log


def test_drained_health_cannot_be_healed_until_sleep():
    play = fifth(B=monster("Wight")).do("hurt A 3").do("attack B A Life Drain", B="15 4", A="2")
    assert play.do("heal A 20")["A"].health == 24
    assert play.do("sleep")["A"].health == 30


def test_whoever_shrugs_off_a_fright_is_safe_from_it():
    play = fifth(B=monster("Adult Red Dragon")).do("attack B A Frightful", A="19")
    assert "has shrugged it off before" in play.do("attack B A Frightful").log


def test_a_swarm_weakens_and_cannot_be_healed():
    play = fifth(B=monster("Swarm of Rats", hp=24)).do("hurt B 12", "heal B 5")
    assert play.do("attack B A", B="15 6")["A"].health == 24 and play["B"].health == 12


def test_a_charge_is_offered_and_never_assumed():
    play = fifth(B=monster("Boar", initiative=20)).do("start")
    assert coming(play).startswith("B attacks A: Tusk") and "or Charge" in coming(play)


def test_a_second_grapple_does_not_undo_the_first():
    play = fifth(B=monster("Giant Crab"), C=monster("Crocodile")).do("attack B A", B="15 1")
    assert conditions(play.do("attack C A", C="15 1")["A"]) == ["grappled", "restrained"]
    assert conditions(play.do("hurt C 99")["A"]) == ["grappled"]
    assert conditions(play.do("undo", "hurt B 99", "hurt C 99")["A"]) == []


def test_a_wound_deepens_with_each_hit_and_no_further_save():
    play = fifth(A={"hp": 60}, B=monster("Bearded Devil")).do("attack B A Glaive", B="15 1", A="2")
    play.do("attack B A Glaive", B="15 1").do("start").do("next", A="4 5")
    assert play["A"].health == 60 - 4 - 4 - 9


def test_whoever_is_drained_to_nothing_dies():
    drain = attack(15, sure=True, condition="drained", modifiers={"hp": "-damage"}, stacks=True)
    play = fifth(B=drain).do("attack B A")
    assert play["A"].status == "fighting" and play.do("attack B A")["A"].status == "dead"


def test_a_gaze_turns_to_stone_on_the_second_failure():
    play = fifth(A=attack(0, sure=True, reach="melee"), B=monster("Basilisk"))
    play.do("attack A B", "start").do("next", A="2").do("pass A", "pass B")
    assert conditions(play["A"]) == ["restrained"]
    assert conditions(play.do("pass A", A="2")["A"]) == ["petrified"]


def test_the_swallowed_stay_restrained_and_are_left_alone():
    play = fifth(B=monster("Giant Toad", initiative=20), C={"player": True})
    play.do("attack B A Bite", B="15 1 1").do("attack B A Swallow", B="15,15 1 1")
    assert conditions(play["A"]) == ["swallowed", "blinded", "restrained"]
    assert coming(play.do("start")).startswith("B attacks C")


def test_the_slowed_make_one_attack():
    twice = attack(5, magic=True) | {"multiattack": "Axe, Axe"}
    play = fifth(A=twice, B=monster("Stone Golem")).do("attack B A Slow", A="2").do("start")
    assert coming(play).startswith("A attacks B: Axe |")
    assert "only one attack" in play.do("attack A B", A="2 2").log


def test_a_grab_is_priced_with_the_bite_that_it_allows():
    play = fifth(B=monster("Vampire, Vampire Form", initiative=20), A={"kinds": "undead"})
    assert coming(play.do("start")).startswith("B attacks A: Grab, Bite")
    assert "B hits A\n" in play.do("attack B A Grab", B="15").log


@pytest.mark.parametrize(("face", "left"), [("13", ["charmed"]), ("14", [])])
def test_damage_gives_the_charmed_another_save(face, left):
    play = fifth(B=monster("Dryad")).do("attack B A Fey Charm", A="2").do("hit A 1", A=face)
    assert conditions(play["A"]) == left


def test_a_monster_whose_attacks_are_replaced_loses_them_from_its_routine():
    assert fifth(B=monster("Mummy") | attack(3))["B"].sheet.multiattack == ()
