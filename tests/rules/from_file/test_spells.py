from functools import partial

import pytest

from support.fights import attack, coming, lined_up

fifth = partial(lined_up, "5e")
MAGE = {"from": "Mage", "initiative": 20}
PRIEST = {"from": "Priest", "initiative": 20, "attacks": []}
FRIEND = {"player": True}


def slots(play, name="B"):
    return [left for key, left in play.stats(name).items() if key.startswith("slots_")]


def test_one_roll_of_damage_and_a_save_each():
    play = fifth(B=MAGE, C=FRIEND).do("cast B Fireball A C", B="33333334", A="14", C="13")
    assert [play[name].health for name in "AC"] == [18, 5] and slots(play) == [4, 3, 2, 3, 1]


def test_a_higher_slot_is_stronger_and_is_taken_when_the_lower_are_gone():
    play = fifth(B=MAGE).do("cast B Fireball A 4", B="111111112", A="2")
    play.do("use B slots_3 3").do("cast B fireba A", B="111111112", A="2")
    assert play["A"].health == 10 and slots(play) == [4, 3, 0, 1, 1]
    play.refuses("cast B Fireball A 3", "no slot of level 3 left")
    play.refuses("cast B Fireball A 2", "level 3 or more").refuses("cast B Fireball", "Say whom")
    assert slots(play.do("sleep")) == [4, 3, 3, 3, 1]


@pytest.mark.parametrize(("level", "faces"), [(4, "1"), (5, "1,1"), (11, "1,1,1"), (17, "1,1,1,1")])
def test_a_cantrip_grows_with_its_caster(level, faces):
    play = fifth(B=MAGE | {"caster_level": level}).do("cast B Fire Bolt A", B=f"9 {faces}")
    assert play["A"].sheet.hurt == faces.count("1") and slots(play) == [4, 3, 3, 3, 1]


def test_darts_share_one_roll_and_rays_have_their_own():
    play = fifth(B=MAGE, C=FRIEND).do("cast B Magic Missile A C", B="3")
    assert [play[name].health for name in "AC"] == [22, 26]
    play.do("cast B Scorching Ray A C", B="9 11 2 9 22")
    assert [play[name].health for name in "AC"] == [16, 26] and "not on B's sheet" in play.log


def test_sleep_takes_the_weakest_first_and_damage_wakes():
    play = fifth(B={"hp": 9}, C={"hp": 5}, D={"hp": 1, "kinds": "undead"})
    play.do("cast A Sleep B C D", A="22222")
    assert [play[name].has("unconscious") for name in "BCD"] == [False, True, False]
    assert not play.do("hurt C 1")["C"].has("unconscious")


def test_healing_adds_the_casters_modifier_and_raises_the_dying():
    play = fifth(B=PRIEST).do("hurt A 30", "cast B Cure Wounds A 2", B="44")
    assert (play["A"].health, play["A"].status) == (11, "fighting")


def test_a_blessing_is_rolled_each_time_and_ends_with_concentration():
    play = fifth(A=attack(3), B=PRIEST, C={}).do("cast B Bless A")
    assert play.do("attack A C", A="12 3").do("attack A C", A="12 2")["C"].health == 27
    assert play.do("save A wis 10 4", A="8 2")["A"].health == 30
    assert not play.do("hurt B 1", B="2")["A"].has("blessed")


def test_a_second_concentration_ends_the_first():
    play = fifth(B=MAGE).do("cast B Hold Person A", A="2").do("cast B Fly")
    assert not play["A"].has("paralyzed") and play["B"].has("concentrating")


def test_concentration_ends_when_nobody_is_held():
    assert fifth(B=MAGE).do("cast B Hold Person A", A="19")["B"].conditions == ()
    play = fifth(B=MAGE).do("cast B Hold Person A", A="2").do("start", "pass B").do("next", A="19")
    assert play["A"].conditions == play["B"].conditions == ()


