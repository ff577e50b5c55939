import pytest

from support.fights import mail, terrisi, weapon

DUEL = ("attack A B", "attack B A", "round")


def test_the_texts_broadsword_does_five_wounds():
    play = terrisi(A={"ws": 4}).do(*DUEL, A="6665", B="665")
    assert (play["A"].health, play["B"].health, play.fight.round) == (20, 15, 2)
    assert "6² 6² 6² 5 = 7" in play.log
    assert "margin 2 +7 Broadsword -4 toughness = 5" in play.log


def test_ones_subtract_and_a_total_can_be_negative():
    assert terrisi().do(*DUEL, A="221", B="111")["B"].health == 15


def test_each_rolls_at_the_others_target_number():
    play = terrisi(A={"target": 3}, B={"target": 5}).do(*DUEL, A="444", B="322")
    assert (play["A"].health, play["B"].health) == (16, 20)


def test_a_tie_does_nothing():
    play = terrisi(B=mail()).do(*DUEL, A="442", B="622")
    assert (play["A"].health, play["B"].health, play["B"].sheet.armor[0].hp_left) == (20, 20, 5)


def test_someone_busy_elsewhere_defends_anew_and_wounds_nobody():
    play = terrisi(C={})
    play.do("thrust A B", "attack B A", "attack C A", "round", A="2222 666", B="222", C="222")
    assert play["C"].health == 20
    assert "A fends it off" in play.log


def test_a_round_runs_spells_then_shots_then_melee_then_moves():
    caster = {"spells": [{"name": "Glow", "note": "It glows."}]}
    play = terrisi(C=weapon(type="ranged"), D=caster)
    play.do("withdraw A", "attack B A", "shoot C A", "cast D Glow A")
    play.session.mode, turns = "app", []
    while play.fight.round == 1:
        turns.append((play.fight.turn.phase, play.active))
        play.do("next")
    assert turns == [("spells", "D"), ("shots", "C"), ("melee", "B"), ("moves", "A")]


def test_the_gm_rearranges_who_strikes_first():
    assert terrisi(C={}).do("attack A B", "attack C A", "move C first").active == "C"


def test_someone_killed_before_their_moment_does_nothing():
    play = terrisi(B={"wounds": 1}, C={"side": "party"})
    assert play.do("attack A B", "attack B C", "round", A="666", B="222")["C"].health == 20


def test_the_surprised_count_nothing_and_lose_their_action_for_one_round():
    play = terrisi().do("attack A B", "attack B A", "surprise B", "round", A="422")
    assert play["B"].health == 16
    assert play.do("round", A="222", B="422")["A"].health == 16


def test_only_an_explicit_order_attacks_the_unconscious():
    play = terrisi(C={}).do("attack A B", "set B status unconscious", "round", A="2222", C="222")
    assert "A thrusts at C" in play.log
    assert play.do("attack A B", "round", A="422")["B"].health == 16
    assert play.do("round", A="2222", C="222")["B"].health == 16


def test_later_attacks_gain_a_die_each_and_meet_no_roll():
    play = terrisi(A={"attacks": 3}).do(*DUEL, A="222 4222 42222", B="222")
    assert play["B"].health == 12


def test_later_attacks_can_be_defended_by_house_rule():
    play = terrisi({"extra_attacks": "defended"}, A={"attacks": 2})
    play.do(*DUEL, A="222 4222", B="222 666")
    assert (play["A"].health, play["B"].health) == (20, 20)


def test_several_attacks_are_paired_off():
    play = terrisi(A={"attacks": 2}, B={"attacks": 2}).do(*DUEL, A="422 2222", B="222 4222")
    assert (play["A"].health, play["B"].health) == (16, 16)


def test_attacks_stop_when_the_target_drops():
    play = terrisi(A={"attacks": 3}, B={"wounds": 2}).do(*DUEL, A="666", B="222")
    assert (play["B"].status, play.fight.winner, play.fight.rounds_fought) == ("dead", "party", 1)


@pytest.mark.parametrize(
    ("move", "shield", "dice", "carried"),
    [("block", False, 4, 1), ("block", True, 5, 2), ("dodge", False, 5, 1)],
)
def test_a_won_guard_wounds_nobody_and_carries_for_one_round(move, shield, dice, carried):
    play = terrisi(A={"shield": shield}).do(
        f"{move} A", "attack B A", "round", A="6" * dice, B="222"
    )
    assert play["B"].health == 20
    play.do("attack A B", "round", A="2" * (3 + carried), B="222")
    play.do("round", A="222", B="222")


def test_a_carried_bonus_adds_to_the_move_and_a_lost_guard_is_hurt():
    play = terrisi().do("dodge A", "attack B A", "round", A="66666", B="222")
    assert play.do("round", A="222222", B="422")["A"].health == 16
    assert play["A"].carried == ("", 0)


def test_a_thrust_cuts_a_block_and_what_it_carries():
    play = terrisi(B={"shield": True}).do("thrust A B", "block B", "round", A="2222", B="6666")
    assert play["B"].carried == ("won block", 1)


def test_a_thrusts_die_can_be_only_against_a_block():
    play = terrisi({"thrust_bonus": "against-block"}).do("thrust A B", "round", A="422", B="222")
    assert play.do("block B", "round", A="4222", B="222")["B"].health == 12


def test_watching_is_an_attack_with_a_die_more():
    assert terrisi().do("watch A B", "attack B A", "round", A="4222", B="222")["B"].health == 16


def test_two_watchers_roll_nothing_and_it_is_called_a_stalemate():
    play = terrisi().do("watch A B", "watch B A", "round")
    assert play.fight.verdict.startswith("Stalemate")
    assert play.do("attack A B").fight.verdict == ""


def test_moving_out_takes_effect_at_the_rounds_end_until_someone_closes():
    play = terrisi().do("attack B A", "withdraw A", "round", A="222", B="422")
    assert play["A"].health == 16
    play.refuses("attack A B", "out of reach").refuses("attack B A", "out of reach")
    assert "B will dodge: A is out of reach" in play.do("round").log
    assert play.do("close B A", "round").do("round", A="222", B="422")["A"].health == 12


def test_an_order_after_acting_waits_for_the_next_round():
    play = terrisi(C={}).do("attack A B", "attack C A", "next", A="222", B="222")
    assert "A will dodge: from next round" in play.do("dodge A").log
    play.do("round", A="222", C="222").do("round", A="22222", C="222")


def test_suggested_orders_answer_an_attacker_or_spread_out():
    play = terrisi(C={}, D={"side": "party"}).do("undo")
    play.do("attack C A", "next", "next")
    targets = {one.name: play.fight.names(one.order.target) for one in play.fight}
    assert targets == {"A": "C", "B": "D", "C": "A", "D": "B"}


def test_a_late_arrival_acts_from_the_next_round():
    play = terrisi().do("add Troll ws 4 wounds 15", "round")
    assert play.do("round", Troll="42222", A="222")["A"].health == 17
