import tomllib
from functools import partial

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import FROM_FILES, game_named
from affray_rules.games.from_file.preview import preview
from affray_rules.games.from_file.tactics import plan_off_turn
from affray_rules.tactics.forecast import check_playable, play_batch
from affray_rules.tactics.left_out import cautions_for
from affray_rules.text import plain
from affray_saves.fights import loading
from support.fights import ROOT, attack, coming, lined_up

fifth = partial(lined_up, "5e")
AXE = attack("1d12+3 slashing", bonus=5)
BITE = attack("1d10+2 piercing + 2d6 fire", "Bite", bonus=5)
DRAGON = {
    "hp": 100,
    "initiative": 15,
    "multiattack": "Bite, Claw, Claw",
    "counters": [
        {"name": "Breath", "recharge": 5},
        "Legendary actions",
        {"name": "Legendary resistance", "uses": 1},
    ],
    "attacks": [
        {"name": "Bite", "bonus": 5, "damage": "1d10 piercing"},
        {"name": "Claw", "bonus": 5, "damage": "1d4 slashing"},
        {"name": "Breath", "save": "Dexterity", "dc": 14, "half": True, "damage": "5d6 fire"},
        {"name": "Tail", "bonus": 5, "damage": 3, "spends": "Legendary actions", "cost": 2},
    ],
}


@pytest.mark.parametrize(
    ("ac", "words", "dice", "left"),
    [
        (15, "", "10 6", 21),
        (15, "", "9", 30),
        (40, "", "20 6,7", 14),
        (2, "", "1", 30),
        (15, "Axe adv", "3,12 2", 25),
        (15, "dis", "3,12", 30),
    ],
)
def test_an_attack(ac, words, dice, left):
    assert fifth(A={"ac": ac}, B=AXE).do(f"attack B A {words}", B=dice)["A"].health == left


@pytest.mark.parametrize(
    ("sheet", "words", "lost"),
    [
        ({"resist": "fire"}, "", 6 + 3),
        ({"immune": "piercing", "vulnerable": "Fire"}, "", 14),
        ({"resist": "fire", "vulnerable": "fire"}, "", 6 + 6),
        (
            {"resist": "cold, bludgeoning, piercing, and slashing from nonmagical attacks"},
            "",
            3 + 7,
        ),
        ({"resist": "nonmagical piercing"}, "magic", 13),
    ],
)
def test_each_type_meets_its_own_defence(sheet, words, lost):
    play = fifth(A=sheet, B=BITE).do(f"attack B A {words}", B="15 4 34")
    assert play["A"].sheet.hurt == lost
    assert ("not magic" in play.log) == ("from" in str(sheet))


def test_hit_meets_resistances_and_hurt_passes_them_by():
    play = fifth(A={"resist": "fire", "temp_hp": 2})
    assert play.do("hit A 9 fire").stats("A") | {"temp_hp": 0, "hp": 28} == play.stats("A")
    assert play.do("hurt A 3")["A"].health == 25
    assert play.do("hit A 1d4 fi + 3 cold", gm="4")["A"].health == 20
    assert "no resistance applied" in play.do("hit A 1").log
    play.refuses("hit A 3 frie", 'Did you mean "fire"').refuses("hit A 3 fire cold", "too much")


def test_one_roll_of_damage_and_a_save_each():
    play = fifth(B={"dex": 14}, C={"saves": {"DEX": 1}}, D={"immune": "fire"})
    play.do("save foes dex 15 8d6 fire half", gm="33333334", B="13", C="13", D="2")
    assert [play[name].health for name in "BCD"] == [18, 5, 30]
    assert play.do("save B dexterity 15 4", B="13")["B"].health == 18
    assert play.do("condition B stunned", "save B dex 5 4 half")["B"].health == 14


def test_concentration_and_what_hangs_on_it():
    play = fifth(A={"con": 14}).do("condition B paralyzed 10 while A").do("hurt A 4", A="8")
    assert play["B"].has("paralyzed") and play["A"].has("concentrating")
    play.do("hurt A 22", A="8")
    assert play["A"].conditions == play["B"].conditions == ()
    assert play.do("condition B blinded while A", "hurt A 4")["B"].conditions == ()


def dying():
    return fifth(A={"initiative": 20}, B=AXE, C={"player": True}).do("hurt A 30", "start")


@pytest.mark.parametrize(
    ("faces", "status"),
    [("9 1", "dead"), ("10 9 15 9 19", "unconscious"), ("9 9 20", "fighting"), ("9 10 9", "dying")],
)
def test_death_saves(faces, status):
    play = dying()
    for face in faces.split():
        play.do("pass B", "round", A=face)
    assert (play["A"].status, play["A"].health) == (status, status == "fighting")


