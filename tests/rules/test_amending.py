"""Putting a past step right: choices and dice stand, and the rules are applied again."""

import pytest

from affray_rules.commands.overrule import rewrite
from affray_rules.commands.roster import join
from affray_rules.dice.sources import DiceWanted
from affray_rules.text import plain
from affray_saves.play.open_fight import finish
from affray_saves.play.session import Session
from support.fights import Play, attack, freeform, lined_up, terrisi, tnt

AXE = attack("1d12+3", bonus=5)
TWICE = AXE | {"multiattack": ["Axe", "Axe"]}
DRAGON = {"counters": [{"name": "Legendary resistance", "uses": 3, "resists": True}], "hp": 90}


def fifth(**sheets):
    """A goes first, then B, then C."""
    numbers = {"A": {"initiative": 20}, "B": {"initiative": 15}, "C": {"initiative": 5}}
    sheets = {name: numbers.get(name, {}) | sheets.get(name, {}) for name in numbers | sheets}
    return lined_up("5e", **sheets).do("start")


def report(play, command, **dice):
    for name, throws in dice.items():
        for faces in throws.split():
            play.session.run(f"dice {name} {faces}")
    lines = [plain(words) for words in play.session.run(command)]
    assert not play.session.held
    return lines


def health(play):
    return [one.health for one in play.fight]


def by_the_app(play):
    return Play(play.session, "app")


def reopened(play):
    play.session.close()
    return Play(Session.open(play.session.file.path), play.session.mode)


# Commands.


def test_the_report_says_who_differs_and_what_dropped_out():
    play = fifth(B=AXE | {"hp": 9}).do("hurt C 9", "attack B A", B="10 6").do("hurt B,C 2")
    assert report(play, "amend -3 hurt B 9") == [
        "Step 2 is now: hurt B 9",
        "A: health 21 → 30",
        "B: fighting → dead, health 7 → 0",
        "C: health 19 → 28",
        "Dropped: step 3, attack B A; B Axe [10], B damage [6] (B was dead)",
        "Dropped: part of step 4, hurt B,C 2 (B was dead)",
    ]
    assert play.session.history.steps[-1].command == "hurt C 2"


def test_a_flight_drops_out_with_its_roll_and_one_newly_called_for_is_asked():
    nervous = {"wounds": 10, "wp": 5, "morale": True}
    play = terrisi(B=nervous, C=nervous).do("hurt B 5", B="22222").do("hurt A 1")
    assert play["B"].status == "fled"
    play.refuses("amend -2 hurt C 5", "Dice are needed for C's morale roll")
    assert report(play, "amend -2 hurt C 5", C="66666")[1:] == [
        "B: fled → fighting, health 5 → 10",
        "C: health 10 → 5",
        "Rolls dropped: B morale [2 2 2 2 2]",
        "New rolls: C morale [6 6 6 6 6]",
    ]


def test_an_amendment_that_waits_for_dice_belongs_to_the_session():
    play = fifth(B=AXE).do("attack B A", B="9")
    with pytest.raises(DiceWanted):
        play.session.run("insert -1 condition A exposed ac -1")
    assert play.session.waiting.is_in_the_past and play["A"].health == 30
    finish(play.session.answer("6"))
    assert (play["A"].health, play.session.waiting) == (21, None)


def test_later_steps_mean_the_same_people_whatever_they_come_to_be_called():
    play = by_the_app(freeform()).do(
        "add Orc 2 hp 9", "rename Orc2 Grub", "hurt Grub 3", "hurt Orc1 1"
    )
    play.do("condition A marked until end Grub", "insert 2 add Orc hp 5", "omit 4")
    assert [(one.name, one.health) for one in play.fight][3:] == [
        ("Orc", 5),
        ("Orc 2", 8),
        ("Orc 3", 6),
    ]
    assert play.fight.names(play["A"].conditions[0].of) == "Orc 3"
    assert play["Orc 3"].tag == "e"


def test_a_group_is_those_whom_it_meant_then():
    play = freeform(B={"hp": 5}).do("hurt B 5", "hurt foes 2", "amend -2 hurt B 1")
    assert health(play) == [10, 4, 8]


def test_a_group_takes_in_those_whom_the_amendment_adds_so_they_stay_hidden():
    play = by_the_app(freeform()).do("add Orc 2 hp 9", "hide Orc*", "amend 2 add Orc 3 hp 9")
    assert [one.name for one in play.fight if one.sheet.hidden] == ["Orc 1", "Orc 2", "Orc 3"]


