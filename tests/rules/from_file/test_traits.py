"""Traits that change rolls, and traits that happen by themselves."""

from functools import partial

import pytest

from affray_rules.engine.turns import is_decided
from affray_rules.readers.players.page_state import page_state
from support.fights import attack, coming, lined_up

fifth = partial(lined_up, "5e")
TROLL = {"from": "Troll", "hp": 84, "initiative": 5}
SWORD = attack("1d8 slashing", "Sword", reach="melee")


def test_a_troll_mends_but_not_after_fire():
    play = fifth(B=TROLL).do("start", "hit B 30 slashing", "next")
    assert coming(play) == "B: Regeneration | heals 10.0"
    assert play.do("next", "pass B")["B"].health == 64
    assert "Regeneration fails" in coming(play.do("hit B 4 fire", "next"))
    assert play.do("pass B")["B"].health == 60 and play.do("next", "pass B")["B"].health == 70


def test_a_troll_at_0_rises_and_the_fight_is_not_over():
    play = fifth(B=TROLL).do("start", "hurt B 500")
    assert play.fight.verdict == "Victory: party, unless B can rise" and not is_decided(play.fight)
    assert (play.do("next", "next")["B"].health, play.fight.verdict) == (10, "")


def test_space_burns_a_fallen_troll_and_it_dies():
    torch = {"attacks": [*SWORD["attacks"], {"name": "Torch", "damage": "1 fire", "sure": True}]}
    play = fifth(A=torch, B=TROLL).do("start", "hurt B 84")
    assert coming(play).startswith("A attacks B: Torch")
    assert is_decided(play.do("next").fight) and play.do("next")["B"].status == "dead"


@pytest.mark.parametrize(
    ("blow", "dice", "left"),
    [("12", {"B": "14"}, 1), ("12", {"B": "13"}, 0), ("12 radiant", {}, 0), ("12 critical", {}, 0)],
)
def test_undead_fortitude(blow, dice, left):
    assert fifth(B={"from": "Zombie", "hp": 9}).do(f"hit B {blow}", **dice)["B"].health == left


def test_relentless_works_once_against_a_small_blow():
    play = fifth(B={"from": "Boar", "hp": 5}, C={"from": "Boar", "hp": 5})
    assert [play.do(f"hurt {blow}")[blow[0]].health for blow in ("B 7", "B 1", "C 8")] == [1, 0, 0]


def test_magic_resistance_helps_against_magic_alone():
    play = fifth(B={"traits": "Magic Resistance"}).do("save B dex 10 4", B="9")
    play.do("save B dex 10 4 magic", B="9,10").do("cast A Fireball B", A="11111111", B="9,10")
    assert play["B"].health == 22 and "advantage: Magic Resistance" in play.log


def test_pack_tactics_needs_an_ally_on_the_same_foe():
    kobold = {"from": "Kobold"}
    play = fifth(B=kobold, C=kobold).do("attack B A", B="2").do("attack C A", C="2,3")
    assert "advantage: Pack Tactics, with B" in play.log
    play.do("attack C A flat", C="2").do("condition B stunned", "attack C A", C="2")


def test_sneak_attack_adds_to_one_hit_in_a_turn():
    rogue = SWORD | {"multiattack": "Sword, Sword", "traits": "Sneak Attack", "initiative": 20}
    play = fifth(A=rogue, C=SWORD | {"player": True}).do("attack C B", C="2").do("start")
    assert play.do("next", A="15 1 33 15 1")["B"].health == 22
    assert "Sneak Attack, with C: 2d6 more" in play.log


def test_an_aura_reaches_those_next_to_it_and_a_word_overrules_that():
    play = fifth(A=SWORD, B={"from": "Ghast", "initiative": 20}).do("attack A B", A="2")
    assert coming(play.do("start", "pass B")) == "A: B's Stench | fails the save 45% · poisoned 45%"
    assert play.do("next", A="2")["A"].has("poisoned") and "apart A" in play.log
    assert not play.do("undo", "apart A", "next")["A"].has("poisoned")