@pytest.mark.parametrize(
    ("faces", "tally"),
    [("7 3", "1✓ 0✗"), ("6 3", "0✓ 1✗"), ("17 3", "1✓ 0✗"), ("1 4", "0✓ 2✗")],
)
def test_a_blessing_adds_to_a_death_save_but_not_to_its_natural_roll(faces, tally):
    play = dying().do("condition A blessed save 1d4").do("test A death", A=faces)
    notes = play.fight.game.panes.notes(play.fight, play["A"])
    assert tally in plain(notes["death save"]) and play["A"].status == "dying"


def test_damage_at_0():
    assert dying().do("hurt A 1").do("attack B A", B="20,1 1,1")["A"].status == "dead"
    assert dying().do("set A status unconscious", "hurt A 1")["A"].status == "dying"
    assert (
        dying().do("hurt A 1", "hurt A 1", "heal A 1", "hurt A 1", "hurt A 1")["A"].status
        == "dying"
    )
    assert [fifth().do(f"hurt A {n}")["A"].status for n in (59, 60)] == ["dying", "dead"]


def test_conditions_give_advantage_and_cost_turns_and_the_gm_can_overrule():
    play = fifth(B=AXE | {"initiative": 20}).do("condition A restrained").do("attack B A", B="2,3")
    assert "advantage: A is restrained" in play.log
    play.do("attack B A flat", B="2").do("condition B poisoned", "attack B A", B="2")
    assert play.do("condition B stunned", "start", "next").active == "A"
    assert "B is stunned, and loses the turn" in play.log


def test_initiative_is_a_d20_and_dex_and_copies_can_share_it():
    assert fifth().do("add Wren hp 9 dex 7", "start", Wren="11")["Wren"].initiative == 9
    play = fifth({"initiative_by": "group"}).do("add goblin 3", 'dice "Goblin 1" 15', "start")
    assert [play[f"Goblin {n}"].initiative for n in (1, 2, 3)] == [17] * 3
    assert play.do("add goblin")["Goblin 4"].initiative == 17


def test_hit_points_are_average_unless_a_setting_or_the_sheet_rolls_them():
    assert fifth().do("add goblin")["Goblin"].health == 7
    play = fifth({"hit_points": "rolled"}).do("add goblin", gm="66").do("add goblin hp 20")
    play.do("add Ghast hp 1d8", gm="3").do("add Ghast", gm="8")
    assert [one.health for one in play.fight][2:] == [12, 20, 3, 8]


def test_a_dragons_round():
    play = fifth(A={"hp": 99}, B=DRAGON).do("set B lair yes", "start")
    assert "The lair acts now" in coming(play) and play.do("next").active == "B"
    assert coming(play) == "B attacks A: Breath | fails the save 65% · damage 14.3 · fells 0%"
    assert play.do("next", B="66666", A="14")["A"].health == 84
    assert "then B has 3 Legendary actions" in coming(play)
    play.do("attack B A Tail", B="10").refuses("attack B A Tail", "1 of Legendary actions left")
    assert play.do("next", "next").stats("B")["legendary_actions"] == 3
    assert coming(play) == "B: recharge of Breath | recharge of Breath 33%"
    assert "Bite, Claw, Claw" in coming(play.do("next", B="4"))
    assert play.do("next", B="10 9 2 10 4")["A"].health == 81 - 13
    assert play.do("end", "sleep").stats("B")["breath"] == 1
    assert loading.load(play.session.file.path).history.now == play.fight


def test_legendary_resistance_is_offered_and_takes_back_what_the_failure_did():
    play = fifth(B=DRAGON | {"hp": 10}, C={}).do("save B,C dex 15 2d6 half", gm="66", B="2", C="2")
    assert play["B"].status == "dead" and "resist B" in play.log
    play.refuses("resist C", "failed no save").do("resist B")
    assert [play[name].health for name in "BC"] == [4, 18]
    assert play.stats("B")["legendary_resistance"] == 0
    play.refuses("resist B", "failed no save")
    assert loading.load(play.session.file.path).history.now == play.fight


def test_space_attacks_once_and_pass_ends_the_turn_without():
    play = fifth(A=AXE | {"initiative": 20}, B=AXE).do("start").do("attack A B", A="2")
    assert coming(play).startswith("End A's turn") and play.do("next").active == "B"
    assert (play.do("pass B").active, play.fight.round, play["A"].health) == ("A", 2, 30)
    assert coming(play) == "A attacks B: Axe | hits 55% · damage 5.5 · fells 0%"


def test_a_sheet_that_would_be_misplayed_is_refused():
    for sheet, reason in (
        (attack("1d6 frie"), 'Did you mean "fire"'),
        (attack(save="luck"), "is no save"),
        (AXE | {"multiattack": "Ax, Bite"}, "not one of their attacks"),
        ({"resist": "piercing from good creatures"}, "no type of damage"),
    ):
        with pytest.raises(Refusal, match=reason):
            fifth(B=sheet)


