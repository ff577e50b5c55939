"""The dice of an amended fight: every roll keeps its faces, and no face is used twice."""

from support.amending import AXE, TWICE, by_the_app, fifth, reopened, report
from support.fights import freeform, lined_up, terrisi


def test_a_mistyped_die_is_replaced_and_the_next_roll_keeps_its_faces():
    play = fifth(B=AXE).do("attack B A", B="10 6").do("hurt A 1")
    assert play.do("amend -2", B="20 6,5")["A"].health == 30 - (6 + 5 + 3) - 1
    assert play.do("undo").do("amend -2", B="12")["A"].health == 20
    assert play.do("amend -2", B="3")["A"].health == 29


def test_an_attack_that_now_hits_does_not_take_the_damage_of_the_next():
    play = fifth(B=TWICE).do("attack B A", B="9 15 12")
    lines = report(play, "insert -1 condition A exposed ac -1", B="1")
    assert play["A"].health == 30 - 4 - 15 and lines[-1] == "New rolls: B damage [1]"


def test_another_weapon_keeps_the_roll_to_hit_but_not_dice_of_another_size():
    knife = {"name": "Knife", "bonus": 4, "damage": "1d4"}
    play = fifth(B={"attacks": [*AXE["attacks"], knife]}).do("attack B A Axe", B="11 6")
    assert play.do("amend -1 attack B A Knife", B="2")["A"].health == 28


def test_advantage_adds_a_die_to_the_one_that_was_rolled():
    play = fifth(B=AXE).do("attack B A", B="4")
    lines = report(play, "insert -1 condition A restrained", B="17 6")
    assert play["A"].health == 21
    assert lines[-1] == "Rolls with more or fewer dice: B Axe [4 17], which was [4]"


def test_a_smaller_pool_keeps_the_first_faces_typed():
    play = terrisi().do("attack A B", "next", A="616", B="333")
    assert play["B"].health == 14
    play.do("insert -1 condition A tired ws -2")
    assert "A attack 1d6 at 4+: 6² = 2" in play.log and play["B"].health == 15
    assert "(without the 1 6 also thrown)" in play.log
    assert "A attack 3d6 at 4+: 6² 1⁻ 6² = 3" in reopened(play).do("omit -2").log


def test_faces_that_were_typed_in_order_lose_some_at_random_and_not_their_worst():
    kept = set()
    for faces in ("654321", "664321", "655321", "654421", "654331", "654322"):
        play = terrisi(A={"ws": 6}).do("attack A B", "next", A=faces, B="333")
        play.do("insert -1 condition A tired for 2 rounds ws -5")
        kept |= {e.faces for e in play.session.history.events_in_effect() if e.kind == "rolled"}
    assert len(kept - {"3 3 3"}) > 1


def test_a_called_total_cannot_be_counted_again():
    play = terrisi().do("attack A B", "next", A="=3", B="333")
    assert play.do("insert -1 condition B soft toughness -1")["B"].health == 13
    play.refuses("insert -1 condition A tired ws -1", "Dice are needed for A's attack roll, 2d6")


def test_the_apps_next_dice_do_not_repeat_a_roll_that_was_kept():
    play = by_the_app(freeform(B={"hp": 9999}))
    play.do("hurt B 30d100", "hurt B 30d100", "omit -2", "hurt B 30d100")
    kept, following = (step.events for step in play.session.history.steps[-2:])
    faces = [event.faces for event in (*kept, *following) if event.kind == "rolled"]
    assert len(set(faces)) == 2


def test_a_sides_initiative_stands_though_another_now_rolls_it():
    play = lined_up("old-school", C={}, D={}).do("start", A="6", B="2")
    play.do("next", "next", "next", "next", A="1", B="5")
    play.do("insert 2 flee B")
    assert (play.fight.round, play.active, play["C"].initiative) == (2, "C", 5)
