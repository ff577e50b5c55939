import pytest

from support.fights import SWORD, mail, terrisi, weapon

DUEL = ("attack A B", "attack B A", "round")
BOW = weapon(name="Bow", type="ranged")


def test_a_light_weapon_has_a_die_more_and_a_second_attack_on_a_heavier_one():
    assert terrisi(A=weapon(weight="light")).do(*DUEL, A="4222 42222", B="222")["B"].health == 12


@pytest.mark.parametrize("theirs", [{"weapons": []}, BOW])
def test_bare_hands_and_bows_have_no_weight_class(theirs):
    play = terrisi(A=weapon(weight="light"), B=theirs).do("attack A B", "round", A="4222", B="222")
    assert play["B"].health == 16


def test_a_heavy_weapon_has_a_die_less_and_attacks_every_other_round():
    play = terrisi(A=weapon(weight="heavy")).do(*DUEL, A="42", B="222")
    play.refuses("attack A B", "heavy").do("round", A="2222", B="222")
    assert "A will dodge: Broadsword is heavy" in play.log
    assert play.do("round", A="42", B="222")["B"].health == 12


def test_strength_ten_swings_a_heavy_weapon_every_round():
    play = terrisi(A=weapon(weight="heavy") | {"str": 10}).do(*DUEL, A="42", B="222")
    assert play.do("round", A="42", B="222")["B"].health == 12


def test_a_kick_ignores_the_weapons_weight():
    play = terrisi(A=weapon(weight="heavy")).do("kick A B", "round", A="422", B="222")
    assert "+7 kick" in play.log


def test_a_flail_winds_up_and_is_reset_by_an_attack_or_an_unrolled_block():
    play = terrisi(A=weapon(type="flail")).do("round", "dodge A", "round")
    assert play.do("attack A B", "round", A="422", B="222")["B"].health == 14
    assert play["A"].momentum == 0
    assert play.do("pass A", "round", "block A", "round")["A"].momentum == 0


def test_a_pole_arm_holds_off_even_for_no_wounds_until_a_won_dodge():
    play = terrisi(A=weapon(type="polearm", damage=0), C={"side": "party"})
    play.do(*DUEL, A="422", B="222").refuses("attack B A", "pole arm")
    play.do("attack B C", "undo", "round", A="422", B="22222").refuses("attack B A", "pole arm")
    play.do("round", A="222", B="44222").do("round", A="222", B="4222")
    assert (play["A"].health, play["B"].health) == (16, 20)


def test_the_texts_fists_knock_out_at_zero_and_kill_at_minus_ten():
    play = terrisi(B={"wounds": 10}).do("hurt B 9", "punch A B", "round", A="442", B="222")
    assert (play["B"].health, play["B"].status) == (-2, "unconscious")
    assert play.do("kick A B", "round", A="644")["B"].status == "unconscious"
    play.do("punch A B", "round", A="422")
    assert (play["B"].health, play["B"].status) == (-11, "dead")


def test_any_other_wound_kills_at_zero():
    assert terrisi().do("hurt B 20")["B"].status == "dead"


def test_wielding_another_weapon():
    play = terrisi(A={"weapons": [SWORD, "Club"]}).do("wield A club", *DUEL, A="422", B="222")
    assert play["B"].health == 18
    assert play.do("wield A Axe")["A"].sheet.in_hand().name == "Axe"


def test_a_shot_needs_five_and_meets_no_roll():
    play = terrisi(A=BOW).do("shoot A B", "round", A="44442")
    assert play["B"].health == 20
    assert play.do("round", A="66422")["B"].health == 12


def test_a_dodge_against_a_shot_is_a_die_weaker_and_can_win_a_bonus():
    play = terrisi(A=BOW).do("shoot A B", "dodge B", "round", A="66422", B="4422")
    assert play["B"].health == 14
    play.do("round", A="22222", B="4222")
    assert (play["A"].health, play["B"].carried[1]) == (20, 1)


def test_a_shield_carries_its_reduced_bonus_from_a_shot():
    play = terrisi(A=BOW, B={"shield": True}).do(
        "shoot A B", "block B", "round", A="66422", B="6662"
    )
    assert (play["B"].health, play["B"].carried[1]) == (20, 1)


def test_a_shot_has_no_carried_bonus_and_no_strength_bonus():
    play = terrisi(A=BOW | {"str_bonus": 3}).do(
        "dodge A", "attack B A", "round", A="66666", B="222"
    )
    assert play.do("shoot A B", "pass B", "round", A="66422")["B"].health == 12


def test_shots_are_separate_rolls_and_follow_current_strength():
    play = terrisi(A=weapon(type="ranged", shots_by_str={"7": 2}))
    assert play.do("shoot A B", "round", A="66422 66422")["B"].health == 4
    play.do("set A drain 1", "round", A="22222")


