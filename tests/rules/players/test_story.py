"""The story that the players are told, from known dice."""

from functools import partial

import pytest

from affray_rules.readers.players.story import (
    latest_paragraphs,
    latest_sentences,
    was_just_corrected,
)
from affray_saves.files import places
from support.fights import attack, freeform, lined_up, terrisi, tnt, write


def fifth(**sheets):
    sheets = {"A": {}, "B": {}} | sheets
    sheets["A"] = {"initiative": 30} | sheets["A"]
    return lined_up("5e", **sheets).do("start")


def last(play):
    return str(latest_paragraphs(play.session.history)[0])


def story(play):
    return " ".join(map(str, reversed(latest_paragraphs(play.session.history))))


AXE = partial(attack, "1d8+2 slashing", bonus=5)


@pytest.mark.parametrize(
    ("command", "dice", "told"),
    [
        ("attack A B", "12 7", "A rolls 17 and hits B with Axe for 9 slashing damage."),
        ("attack A B", "3", "A rolls 8 and misses B with Axe."),
        ("attack A B adv", "3,12 1", "A rolls 17 and hits B with Axe for 3 slashing damage."),
        (
            "attack A B",
            "20 88",
            "A rolls 25 and critically hits B with Axe for 18 slashing damage, and B dies.",
        ),
    ],
)
def test_an_attack_and_its_outcome_are_one_sentence_with_totals(command, dice, told):
    assert last(fifth(A=AXE(), B={"hp": 18}).do(command, A=dice)) == told


def test_called_totals_and_dice_that_are_added_are_told_as_one_total():
    play = fifth(A=AXE()).do("dice A total 19", "dice A total 6", "attack A B")
    assert last(play) == "A rolls 19 and hits B with Axe for 6 slashing damage."
    play.do("condition A blessed attack +1d4", "attack A B", A="8 3 1")
    assert last(play) == "A rolls 16 and hits B with Axe for 3 slashing damage."


def test_a_players_damage_is_told_as_they_rolled_it_and_not_as_a_foe_took_it():
    play = fifth(A=AXE(), B={"resist": ["slashing"]}).do("attack A B", A="12 8")
    assert play["B"].health == 25 and last(play).endswith("for 10 slashing damage.")


def test_a_rider_has_its_cause_and_a_foes_attack_no_name():
    venom = {"save": "con", "dc": 13, "damage": "1d6 poison", "condition": "poisoned"}
    play = fifth(B=attack("1d6 piercing", "SECRET", then=[venom]))
    assert last(play.do("attack B A", B="19 4 5", A="9")) == (
        "B hits A for 4 piercing damage, and A fails their CON save with 9, "
        "takes 5 poison damage and is poisoned."
    )


def test_a_condition_that_hurts_is_named_as_the_cause():
    rules = {"title": "Fen", "condition": {"poisoned": {"damage": "1d4"}}}
    write(places.games() / "fen.toml", rules)
    play = lined_up("fen", A={"initiative": 1}, B={"initiative": 9}).do("start")
    play.do("condition A poisoned", "next", "next", gm="3")
    assert last(play) == "Still poisoned, A takes 3 damage."


def test_a_spell_counts_a_crowd_and_leaves_out_whoever_is_hidden():
    wizard = {"spells": ["Fireball"], "spell_dc": 15}
    play = fifth(A=wizard, Rat={"hp": 1, "count": 5}, Lurker={"hidden": True, "hp": 99})
    rats = {f"Rat{n}": "1" for n in range(1, 6)}
    play.do("cast A Fireball Rat* B Lurker", A="11111113", B="20", Lurker="1", **rats)
    assert last(play) == (
        "A casts Fireball: Rat ×5 each fail the save, are hit for 10 fire damage "
        "and die; B passes the save and is hit for 5 fire damage."
    )


def test_a_reaction_is_told_in_the_attack_that_it_answers():
    play = fifth(A={"spells": ["Shield"]}, B=attack()).do("attack B A", B="16 1")
    assert last(play.do("react A Shield")) == "A uses Shield and is shielded, and B misses A."


def test_a_hidden_foes_harm_is_not_put_down_to_the_action_before():
    play = fifth(A=AXE(), B={"from": "Magmin", "hp": 1}, C={"initiative": 1})
    play.do("attack B A", B="2").do("attack A B", A="15 1 2", B="33")
    assert last(play).endswith(
        "and B dies. Exposed to B, A fails their DEX save with 2 and takes 6 fire damage."
    )