def test_a_copy_is_of_the_same_one_though_their_number_changes():
    play = by_the_app(freeform()).do("add Orc 2 hp 9", "set Orc2 ac 30", "add Orc2")
    assert play.do("insert 2 add Orc hp 9")["Orc 4"].sheet.ac == 30


def test_whoever_never_joined_takes_their_steps_with_them():
    play = by_the_app(freeform()).do("add Orc hp 9", "hurt Orc 3", "add Imp hp 4", "hurt Imp 1")
    assert report(play, "omit 2")[1:3] == [
        "Orc: is no longer in the fight",
        "Dropped: step 3, hurt Orc 3 (Orc had not joined)",
    ]
    assert play.do("add Rat hp 2")["Rat"].tag == "f" and play["Imp"].health == 3


def test_a_free_roll_stands():
    play = freeform().do("hurt B 1", "roll 20d100")
    rolled = play.log.splitlines()[-1]
    assert play.do("amend -2 hurt C 1").log.splitlines()[-1] == rolled


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("amend 0 hurt A 1", "line-up"),
        ("omit 9", "no step 9: the last is step 3"),
        ("omit -9", "no step -9"),
        ("omit last", "STEP is a step's number"),
        ("omit 1", "starts the fight"),
        ("amend 1 hurt A 1", "starts the fight"),
        ("insert 2 undo", "not a step"),
        ("insert 2", "COMMAND is missing"),
        ("amend 2 hurt Nobody 2", "Nobody"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(command, reason):
    play = freeform().do("hurt B 2", "hurt A 1")
    saved = play.session.file.path.read_bytes()
    play.refuses(command, reason)
    assert play.session.file.path.read_bytes() == saved


def test_faces_held_for_someone_who_rolled_nothing_are_refused():
    play = fifth(B=AXE).do("attack B A", B="2")
    play.session.run("dice C 20")
    play.refuses("amend -1", "held for C, who rolled nothing in step 2")


def test_faces_that_an_amendment_has_no_use_for_are_said_to_be_still_held():
    play = fifth(B=AXE).do("attack B A", B="2")
    play.session.run("dice B 20")
    assert "held for B were not used" in plain(play.session.run("amend -1 attack B C")[-1])


# Dice.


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


# Turns.


def test_someone_still_standing_misses_the_turns_gone_by_and_then_acts():
    play = fifth(B=AXE | {"hp": 7}).do("hurt B 7", *["next"] * 4)
    assert (play.fight.round, play.active) == (3, "A")
    assert report(play, "amend 2 hurt C 7")[-1] == "Not played: B missed 2 turns"
    assert (play.fight.round, play.active, play["A"].health) == (3, "A", 30)
    assert "Not played" not in " ".join(report(play, "amend 2 hurt C 6"))
    assert play.do("next").do("next", B="10 6")["A"].health == 21


def test_the_turn_moves_on_only_if_its_owner_has_fallen():
    play = fifth(B={"hp": 7}).do("hurt C 7", "next")
    assert "It is now round 1, and C's turn" in report(play, "amend 2 hurt B 7")


def test_an_attack_on_someone_now_fallen_is_not_turned_on_another():
    play = fifth(A=AXE, B={"hp": 20}).do("hurt C 20", "next", A="10 6")
    assert play["B"].health == 11
    dropped = "Dropped: step 3, A attacks B with Axe; A Axe [10], A damage [6] (B was dead)"
    assert dropped in report(play, "amend 2 hurt B 20")
    assert (play["C"].health, play.active) == (30, "C")
    play = reopened(play).do("insert 2 hurt A 1", "amend -1 attack A C")
    assert (play["C"].health, play.active) == (21, "C") and "misses a turn" not in play.log


def test_only_the_blow_at_someone_now_fallen_drops_out_of_a_multiattack():
    play = fifth(A=TWICE, B={"hp": 5}).do("next", A="10 6 11 4")
    dropped = "Dropped: part of step 2, A attacks B with Axe (B was dead)"
    assert dropped in report(play, "insert 2 hurt B 5")
    assert play["C"].health == 23 and "A Axe 1d20+5: 11" in play.log
    assert play.do("insert 2 hurt C 1")["C"].health == 22


@pytest.mark.parametrize(
    ("correction", "left"), [("amend -1 attack A D", [30, 0, 23, 21]), ("omit 2", [30, 0, 23, 30])]
)
def test_that_blow_keeps_its_own_dice_if_it_is_made_after_all(correction, left):
    play = fifth(A=TWICE, B={"hp": 5}, D={"initiative": 1}).do("next", A="10 6 11 4")
    assert health(play.do("insert 2 hurt B 5", correction)) == left
    assert "set-aside" not in {event.kind for event in play.session.history.events_in_effect()}


def test_a_blow_that_went_on_to_another_foe_stays_when_the_first_is_put_right():
    play = fifth(A=TWICE, B={"hp": 5}, D={"hp": 5, "initiative": 1}).do("next", A="10 6 11 4")
    assert health(play.do("amend 2 attack A D")) == [30, 5, 23, 0]


def test_a_multiattack_that_was_finished_in_a_later_step_is_not_made_twice():
    play = fifth(A=TWICE, B={"hp": 5}).do("attack A B", A="10 6").do("attack A C Axe", A="2")
    assert play.do("insert 2 temp B 20").log.count("A attacks") == 2


def test_each_target_keeps_the_die_that_was_rolled_against_them():
    play = fifth(A=AXE).do("attack A B,C", A="20 6,6 2")
    assert play.do("insert -1 hurt B 99")["C"].health == 30


def test_an_attack_in_a_whole_round_replaces_only_that_turn():
    play = fifth(A=AXE, B=AXE).do("round", A="10 6", B="11 1")
    play.refuses("amend 2 hurt C 1", "whole round").do("amend 2 attack A C")
    assert (health(play), play.fight.round) == ([26, 30, 21], 2)


def test_a_turn_of_space_takes_another_target_and_later_turns_stay():
    play = fifth(A=AXE).do("next", A="10 6").do("next", "next", "next", A="11 1")
    play.do("amend 2 attack A C")
    assert (health(play), play.fight.round, play.active) == ([30, 26, 21], 2, "B")


def test_turns_keep_their_order_when_initiative_is_put_right():
    play = lined_up("5e", A={"initiative": 12}, B={"initiative": "1d20"}, C={"initiative": 5}).do(
        "start", B="2"
    )
    play.do("hurt C 1", "next", "hurt A 1", "amend 1", B="20")
    assert (play.order, play.active) == (["B", "A", "C"], "C")
    assert [play.do("next").active for _ in range(3)] == ["B", "B", "A"]


def test_a_death_save_is_still_rolled_on_a_turn_that_was_not_played():
    play = fifth().do("next", "hurt A 99", "next", "next", "next")
    assert play["A"].status == "dead"
    assert report(play, "amend 3 hurt A 30", A="12")[-1] == "New rolls: A death save [12]"
    assert (play["A"].status, play.active) == ("dying", "C")


def test_an_order_put_right_changes_every_round_in_which_it_stood():
    play = terrisi(C={}).do("attack A B", "round", A="664", B="333").do("round", A="554", B="222")
    play.do("amend -3 attack A C", C="333 222")
    assert health(play) == [20, 20, 6]


def test_a_blow_put_right_changes_only_that_blow():
    play = terrisi(C={}).do("attack A B", "next", A="664", B="333").do("round", A="554", B="222")
    play.do("amend -2 attack A C", C="333")
    assert (health(play), play["A"].order.target) == ([20, 14, 12], "b")
    assert health(play.do("insert -2 hurt C 1")) == [20, 14, 11]


def test_the_second_spell_of_an_action_can_take_another_target():
    play = terrisi(A={"spells": ["Ember"], "str": 20}, C={})
    play.do("cast A Ember B", "cast A Ember B")
    play.session.mode = "app"
    play.do("next", "next", "amend -1 cast A Ember C")
    assert [line for line in play.log.splitlines() if "casts" in line] == [
        "A casts Ember on B",
        "A casts Ember on C",
    ]


def test_one_who_struck_back_keeps_that_attack_and_its_dice():
    play = terrisi(C={}).do("attack A B", "attack B A", "round", A="554", B="663")
    play.do("amend -3 attack A C", A="222", C="333")
    assert "B attack 3d6 at 4+: 6² 6² 3 = 4" in play.log
    assert (health(play), play.fight.round) == ([13, 20, 14], 2)


def test_an_exchange_that_never_happened_is_owed_to_neither():
    play = terrisi().do("attack A B", "attack B A", "next", A="554", B="663")
    assert report(play, "omit -1")[-2:] == [
        "Not played: A missed 1 turn",
        "Not played: B missed 1 turn",
    ]
    assert (health(play), play.fight.round) == ([20, 20], 2)


def test_a_delver_who_lives_after_all_rolls_initiative_but_does_not_act():
    play = tnt(C={"mr": 10}).do("hurt C 10", "attack A B", "round", A="3 99", B="4")
    lines = report(play, "amend -3 hurt C 1", C="1")
    assert "New rolls: C initiative [1]" in lines and play.fight.round == 2


def test_a_fight_that_has_ended_can_be_amended():
    play = fifth(B={"hp": 5}, C={"hp": 5}).do("hurt B,C 5", "end", "hurt A 3")
    assert "The fight is no longer decided" in report(play, "amend 2 hurt B 5")
    assert (play.fight.ended, play.fight.winner, health(play)) == (True, None, [27, 0, 5])


def test_an_order_stays_changed_through_a_second_spell_that_builds_on_it():
    play = terrisi(A={"spells": ["Ember"], "str": 20}, C={})
    by_the_app(play).do("cast A Ember B", "cast A Ember C", "next", "next", "omit 3")
    assert [row for row in play.log.splitlines() if "casts" in row] == ["A casts Ember on C"]


def test_an_order_stays_changed_until_the_next_one_takes_effect():
    play = terrisi(A={"attacks": 2}, C={}).do("attack A B")
    by_the_app(play).do("next", "pass A", "next", "amend 3 attack A C")
    assert (play.log.count("A attacks C"), play.log.count("A attacks B")) == (2, 0)


def test_a_blow_put_right_outlasts_a_change_to_the_standing_order():
    play = by_the_app(terrisi(B={"wounds": 99}, C={})).do(
        "attack A B", "next", "next", "next", "next"
    )
    assert "A: will now thrust B" in " ".join(
        report(play.do("amend -1 attack A C"), "amend 3 thrust A B")
    )
    assert "A thrusts at B" in play.log and "A attacks C" in play.log


def test_a_suggestion_that_followed_a_death_can_be_put_right():
    play = terrisi(C={}, D={}).do("attack A B", "hurt B 20", "next")
    play.do("next", A="6461", C="333").do("amend -2 attack A D", D="333")
    assert health(play) == [20, 0, 20, 12]


def test_the_second_blow_of_a_turn_stands_when_the_first_was_something_else():
    play = terrisi(A={"attacks": 2}).do("attack A B", "next", A="222", B="333")
    play.do("next", A="6262")
    assert "Dropped" not in " ".join(report(play, "amend -2 hurt B 1", B="333"))
    assert play.log.count("A attacks B") == 1 and play["B"].health == 12


def test_an_order_for_the_defender_leaves_the_attack_as_it_was():
    play = terrisi().do("attack A B", "attack B A", "next", A="554", B="663")
    play.do("amend -1 block B", B="6644")
    assert "A attack 3d6 at 4+: 5 5 4" in play.log and "B blocks" in play.log


def test_an_attack_that_is_now_a_blow_struck_back_is_not_said_to_have_dropped_out():
    play = terrisi().do("block A", "attack B A", "round", A="5544", B="663")
    assert "Dropped" not in " ".join(report(play, "amend 3 attack A B", A="222"))


# What one amendment drops, another can bring back.


@pytest.mark.parametrize("attacking", [["next"], ["attack B A", "next"], ["round"]])
def test_an_attack_comes_back_with_its_dice_when_its_maker_lives_after_all(attacking):
    play = fifth(B=AXE | {"hp": 9}).do("hurt B 1", "next")
    play.do(attacking[0], B="10 6")
    for command in (*attacking[1:], "hurt B 2"):
        play.do(command)
    before = health(play), play.fight.round, play.active
    assert play.do("amend 2 hurt B 9")["A"].health == 30
    play = reopened(play).do("insert 2 hurt C 1", "omit 2")
    lines = report(play, "amend 2 hurt B 1")
    assert (health(play), play.fight.round, play.active) == before
    assert sum(row.startswith("Back again") for row in lines) == 2 and "misses" not in play.log
    assert play.do("amend 2 hurt B 9", "amend 2 hurt B 1")["A"].health == 21


def test_both_sides_of_an_exchange_come_back_and_every_blow_of_a_turn():
    sturdy = {"wounds": 99}
    play = terrisi(A=sturdy | {"attacks": 2}, B=sturdy, C={"player": True}, D={})
    by_the_app(play).do("attack A B", "attack B A", "round", "hurt D 1", "round")
    before, log = health(play), play.log
    assert by_the_app(play).do("amend 6 hurt A 99").log.count("strikes back") == 1
    assert "New rolls" not in " ".join(report(play, "amend 6 hurt D 1"))
    assert (health(play), play.log.count("attacks")) == (before, log.count("attacks"))


@pytest.mark.parametrize("fallen", ["A", "B"])
def test_a_blow_in_terrisi_comes_back_whichever_of_the_two_had_fallen(fallen):
    play = terrisi(C={"player": True}, D={}).do("hurt D 1", "attack A B")
    play.do("round", A="664", B="333").do("round", A="554", B="222")
    before = health(play)
    assert "attacks" not in play.do(f"amend 3 hurt {fallen} 20").log
    assert health(play.do("amend 3 hurt D 1")) == before and "misses" not in play.log


def test_a_beat_of_upkeep_is_not_taken_for_a_turn_left_idle():
    breath = {"counters": [{"name": "Breath", "uses": 1, "spent": 1, "recharge": 6}]}
    play = fifth(A=AXE | breath).do("next", A="1").do("next", A="10 6").do("insert 3 next", A="2")
    assert play.do("insert 2 hurt C 1")["B"].health == 30


def test_a_dropped_attack_that_was_aimed_elsewhere_does_not_also_come_back():
    play = fifth(A=AXE).do("hurt C 1", "attack A B", A="10 6").do("next", "amend 2 hurt B 30")
    assert health(play.do("insert 3 attack A C")) == [30, 0, 21]
    assert health(play.do("amend 2 hurt B 1")) == [30, 29, 21]


# Sheets.


def test_an_edit_in_the_form_keeps_only_what_it_changed():
    play = terrisi(B={"armor": [{"name": "Mail", "bonus": 1, "hp": 9}]}).do("hit B 12")
    sheet = play["B"].sheet
    edited = sheet.replace(ws=9, armor=(sheet.armor[0].replace(bonus=2),))
    play.session.take_step("edit B", lambda draft: rewrite(draft, draft.fight["b"], edited), {})
    after = reopened(play).do("omit -2")["B"]
    assert (after.health, after.sheet.ws) == (20, 9)
    assert (after.sheet.armor[0].bonus, after.sheet.armor[0].wear) == (2, 0)


def test_a_step_from_the_form_can_be_rerolled_after_a_restart():
    play = lined_up("5e")
    play.session.mode = "app"
    sheet = play.session.library.read(play.fight.game.sheet, {"name": "Ooze", "hp": "40d100"})
    play.session.take_step("create Ooze", lambda draft: join(draft, sheet, 2), {})
    before = health(play)
    play = reopened(play).do("reroll")
    assert play.order[2:] == ["Ooze 1", "Ooze 2"] and health(play)[2:] != before[2:]


def test_a_monster_joins_as_it_did_though_the_library_has_changed(home):
    library = home / "library" / "mine.toml"
    library.parent.mkdir(parents=True)
    library.write_text('rules = "freeform"\n[[combatant]]\nname = "Hag"\nhp = 12\n')
    play = by_the_app(freeform()).do("hurt B 1", "add Hag", "hurt Hag 2")
    library.write_text(library.read_text().replace("12", "99"))
    assert reopened(play).do("amend 2 hurt C 1")["Hag"].health == 10


# Rerolling and resisting take the same path.


def test_a_command_given_by_its_other_name_can_be_rerolled_after_a_restart():
    play = lined_up("old-school")
    play.session.mode = "app"
    play = reopened(play.do("start", "check B morale"))
    assert "Rerolled:" in play.do("reroll").log


def test_resist_asks_for_the_dice_that_it_newly_calls_for():
    play = fifth(B=DRAGON | {"hp": 10}).do("condition C held while B")
    play.do("save B dex 15 12 half", B="2")
    play.refuses("resist B", "Dice are needed for B's concentration")
    assert play.do("resist B", B="19")["B"].health == 4 and play["C"].has("held")


def test_a_reroll_after_resisting_has_fresh_dice():
    play = fifth(B=DRAGON | {"hp": 9999})
    play.session.mode = "app"
    first = play.do("save B dex 99 30d100 half", "reroll")["B"].health
    assert play.do("resist B", "reroll")["B"].health != first


def test_a_resistance_stands_and_one_forgotten_can_be_spent():
    play = fifth(B=DRAGON).do("hurt C 1", "save B dex 15 20 half", B="2").do("hurt C 1")
    assert play.do("amend -2 resist B")["B"].health == 80
    assert play.do("amend 2 hurt B 1")["B"].health == 79
    play.do("amend 3", B="19")
    assert (play.stats("B")["legendary_resistance"], play["B"].resisting) == (3, False)