def test_the_forecast_needs_attacks_on_both_sides_and_plays_legendary_actions():
    with pytest.raises(Refusal, match="none on their sheets: A"):
        check_playable(fifth(B=AXE).fight)
    hero = attack("1d6+8", bonus=9) | {"hp": 60}
    tail = {"attacks": [DRAGON["attacks"][1], DRAGON["attacks"][3] | {"damage": 20}], "hp": 50}
    wins = [
        play_batch(fifth(A=hero, B=tail | {"counters": [each]}).fight, 1, range(60)).wins["party"]
        for each in ("Legendary actions", {"name": "Legendary actions", "uses": 1})
    ]
    assert wins[0] < 50 < wins[1]


@pytest.mark.parametrize(
    "words",
    [
        "cold; bludgeoning, piercing and slashing from nonmagical attacks",
        "cold, bludgeoning, piercing, and slashing from non-magical weapons",
        "cold and bludgeoning and piercing and slashing from nonmagical attacks",
        "cold, nonmagical bludgeoning, piercing, slashing",
    ],
)
def test_nonmagical_covers_the_run_whatever_its_commas(words):
    physical = (f"nonmagical {kind}" for kind in ("bludgeoning", "piercing", "slashing"))
    assert fifth(B={"resist": words})["B"].sheet.resist == ("cold", *physical)


def test_a_list_of_defences_stays_as_it_is_and_an_unclear_one_is_refused():
    listed = ("nonmagical piercing", "slashing", "fire")
    play = fifth(B={"resist": listed})
    assert play["B"].sheet.resist == listed
    play.refuses("set B resist fire, cold from nonmagical attacks", "is not clear")


def test_untyped_damage_takes_no_other_type():
    play = fifth(A=attack("4 untyped + 3 fire"), B={"immune": "fire"})
    assert play.do("attack A B", A="19")["B"].health == 26
    assert play.do("hit B 4 fire + 3 untyped")["B"].health == 23
    assert play.do("hit B 3 untyped + 4 fire")["B"].health == 20


def test_each_type_is_halved_by_itself():
    assert fifth().do("save B dex 1 5 fire + 5 cold half", B="10")["B"].health == 26


def test_an_attack_says_what_it_costs():
    play = fifth(B={"from": "Adult Red Dragon"}).do("attack B A Tail Attack", B="1")
    assert play.stats("B")["legendary_actions"] == 2
    shown = [plain(it) for row in play.fight.game.panes.sheet(play.fight, play["B"]) for it in row]
    assert "Tail Attack +14 2d8+8 bludgeoning; reach 15 ft, costs 1 of Legendary actions" in shown
    assert "Tail +14 2d8+8 bludgeoning; reach 15 ft" in shown


def test_damage_to_ones_own_side_earns_no_credit():
    play = fifth(B={"initiative": 20}, C={}).do("start", "hurt C 5", "hurt A 3")
    events = (event for step in play.session.history.in_effect for event in step.events)
    assert [event.by for event in events if event.kind == "wounded"] == ["GM", "b"]


def test_a_turn_with_no_useful_attack_says_why():
    play = fifth(A=attack("4 fire"), B={"immune": "fire"}).do("init A 20", "init B 1", "start")
    assert "no attack of theirs can hurt a foe" in plain(preview(play.fight, "app").what)


@pytest.mark.parametrize("texts", [("Spellcasting.", ""), ("", "Spellcasting.")])
def test_a_power_that_only_one_of_a_kind_has_is_named_as_not_played(texts):
    cultists = {f"Cultist {n}": attack(2) | {"text": text} for n, text in enumerate(texts, 1)}
    fight = lined_up("5e", **cultists).fight
    assert "Cultist (Spellcasting)" in cautions_for(fight)[0]


@pytest.mark.parametrize("rules", FROM_FILES)
def test_a_library_read_a_line_at_a_time_has_all_that_its_file_has(rules):
    text = (ROOT / f"rules/affray_rules/games/{rules}/library.toml").read_text(encoding="utf-8")
    entries = game_named(rules).built_in_unparsed()
    in_the_file = [(shelf, raw) for shelf, raws in tomllib.loads(text).items() for raw in raws]
    assert in_the_file == [(entry.shelf, entry.raw) for entry in entries]
    assert [entry.name for entry in entries] == [entry.raw["name"] for entry in entries]


def test_what_is_used_once_a_round_comes_back_with_their_turn():
    roar = {"name": "Roar", "sure": True, "damage": 5, "spends": "Legendary actions"}
    lion = {"attacks": [roar | {"once_a_round": True}], "counters": ["Legendary actions"]}
    play = fifth(A={"initiative": 20}, B=lion).do("start", "attack B A Roar")
    assert plan_off_turn(play.fight, play["B"]) is None
    play.refuses("attack B A Roar", "again until their next turn starts").do("pass A", "pass B")
    assert plan_off_turn(play.fight, play["B"]).move.name == "Roar"
    assert play.do("attack B A Roar")["A"].health == 20