@pytest.mark.parametrize(
    ("orders", "ours", "theirs", "told"),
    [
        (("attack A B", "block B"), "654", "1111", "A rolls 4 successes and hits B."),
        (("attack A B", "attack B A"), "654", "111", "A rolls 4 successes and hits B."),
        (
            ("attack A B", "attack B A"),
            "422",
            "654",
            "A rolls 1 success and misses B, who hits back for 6 damage.",
        ),
        (("attack B A",), "654", "422", "B misses A, who defends with 4 successes."),
        (("attack B A",), "422", "654", "B beats A's 1 success and hits for 6 damage."),
    ],
)
def test_an_exchange_is_one_sentence(orders, ours, theirs, told):
    assert last(terrisi().do(*orders, "round", A=ours, B=theirs)) == told


def test_a_delvers_damage_has_their_adds_in_it():
    play = tnt(A={"weapons": [{"name": "Club", "dice": 1, "adds": 4}]}).do("attack A B")
    assert "A rolls 5 and hits B for 7 damage." in story(play.do("round", A="1 05 3", B="6"))


def test_nothing_is_told_of_a_line_up():
    play = lined_up("freeform").do("hurt A 1", "add Bo player")
    assert story(play) == "" and "Bo joins" not in story(play.do("mode app", "start"))


def test_an_amendment_is_owned_up_to_only_if_it_changes_the_story():
    play = freeform(C={"hidden": True}).do("hurt C 1", "hurt A 3", "hurt B 1")
    history = play.session.history
    play.do("amend -3 hurt C 2")
    assert not was_just_corrected(history)
    play.do("amend -2 hurt A 5")
    assert was_just_corrected(history)
    assert story(play).endswith("A takes 5 damage. B is wounded.")
    assert not was_just_corrected(play.do("next").session.history)


def test_a_pool_of_damage_is_not_taken_for_the_roll_to_hit():
    play = fifth(A=attack("3d6>=3", bonus=20)).do("attack A B", A="7 661")
    assert last(play) == "A rolls 27 and hits B with Axe for 2 damage."


def test_damage_is_told_whole_and_by_no_type_that_did_nothing():
    play = lined_up("old-school", A=attack("3 armorbane + 2 fire")).do("mode app", "start")
    assert "for 5 armorbane and fire damage" in last(play.do("attack A B", A="19"))
    play = fifth(A={"immune": ["poison"]}, B=attack("5 fire + 3 poison"))
    assert last(play.do("attack B A", B="19")) == "B hits A for 5 damage."


def test_darts_are_added_up():
    play = fifth(A={"spells": ["Magic Missile"]}).do("mode app", "cast A Magic B")
    lost = play["B"].sheet.hurt
    assert last(play) == f"A casts Magic Missile on B, who is hit for {lost} force damage."


def test_an_ability_is_told_though_its_first_target_is_hidden():
    play = fifth(A=attack("4 fire", "Roar", sure=True), Lurker={"hidden": True})
    assert last(play.do("attack A Lurker,B Roar")) == "A uses Roar, and B is hit for 4 fire damage."


def test_a_foes_past_is_not_opened_by_their_joining_the_party():
    play = fifth(B=attack("1", "SECRET")).do("attack B A", B="19").do("set B player true")
    assert last(play) == "B hits A for 1 damage."


def test_what_someone_hidden_does_to_the_party_is_told_with_no_cause():
    play = fifth(A=AXE(), Lurker={"hidden": True, "initiative": 40} | attack("4", "SECRET"))
    assert last(play.do("attack Lurker A", Lurker="19")) == "A takes 4 damage."
    assert last(play.do("condition A prone")) == "A is prone."
    assert last(play.do("hurt B 1", "condition B SECRET")) == "A is prone."
    told = last(play.do("attack A B flat", A="15 1"))
    assert told == "A rolls 20 and hits B with Axe for 3 slashing damage."
    assert last(play.do("reveal Lurker")) == "Lurker comes into sight."


def test_a_rounds_last_blow_is_still_the_latest_news_once_the_next_round_has_begun():
    sheets = {"A": {"initiative": 30}, "B": {"initiative": 1} | attack("4")}
    play = lined_up("5e", **sheets).do("mode app", "add goblin arrives 2", "start", "next")
    play.do("dice B 19", "next")
    assert latest_sentences(play.session.history) == [
        "B hits A for 4 damage.",
        "Goblin joins the fight.",
    ]