@pytest.mark.parametrize(("words", "dice", "left"), [("", {"B": "7"}, 23), ("ranged", {}, 30)])
def test_a_hot_body_burns_those_who_hit_it_in_melee(words, dice, left):
    play = fifth(A=SWORD, B={"traits": "Heated Body"}).do(f"attack A B {words}", A="15 1", **dice)
    assert play["A"].health == left


def test_a_death_burst_catches_whoever_is_next_to_it():
    play = fifth(A=SWORD, B={"from": "Magmin", "hp": 1, "resist": []}, C={"player": True})
    play.do("attack A B magic", A="15 4 2", B="33")
    assert [play[name].health for name in "ABC"] == [24, 0, 30]


def test_absorption_and_evasion():
    play = fifth(B={"traits": "Fire Absorption, Evasion"}).do("hurt B 10", "hit B 4 fire")
    assert play.do("save B dex 10 9 cold half", B="10")["B"].health == 24
    assert play.do("save B dex 10 9 cold half", B="9")["B"].health == 20


def test_traits_that_feed_each_other_end_with_a_word():
    thorns = {"traits": [{"name": "Thorns", "when": "damaged", "damage": 1}]}
    play = fifth(A=attack(1) | thorns, B=thorns).do("attack A B", A="15")
    assert [play[name].health for name in "AB"] == [29, 28]
    assert "B's Thorns would be set off again and again, so it stops here" in play.log


def test_a_reminder_comes_at_its_moment():
    play = fifth(A=SWORD, B={"from": "Rust Monster"}).do("attack A B", A="2")
    assert "Rust" not in play.log and "metal rusts" in play.do("attack A B", A="15 1").log
    assert "Nimble Escape" in coming(fifth(B={"from": "Goblin", "initiative": 20}).do("start"))


def test_a_trait_adds_its_damage_to_a_blow_that_has_none():
    net = attack(None, "Net") | {"traits": [{"name": "Flame", "when": "hits", "damage": "10 fire"}]}
    del net["attacks"][0]["damage"]
    assert fifth(A=net).do("attack A B", A="15")["B"].health == 20


def test_a_traits_modifier_can_be_a_formula():
    ward = {"caster_level": 4, "traits": [{"name": "Ward", "modifiers": {"ac": "caster_level"}}]}
    assert fifth(B=ward).stats("B")["ac"] == 19


def test_a_price_follows_the_health_that_a_trait_asks_about():
    reap = {"name": "Reap", "when": "hits", "fate": "dead", "most_hp": 100}
    attacks = [{"name": "Scythe", "damage": 1}, {"name": "Breath", "sure": True, "damage": 20}]
    play = fifth(A={"traits": [reap], "attacks": attacks}, B={"hp": 150}).do("hurt B 1", "start")
    assert "Breath" in coming(play) and "Scythe" in coming(play.do("hurt B 50"))


def test_the_players_are_not_told_the_name_of_a_hidden_monsters_trait():
    play = fifth(B={"from": "Magmin", "hidden": True, "initiative": 1})
    play.do("start", "attack B A", B="2")
    told = page_state(play.do("hurt B 99", B="11", A="2").session.history)
    assert "Burst" not in str(told) and "Magmin" not in str(told) and "A fails" in str(told)


def test_a_reminder_comes_as_someone_drops():
    play = fifth(A={"traits": [{"name": "Curse", "when": "drops", "note": "the lamp goes out"}]})
    assert "lamp" not in play.do("hurt A 29").log and "lamp" in play.do("hurt A 1").log


def test_a_granted_trait_is_told_the_damage_that_sets_it_off():
    mend = {"name": "Mend", "when": "damaged", "heal": "damage / 2"}
    ward = {"name": "Ward", "aim": "self", "condition": "warded", "grants": [mend]}
    assert fifth(A={"spells": [ward]}).do("cast A Ward", "hurt A 10")["A"].health == 25


@pytest.mark.parametrize(("kind", "status"), [("fire", "dead"), ("cold", "unconscious")])
def test_a_burnt_troll_does_not_outlive_the_fight(kind, status):
    play = fifth(B={"from": "Troll", "initiative": 1}).do("start", f"hit B 99 {kind}", "end")
    assert play["B"].status == status
