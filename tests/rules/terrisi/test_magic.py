import pytest

from support.fights import mail, terrisi


def caster(level=1, sheet=None, **effect):
    return {"spells": [{"name": "Bolt", "level": level} | (effect or {"damage": 9})]} | (
        sheet or {}
    )


@pytest.mark.parametrize(("level", "die", "left"), [(1, "4", 4), (3, "3", 6), (5, "1", 6)])
def test_drain_is_the_die_less_the_level_and_at_least_one(level, die, left):
    play = terrisi(A=caster(level)).do("cast A Bolt B", "round", A=die, B="66666")
    assert (play.stats("A")["str"], play["B"].health) == (left, 20)


def test_a_spell_can_state_its_own_drain():
    play = terrisi(A=caster(drain=0, note="A glow.")).do("cast A Bolt B", "round", A="6", B="11111")
    assert play.stats("A")["str"] == 7
    assert "A glow." in play.log


def test_spell_damage_meets_toughness_and_armor_but_wears_nothing():
    play = terrisi(A=caster(2), B=mail()).do("cast A Bolt B", "round", A="3", B="66222")
    assert (play["B"].health, play["B"].sheet.armor[0].hp_left) == (18, 5)


def test_effect_dice_are_rolled_once_and_only_if_someone_is_affected():
    play = terrisi(A=caster(damage="2d6+1"), C={}, D={})
    play.do("cast A Bolt B C D", "round", A="2 45", B="11111", C="21111", D="22111")
    assert [play[name].health for name in "BCD"] == [14, 14, 20]
    play.do("cast A Bolt B", "round", A="1", B="22222")


def test_even_a_willing_target_resists_healing():
    play = terrisi(A=caster(heal=3)).do("hurt A 5", "cast A Bolt A", "round", A="1 21111")
    assert play["A"].health == 15
    assert play.do("cast A Bolt A", "round", A="2 21111")["A"].health == 18


def test_a_spell_can_give_a_timed_condition():
    wither = {"name": "withered", "rounds": 2, "modifiers": {"ws": -2}}
    play = terrisi(A=caster(condition=wither)).do("cast A Bolt B", "round", A="1", B="11111")
    assert play.stats("B")["ws"] == 1
    assert play.do("round").stats("B")["ws"] == 3


def test_one_action_holds_two_spells_and_then_the_standing_order_returns():
    play = terrisi(A=caster()).do("dodge A", "cast A Bolt B", "cast A Bolt B")
    play.refuses("cast A Bolt B", "only two spells").do("round", A="2 2", B="11111 11111")
    assert (play["B"].health, play["A"].order.verb) == (10, "dodge")


def test_recast_replaces_what_was_declared():
    play = terrisi(A=caster(), C={}).do(
        "cast A Bolt B", "recast A Bolt C", "round", A="2", C="11111"
    )
    assert (play["B"].health, play["C"].health) == (20, 15)


def test_a_dalthwin_resists_more_easily_and_sometimes_with_no_roll():
    play = terrisi(A=caster(3), B={"dalthwin": True}).do("cast A Bolt B", "round", A="4", B="33111")
    assert play.do("cast A Bolt B", "round", A="2")["B"].health == 20


@pytest.mark.parametrize(
    ("sheet", "rule"),
    [({"dalthwin": True}, "Dalthwins cast no"), ({"bard": "juggler"}, "only as a")],
)
def test_who_cannot_cast(sheet, rule):
    terrisi(A=caster(sheet=sheet)).refuses("cast A Bolt B", rule)


def drained():
    play = terrisi(A=caster(sheet={"str": 2}), C={"side": "party"})
    return play.do("cast A Bolt B", "cast A Bolt B", "round", A="6", B="11111")


def test_the_last_strength_works_one_spell_and_the_unaided_caster_dies_next_round():
    play = drained()
    assert (play["A"].status, play.stats("A")["str"], play["B"].health) == ("dying", 0, 15)
    assert play.do("round")["A"].status == "dead"


def test_aid_leaves_the_caster_unconscious_at_strength_one_until_sleep():
    play = drained().do("aid C A", "round", "round", "heal A 5")
    assert (play["A"].status, play.stats("A")["str"]) == ("unconscious", 1)
    play.refuses("sleep", "end it first").do("end", "sleep")
    assert (play["A"].status, play.stats("A")["str"]) == ("fighting", 2)


def test_sleep_heals_one_wound():
    assert terrisi().do("hurt A 3", "end", "sleep")["A"].health == 18


def test_a_bard_pays_now_and_the_one_song_works_next_round():
    play = terrisi(A=caster(sheet={"bard": "Singer"})).do("cast A Bolt B")
    play.refuses("cast A Bolt B", "only one song").do("round", A="3")
    assert (play.stats("A")["str"], play["B"].health, play.fight.turn.phase) == (5, 20, "songs")
    assert play.do("next", B="22111")["B"].health == 15


def test_a_spell_rises_with_use():
    play = terrisi(A=caster(sheet={"points": {"spell Bolt": 9}}))
    assert play.do("cast A Bolt B", "round", A="1", B="66666")["A"].sheet.spells[0].level == 2


def smith(**sheet):
    return terrisi(A={"dalthwin": True, "skills": {"runecraft": 50}} | sheet).do("end")


def test_a_rune_needs_the_skill_then_five_and_more_than_its_own_will():
    play = smith().do("rune A Keen A Broadsword", A="10 66422", gm="6622")
    assert play["A"].sheet.weapons[0].summary() == "+8, Keen rune"


def test_the_third_failure_ruins_the_item():
    play = smith().do("rune A Keen A Broadsword", A="50")
    play.do("rune A Keen A Broadsword", A="10 66222", gm="1111")
    assert play["A"].sheet.weapons[0].failed_runes == 2
    assert play.do("rune A Keen A Broadsword", A="10 66422", gm="6642")["A"].sheet.weapons == ()


def test_illegal_runes_are_refused_with_their_rule():
    smith(dalthwin=False).refuses("rune A Keen A Broadsword", "Only a Dalthwin")
    smith().refuses("rune A Warding A Broadsword", "kind armor")
    smith().do("undo").refuses("rune A Keen A Broadsword", "day's runecraft")
    smith(weapons=[{"name": "Axe", "magic": True}]).refuses("rune A Keen A Axe", "enchanted")
    smith(weapons=[{"name": "Axe", "runes": ["Keen"] * 3}]).refuses("rune A Keen A Axe", "3 runes")


def test_the_unaided_do_not_outlast_a_rest():
    assert drained().do("end", "rest 1")["A"].status == "dead"


def test_a_dead_bards_song_is_lost():
    play = terrisi(A=caster(sheet={"bard": "singer"}), C={"side": "party"})
    assert play.do("cast A Bolt B", "round", A="3").do("hurt A 20", "round")["B"].health == 20
