from support.fights import terrisi

TIMID = {"morale": True, "wounds": 10}


def test_failed_fear_freezes_until_a_later_roll_is_passed():
    play = terrisi(B={"fear": 4}).do("attack A B", "round", A="66622")
    assert (play["A"].status, play["B"].health, play.fight.round) == ("frozen", 20, 2)
    assert play.do("round", A="44442 422", B="222")["B"].health == 16
    assert play.do("round", A="422", B="222")["B"].health == 12


def test_one_roll_at_the_highest_fear_and_a_pass_holds_against_no_higher():
    play = terrisi(B={"fear": 2}, C={"fear": 3}).do("round", A="33332").do("round")
    assert play.do("set C fear 5", "round", A="44444")["A"].status == "frozen"


def test_the_fearless_roll_neither_fear_nor_morale():
    play = terrisi(A=TIMID | {"fearless": True}, B={"fear": 6}).do("hurt A 9", "round")
    assert play["A"].status == "fighting"


def test_the_frozen_are_free_at_the_start_of_the_round_after_the_source_falls():
    play = terrisi(B={"fear": 4}, C={}).do("next", A="11111").do("pass *")
    assert play["A"].status == "frozen"
    assert play.do("hurt B 20")["A"].status == "frozen"
    assert play.do("round")["A"].status == "fighting"


def test_morale_is_rolled_at_half_then_with_a_die_fewer_each_time():
    play = terrisi(B=TIMID).do("hurt B 4").do("hurt B 1", B="44442").do("hit B 2")
    assert play.do("hurt B 1", B="4444")["B"].status == "fighting"
    assert play.do("hurt B 1", B="666")["B"].status == "fled"


def test_an_emptied_pool_rolls_nothing_and_kills_nobody():
    play = terrisi(B=TIMID).do("condition B dazed wp -9", "hurt B 5")
    assert (play["B"].status, play.stats("B")["wp"]) == ("fled", 0)


def test_morale_numbers_come_from_the_sheet_before_the_house_rules():
    house_rules = {"morale_target": 2, "morale_successes": 1}
    play = terrisi(house_rules, B=TIMID, C=TIMID | {"morale_target": 6, "morale_successes": 2})
    play.do("hurt B,C 5", B="21111", C="65555")
    assert (play["B"].status, play["C"].status) == ("fighting", "fled")


def test_by_default_only_those_who_are_not_players_roll_morale():
    play = terrisi().do("add Hero player wounds 10", "add Thug wounds 10", "hurt Hero 9")
    assert play.do("hurt Thug 5", Thug="11111")["Thug"].status == "fled"


def test_overruling_wounds_brings_death_but_no_morale():
    play = terrisi(B=TIMID).do("set B wounds 1")
    assert (play["B"].health, play["B"].sheet.wounds, play["B"].status) == (1, 10, "fighting")
    assert play.do("set B wounds 0")["B"].status == "dead"
