"""The odds that are shown for an ability are those of its rolls."""

import pytest

from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.games.from_file.abilities.acting import act
from affray_rules.games.from_file.abilities.nearness import situation_of
from affray_rules.games.from_file.abilities.odds import damage_of_uses
from affray_rules.games.from_file.abilities.use import Manner
from affray_rules.games.from_file.moves import available_moves
from support.fights import attack, coming, lined_up

TRIALS = 500


@pytest.mark.parametrize(
    ("kind", "name", "target"),
    [
        ("Giant Spider", "Bite", {"resist": "poison"}),
        ("Assassin", "Multiattack", {}),
        ("Mage", "Magic Missile", {}),
        ("Mage", "Ice Storm", {"traits": "Evasion, Magic Resistance", "immune": "cold"}),
        ("", "Scorching Ray", {"vulnerable": "fire"}),
        ("Vampire Spawn", "Bite", {}),
    ],
)
def test_the_mean_and_the_chance_of_no_harm(kind, name, target):
    sheet = {"from": kind} if kind else {"spells": name, "spell_bonus": 5}
    play = lined_up("5e", A=target | {"hp": 999}, B=sheet | {"initiative": 20}, C=attack(1))
    play.do("attack C A", C="2").do("condition B blessed attack +1d4 damage -1d4", "start")
    fight, source = play.fight, RandomDice(1)
    [move] = (move for move in available_moves(play["B"]) if move.name == name)
    situation = situation_of(fight, play["B"], play["A"])
    odds = damage_of_uses(move.uses_by(play["B"]), play["A"], situation)
    lost = []
    for _ in range(TRIALS):
        draft = Draft(fight.copy(), source)
        for action in move.actions:
            act(draft, draft.fight["b"], action, [draft.fight["a"]], Manner())
        lost.append(draft.fight["a"].sheet.hurt)
    mean = odds.mean()
    error = float(odds.mean(lambda n: n * n) - mean * mean) ** 0.5 / TRIALS**0.5
    assert sum(lost) / TRIALS == pytest.approx(float(mean), abs=3.5 * error)
    assert lost.count(0) / TRIALS == pytest.approx(float(odds.chance(lambda n: not n)), abs=0.06)


def test_the_preview_of_a_rider_has_its_damage_and_its_condition():
    rider = {"save": "con", "dc": 11, "damage": 10, "half": True, "condition": "poisoned"}
    play = lined_up("5e", B=attack(4, bonus=4, then=[rider]) | {"initiative": 20}).do("start")
    assert coming(play) == "B attacks A: Axe | hits 50% · damage 5.8 · fells 0% · poisoned 25%"


def test_felling_is_only_a_bound_where_a_trait_may_save_them():
    play = lined_up("5e", A=attack(9) | {"initiative": 20}, B={"from": "Zombie", "hp": 5})
    assert "fells up to 30%" in coming(play.do("start"))


@pytest.mark.parametrize(
    ("rider", "said"),
    [({"needs": "prone"}, "damage 12.0"), ({"save": "con", "dc": "100 / damage"}, "about 12.0")],
)
def test_a_rider_is_priced_after_what_it_follows(rider, said):
    trip = attack(2, sure=True, condition="prone", then=[rider | {"damage": 10}])
    assert said in coming(lined_up("5e", B=trip | {"initiative": 20}).do("start"))