def test_a_spell_acts_again_for_no_slot_and_leaves_the_action():
    play = fifth(B=PRIEST).do("start").do("cast B Spiritual Weapon A", B="10 4")
    assert coming(play).startswith("B casts Sacred Flame")
    play.do("pass B", "next").do("cast B Spiritual Weapon A", B="10 4")
    assert play["A"].health == 16 and slots(play) == [4, 2, 2]


def test_a_spell_that_is_not_played_spends_its_slot_and_reminds():
    play = fifth(B=MAGE).do("cast B Fly")
    assert slots(play)[2] == 2 and play["B"].has("concentrating") and "60 ft" in play.log


def test_innate_spells_have_daily_uses():
    play = fifth(B={"from": "Drow"}).do("cast B Darkness", "cast B Dancing Lights")
    play.refuses("cast B Darkness", "0 of Darkness left")


def test_what_is_guessed_for_a_bare_sheet_is_said():
    log = fifth().do("cast A Fireball B", A="11111111", B="2").log
    assert "DC is taken as 10" in log and "has no slots, so none is spent" in log


def test_a_mage_opens_with_its_best_spell():
    play = fifth(B=MAGE, C=FRIEND, D=FRIEND, E=FRIEND).do("start")
    assert coming(play).startswith("B casts Cone of Cold on A, C and D")


def test_a_priest_heals_a_friend_who_is_badly_hurt():
    play = fifth(B=PRIEST, C={}).do("hurt C 22", "start")
    assert coming(play) == "B casts Cure Wounds on C | heals 7.5"
    assert play.do("next", B="4")["C"].health == 15


def test_a_bonus_action_has_a_beat_of_its_own_and_survives_an_amendment():
    play = fifth(A={"hp": 99}, B=PRIEST | {"spells": "Spiritual Weapon, Sacred Flame"})
    play.do("start", "hurt A 1")
    assert coming(play).startswith("B casts Spiritual Weapon on A, and then acts")
    play.do("next", B="10 4").do("next", B="33", A="2").do("amend 2 hurt A 11")
    assert (play["A"].health, play.active, slots(play)) == (99 - 11 - 7 - 6, "A", [4, 2, 2])


def test_a_spell_can_be_aimed_elsewhere_afterwards():
    play = fifth(B=MAGE, C=FRIEND).do("cast B Fire Bolt A", B="9 5,5").do("hurt A 1")
    play.do("amend 1 cast B Fire Bolt C")
    assert [play[name].health for name in "AC"] == [29, 20]


def test_a_bonus_action_that_an_amendment_dropped_comes_back_with_its_dice():
    play = fifth(B=PRIEST | {"spells": "Spiritual Weapon, Sacred Flame"}, C=FRIEND).do("start")
    play.do("next", B="10 4").do("next", B="33", A="2").do("insert 2 hurt A 99", "insert 2 log x")
    assert (slots(play), play.active) == ([4, 3, 2], "C")
    assert play.do("omit 3")["A"].health == 30 - 7 - 6 and slots(play) == [4, 2, 2]


@pytest.mark.parametrize(("face", "is_stopped"), [("11", False), ("12", True)])
def test_a_higher_spell_is_countered_by_a_check(face, is_stopped):
    play = fifth(B=MAGE).do("cast B Counterspell A").do("cast A Haste A 5", B=face)
    assert play["A"].has("concentrating") != is_stopped


def test_the_revived_have_1_hp_however_they_died():
    play = fifth().do("cast B Power Word Kill A", "cast B Revivify A")
    assert (play["A"].status, play["A"].health) == ("fighting", 1)


def test_a_word_stuns_with_no_first_save():
    play = fifth(B={"spell_dc": 15}).do("cast B Power Word Stun A", "start").do("next", A="14")
    assert play["A"].has("stunned") and not play.do("next").do("next", A="15")["A"].has("stunned")


def test_a_round_with_a_bonus_action_and_an_action_is_amended_whole():
    play = fifth(A={"hp": 99}, B=PRIEST | {"spells": "Spiritual Weapon, Sacred Flame"})
    play.session.mode = "app"
    log = play.do("start", "round").log
    assert "Sacred Flame" in log and play.do("amend -1").log == log
