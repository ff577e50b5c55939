import pytest

from affray_rules.text import plain
from support.fights import Play, new, tnt

CHOSEN = {"st": 14, "dex": 15, "weapons": [{"name": "Broadsword", "chosen": True}]}
FIEND = '"Take That You Fiend"'
SPELLS = ["Take That You Fiend", "Vorpal Blade", "Oh-Go-Away", "Poor Baby", "Blasting Power"]


def mage(**sheet):
    return {"class": "mage", "iq": 14, "mag": 20, "spells": SPELLS} | sheet


def test_initiative_dice_by_class_lowest_first_each_round():
    play = tnt(C={"class": "rogue"}, D={"class": "mage"}).do("round", A="6", B="5", C="4", D="8")
    assert play.order == list("CBAD")
    assert all(
        f"{who} initiative 1d{die}" in play.log for who, die in zip("ABCD", "6648", strict=True)
    )
    assert play.do("round", A="1", B="1", C="1", D="1").order == list("ABCD")


@pytest.mark.parametrize(("per_point", "number"), [(10, 33), (100, 4), (0, 1)])
def test_weight_slows(per_point, number):
    play = tnt({"weight_per_point": per_point}, A={"weapons": ["Broadsword"], "armor": ["Leather"]})
    assert play.do("round", A="1", B="1")["A"].initiative == number


def test_a_typed_number_is_final_and_only_the_blanks_are_rolled():
    play = tnt(A={"pack": 500}).do("init A 2", "round", B="3")
    assert (play["A"].initiative, play["B"].initiative) == (2, 3)
    assert play.do("round", A="1", B="3")["A"].initiative == 51


def test_the_texts_mage_acts_on_11():
    play = tnt(A=mage(pack=300)).do(f"cast A {FIEND} B", "round", A="5", B="1")
    assert (play["A"].initiative, play.stats("A")["mag"], play.stats("A")["xp"]) == (11, 14, 6)
    assert play["B"].health == 52


def test_casting_along_with_an_attack_adds_both():
    play = tnt(A=mage(pack=30)).do("attack A B", f"also A {FIEND} B", "round", A="5 01 4", B="1")
    assert (play["A"].initiative, play["B"].health) == (14, 48)


def test_killed_on_their_own_number_they_still_act():
    play = tnt(A={"con": 1}, B={"mr": 3}).do("attack A B", "attack B A")
    play.do("round", A="3 01 6", B="3 01 6")
    assert (play["A"].status, play["B"].status, play.fight.winner) == ("dead", "dead", "")


def test_killed_on_a_lower_number_they_neither_act_nor_pay():
    play = tnt(A=mage(con=1), B={"mr": 3}).do(f"cast A {FIEND} B", "attack B A")
    play.do("round", A="1", B="1 01 6")
    assert (play["B"].health, play.stats("A")["mag"]) == (2, 20)


def test_the_action_can_change_at_their_moment_and_the_number_stays():
    play = tnt(C={"mr": 30}).do("attack A B", "next", A="2", B="1", C="1")
    play.do("attack A C", "next", A="01 4")
    assert (play["A"].initiative, play["C"].health) == (2, 16)


def test_a_dropped_target_is_replaced():
    play = tnt(C={"mr": 30}).do("attack A B", "next", A="2", B="1", C="1")
    assert play.do("hurt B 66", "next", A="01 4")["C"].health == 16


def test_the_chosen_weapon_and_half_the_adds():
    play = tnt(A=CHOSEN).do("attack A B", "round", A="1 40 3333", B="1")
    assert play["B"].health == 48
    assert play.do("round", A="1 41", B="1")["B"].health == 48


def test_bare_hands_and_negative_adds_round_toward_zero():
    assert tnt(A={"st": 6}).do("attack A B", "round", A="1 27 4", B="1")["B"].health == 63


def test_the_chance_stays_between_0_and_98_and_00_is_100():
    play = tnt(A={"lk": 200}).do("attack A B", "round", A="1 00", B="1")
    assert (play.stats("A")["to_hit"], play["B"].health) == (98, 66)
    assert play.do("condition A blind to_hit -300").stats("A")["to_hit"] == 0


def test_a_shot_works_like_an_attack():
    play = tnt(A={"weapons": ["Dirk", "Light bow"]}).do("shoot A B", "round", A="1 30 222", B="1")
    assert play["B"].health == 60


def test_after_a_kill_the_other_attacks_go_on_unless_the_gm_names_another_or_passes():
    def first_blow():
        play = tnt(A={"level": 7}, B={"mr": 3}, C={"mr": 30}, D={"mr": 30}).do("attack A B")
        return play.do("next", A="1", B="2", C="2", D="2").do("next", A="01 6")

    assert first_blow().do("round", A="01 2 01 3")["C"].health == 15
    assert first_blow().do("attack A D", "round", A="01 2 01 3")["D"].health == 15
    assert first_blow().do("pass A", "next")["C"].health == 20