def test_ranged_weapons_stay_out_of_melee_unless_their_sheet_allows():
    terrisi().refuses("shoot A B", "no ranged weapon")
    terrisi(A=BOW).do("wield A Bow").refuses("attack A B", "hand to hand")
    play = terrisi(A=weapon(type="ranged", melee=True)).do("wield A Broadsword")
    assert play.do("attack A B", "round", A="422", B="222")["B"].health == 16


def test_the_strength_bonus_comes_from_the_sheet_or_the_tables_own_table():
    assert terrisi(A={"str_bonus": 2}).do(*DUEL, A="422", B="222")["B"].health == 14
    play = terrisi({"str_bonus_table": {"5": 1, "7": 3}}).do(*DUEL, A="422", B="222")
    assert play["B"].health == 13
    assert play.do("set A drain 1", "round", A="422", B="222")["B"].health == 8


def test_a_weak_hit_never_heals_and_still_wears_armor():
    play = terrisi(B=mail() | {"toughness": 5}).do("hit B 3")
    assert (play["B"].health, play["B"].sheet.armor[0].hp_left) == (20, 4)


def test_armor_stops_the_hit_that_breaks_it_and_no_later_one():
    play = terrisi(B=mail(hp=1)).do("hit B 10")
    assert play["B"].health == 17
    assert play.do("hit B 10")["B"].health == 11


def test_all_armor_counts_and_the_piece_on_the_area_wears():
    play = terrisi(B={"armor": ["Mail", "Helm"]}).do("attack A B Head", "round", A="662", B="222")
    assert (play["B"].health, [p["hp"] for p in play.json("B")["armor"]]) == (17, [12, 4])
    play.do("attack A B legs", "round", A="662", B="222")
    assert [piece["hp"] for piece in play.json("B")["armor"]] == [11, 4]


@pytest.mark.parametrize(
    ("blade", "armor", "left"),
    [({}, {}, 4), ({"magic": True}, {}, 3), ({}, {"magic": True}, 5)]
    + [({"magic": True}, {"magic": True}, 4), ({"runes": ["Keen"]}, {}, 3)],
)
def test_wear_depends_on_what_is_magic(blade, armor, left):
    play = terrisi(A=weapon(**blade), B=mail(**armor)).do(*DUEL, A="422", B="222")
    assert play["B"].sheet.armor[0].hp_left == left


def test_healing_stops_at_the_start_wakes_the_knocked_out_and_raises_nobody():
    play = terrisi(B={"wounds": 2}, C={}).do("punch A B", "round", A="442", B="222")
    assert play.do("heal B 1")["B"].status == "unconscious"
    assert (play.do("heal B 9")["B"].status, play["B"].health) == ("fighting", 2)
    assert (play.do("hurt C 20", "heal C 9")["C"].status, play["C"].health) == ("dead", 0)


def test_armor_is_repaired_and_swapped():
    play = terrisi(B=mail()).do("hit B 1", "repair B")
    assert play.json("B")["armor"] == [{"name": "Mail", "hp": 5}]
    assert play.do("wear B plate").json("B")["armor"] == [{"name": "Plate", "hp": 16}]


def test_weapon_weight_counts_in_a_ws_check():
    assert "check 2d6" in terrisi(A=weapon(weight="heavy")).do("check A ws 4", A="44").log


def held_off(**wielder):
    return terrisi(A=weapon(type="polearm") | wielder).do("attack A B", "round", A="442", B="222")


@pytest.mark.parametrize(("faces", "inside"), [("44422", True), ("22222", False)])
def test_a_dodge_is_rolled_against_a_pole_arm_that_does_not_attack(faces, inside):
    play = held_off().do("pass A", "dodge B", "round", A="422", B=faces)
    assert (not play["B"].held_by, play["B"].sheet.hurt) == (inside, 5)
    assert bool(play.fight.verdict) == inside  # Trying to get in is no stalemate.


def test_a_pole_arm_that_attacks_is_dodged_only_once():
    assert held_off().do("dodge B", "round", A="222", B="22222")["B"].held_by == ("a",)


def test_moving_in_is_no_way_past_a_pole_arm():
    held_off().refuses("close B A", "no way past A's pole arm")


@pytest.mark.parametrize(
    "helpless", ["surprise A", "set A status frozen", "set A status unconscious"]
)
def test_the_helpless_wind_up_no_flail(helpless):
    play = terrisi(A=weapon(type="flail")).do("round")
    assert play["A"].momentum == 1
    assert play.do(helpless, "round")["A"].momentum == 1


@pytest.mark.parametrize(
    ("sheet", "verb", "dice"),
    [({"weapons": []}, "attack", 3), ({"weapons": []}, "thrust", 3), ({}, "attack", 4)]
    + [({"weapons": [], "shield": True}, "attack", 5)],
)
def test_a_block_needs_a_weapon_or_a_shield_for_its_bonus(sheet, verb, dice):
    play = terrisi(A=sheet).do("block A", f"{verb} B A")
    play.do("round", A="6" * dice, B="2" * (3 + (verb == "thrust")))
    assert play["A"].carried[1] == dice - 3
