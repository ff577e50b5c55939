from functools import partial

from affray_rules.games import SHIPPED
from support.fights import attack, lined_up

old = partial(lined_up, "old-school")


def test_its_file_is_short():
    assert len(SHIPPED["old-school"].text.splitlines()) < 80


def test_each_side_rolls_every_round_and_the_players_win_a_tie():
    play = old(C={}, D={"player": True}).do("start", A="2", B="5")
    assert play.order == ["B", "C", "A", "D"]
    assert play.do("set B status fled", "round", A="3", C="3").order == ["A", "D", "B", "C"]


def test_a_hit_is_never_critical_and_deals_at_least_1():
    play = old(A={"hp": 20, "ac": 30}, B=attack("1d6-2"))
    assert play.do("attack B A", B="20 6").do("attack B A", B="20 1")["A"].health == 15


def test_at_0_anyone_is_dead_unless_the_setting_spares_players():
    assert old().do("hurt A 6")["A"].status == "dead"
    assert old({"players_at_zero": "dying"}).do("hurt A 6")["A"].status == "dying"


def test_a_save_is_against_the_sheet():
    play = old(B={"save": 12, "hp": 20})
    assert play.do("save B 7 half", B="12").do("save B 7", B="11")["B"].health == 10


def test_morale_at_the_first_death_and_at_half():
    foes = {name: {"morale": 9} for name in "DEFG"}
    play = old(C={}, **foes).do("hurt B 6", gm="44")
    assert [play[name].status for name in "CD"] == ["fled", "fighting"]
    assert play.do("hurt D 6").do("hurt E 6", gm="55")["F"].status == "fled"


def test_one_test_if_both_come_at_once_and_none_for_the_party_or_for_nobody():
    assert old(C={}, D={}, E={}).do("hurt B,C 6", gm="11").do("hurt D 6")["E"].standing
    assert "Morale" not in old(C={"player": True}).do("hurt A 6", "hurt B 6").log


def test_conditions_that_act_on_each_turn():
    play = old().do("hurt A 4", "condition A regenerating", "condition B burning")
    play.do("start", A="6", B="1").do("next", "next", "next", gm="4")
    assert [play[name].health for name in "AB"] == [5, 2]


def test_freeform_has_groups_rounds_counters_and_morale():
    settings = {"initiative_by": "group", "initiative_rolled": "every round"}
    play = lined_up("freeform", settings, B={"count": 2}).do('dice "B 1" 9', "start", A="3")
    assert play.order == ["B 1", "B 2", "A"]
    assert play.do('dice "B 1" 1', "round", A="3").order == ["A", "B 1", "B 2"]
    assert play.do("counter A arrows 5 never", "use A arrows 2").stats("A")["arrows"] == 3
    play.refuses("use A arrows 4", "has 3 of arrows left")
    assert play.do("test foes morale", gm="44").fight.winner == "party"


def test_one_sheet_does_not_replace_its_sides_roll():
    play = old(A={"initiative": 12}).do("start", A="2", B="5")
    assert (play.order, play["A"].initiative) == (["B", "A"], 2)