@pytest.mark.parametrize("kill", ["hurt B 66", "hit B 66", "set B health 0", "set B status dead"])
def test_a_kill_by_the_gms_word_is_credited_or_said_to_be_nobodys(kill):
    play = tnt(C={"mr": 3}).do("attack A B", "next", A="1", B="2", C="2")
    assert play.do(kill).stats("A")["xp"] == 33
    assert "Nobody earned its 1 xp" in play.do("hurt C 9").log
    assert play.do("set B health 66", "set B status fighting", kill).stats("A")["xp"] == 33
    assert "Nobody earned" in Play(new("tnt", {"A": {}, "B": {"mr": 100}})).do("start", kill).log


@pytest.mark.parametrize(("verb", "mag"), [("read", 30), ("cast", 12)])
@pytest.mark.parametrize("how", ["name", "from"])
def test_a_spell_written_at_a_higher_level_works_at_that_level(verb, mag, how):
    spells = [{how: "Take That You Fiend", "level": 3}]
    mage = {"class": "mage", "iq": 15, "mag": 30, "spells": spells}
    play = tnt(A=mage | {"scrolls": [{"name": "Scroll", "spells": spells}]})
    play.do(f"{verb} A take B", "round", A="1", B="2")
    assert (play["B"].sheet.hurt, play.stats("A")["mag"]) == (45, mag)


@pytest.mark.parametrize("on", ["A", "C"])
def test_vorpal_blade_lasts_until_its_wielder_can_strike(on):
    rogue = {"class": "rogue", "spells": ["Vorpal Blade"], "weapons": ["Dirk"]}
    play = tnt(A=rogue, C=rogue).do(f"cast A vorpal {on}", "round", A="1", B="2", C="4")
    assert play.fight.round == 2 and play.json(on)["conditions"] == ["vorpal blade"]
    play.do("init * 1", f"attack {on} B", "round", **{on: "01 3333"})
    assert (play["B"].sheet.hurt, play.json(on)["conditions"]) == (13, [])


def test_the_odds_cover_all_of_a_warriors_attacks():
    play = tnt(A={"level": 4, "weapons": [{"name": "Pin", "dice": 0, "adds": 4}]}, B={"mr": 9})
    # Two attacks at 39%, of 4 damage each, against 6 hits.
    assert "2 attacks: 3.1 damage · kill 15%" in plain(play.session.parse("attack A B").odds())


@pytest.mark.parametrize(
    ("calling", "setting", "left"),
    [("warrior", "double", 12), ("warrior", "plain", 6), ("rogue", "double", 6)],
)
def test_armor_absorbs_and_never_wears(calling, setting, left):
    play = tnt({"warrior_armor": setting}, A={"class": calling, "armor": ["Leather"]})
    assert play.do("hit A 5", "hit A 20")["A"].health == left


@pytest.mark.parametrize(("setting", "xp"), [("reduced", 33), ("book", 100)])
def test_the_killer_earns_the_rating(setting, xp):
    play = tnt({"monster_xp": setting}).do("hurt B 65", "attack A B", "round", A="1 01 1", B="2")
    assert (play["B"].status, play.stats("A")["xp"]) == ("dead", xp)


@pytest.mark.parametrize(
    ("sheet", "level", "cost", "damage"),
    [({"level": 3}, "", 4, 14), ({"level": 2, "staff": True}, "", 3, 14), ({"level": 9}, "", 1, 14)]
    + [({"level": 3}, "2", 11, 28), ({"class": "rogue", "level": 5, "staff": True}, "", 6, 14)],
)
def test_what_a_spell_costs(sheet, level, cost, damage):
    play = tnt(A=mage(**sheet), B={"mr": 100, "armor": ["Plate"]})
    play.do(f"cast A {FIEND} B {level}", "round", A="1", B="1")
    assert (20 - play.stats("A")["mag"], 66 - play["B"].health) == (cost, damage)


@pytest.mark.parametrize(("setting", "st", "con"), [("split", 7, 18), ("each", 5, 15)])
def test_overdrawing_comes_off_the_body_and_rest_does_not_bring_it_back(setting, st, con):
    play = tnt({"overdraw": setting}, A=mage(mag=1)).do(f"cast A {FIEND} B", "round", A="1", B="1")
    stats = play.do("end", "rest 50").stats("A")
    assert (stats["st"], stats["con"], stats["mag"], stats["xp"]) == (st, con, 1, 6)
    assert play.do("set A st 10").stats("A")["st"] == 10


def test_an_overdraft_kills_after_the_spell_works():
    play = tnt(A=mage(mag=0, st=3)).do(f"cast A {FIEND} B", "round", A="1", B="1")
    assert (play["A"].status, play["B"].health) == ("dead", 52)


@pytest.mark.parametrize(("calling", "back"), [("mage", 6), ("rogue", 3)])
def test_magic_returns_only_out_of_combat(calling, back):
    play = tnt(A=mage(**{"class": calling})).do("set A mag 0").refuses("rest 3", "end it first")
    assert play.do("end", "rest 3").stats("A")["mag"] == back


def test_vorpal_blade_doubles_a_blades_dice_for_a_round():
    play = tnt(A=mage(), C=CHOSEN).do("cast A Vorpal C", "attack C B")
    assert play.do("round", A="1", B="1", C="1 01 1111111")["B"].health == 53
    play.do("round", A="1", B="1", C="1 01 1111")


@pytest.mark.parametrize(("mr", "status"), [(33, "fled"), (34, "fighting")])
def test_oh_go_away_must_beat_the_book_rating(mr, status):
    assert (
        tnt(A=mage(), B={"mr": mr}).do("cast A Oh B", "round", A="1", B="1")["B"].status == status
    )


def test_poor_baby_heals_as_much_as_is_paid_for():
    play = tnt(A=mage()).do("hurt A 9", "cast A Poor A 4", "round", A="1", B="1")
    assert (play["A"].health, play.stats("A")["mag"], play["A"].initiative) == (15, 12, 9)


def test_blasting_power_is_level_dice_plus_adds():
    play = tnt(A=mage(level=3, lk=14)).do("cast A Blast B", "round", A="1 456", B="1")
    assert (play["B"].health, play.stats("A")["mag"]) == (49, 12)


def test_a_scroll_comes_first_costs_nothing_and_each_spell_works_once():
    play = tnt(A=mage(scrolls=["Scroll of smiting"]), B={"mr": 3}, C={"mr": 100})
    play.do(f"read A {FIEND} C", "attack B A", "next", A="8", B="1", C="1")
    assert play.active == "A"
    play.do("round", B="99").refuses(f"read A {FIEND} C", "no spell")
    assert (play["C"].health, play.stats("A")["mag"], play.stats("A")["xp"]) == (52, 20, 0)


def test_illegal_magic_is_refused_with_its_rule():
    tnt(A={"spells": SPELLS}).refuses("cast A Oh B", "warriors cannot cast")
    tnt(A={"class": "rogue", "scrolls": ["Scroll of dismissal"]}).refuses(
        "read A Oh B", "Only mages"
    )
    tnt(A=mage()).refuses("cast A Oh B 3", "listed level").refuses("cast A Oh A B", "one target")


def test_delaying_moves_one_turn_for_one_round():
    play = tnt(C={"mr": 3}).do("attack A B", "attack B,C A").refuses("delay A", "initiative order")
    play.do("next", A="1", B="2", C="3").do("delay A B")
    assert (play.active, play.order) == ("B", list("BAC"))
    assert play.do("round", A="99", B="99", C="99").order == list("ABC")


def test_a_spell_whose_target_has_dropped_finds_another_foe_but_stays_that_spell():
    play = tnt(A=mage(), C={"mr": 3}, D={"side": "party"}).do(f"cast A {FIEND} C")
    assert play.do("next", A="1", B="1", C="1", D="1").do("hurt C 2", "round")["B"].health == 52
    play.do("pass *", "cast A Poor D 3", "next", A="1", B="1", D="1").do("hurt D 20", "round")
    assert (play["B"].health, play.stats("A")["mag"]) == (52, 14)


def test_a_last_blow_keeps_both_its_spell_and_its_attack():
    play = tnt(A=mage(con=1), B={"mr": 30}).do("move B first", "init A,B 3", "attack B A")
    play.do("attack A B", f"also A {FIEND} B", "round", A="01 2", B="01 111")
    assert (play["A"].status, play["B"].health) == ("dead", 4)


def test_those_who_fled_can_be_healed_after_the_fight():
    play = tnt(A=mage(), C={"side": "party"}).do("hurt C 5", "flee C", "end", "cast A Poor C 4")
    assert play["C"].health == 19


def test_a_bowie_knife_is_no_bow_and_a_monster_has_no_con():
    play = tnt(A={"weapons": [{"name": "Bowie knife", "dice": 3}]}).refuses(
        "shoot A B", "no ranged"
    )
    play.refuses("set B con 5", "hits instead").do("set A xp 1,200", "levelup A st", "levelup A st")
    assert play.stats("A")["st"] == 15
