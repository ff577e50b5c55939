"""What a forecast says, and that it can be believed."""

import tomllib
from collections import Counter
from random import Random

import pytest

from affray.panes.forecast import as_json, heading, verdict
from affray_rules.games import game_named
from affray_rules.language.library import Library
from affray_rules.tactics.forecast import Forecast, holding_back, play_batch, play_out
from affray_rules.tactics.left_out import unplayed_in
from affray_rules.text import plain
from affray_saves.content.config import Config
from affray_saves.files import places
from affray_saves.play import starting
from support import book
from support.fights import LONG, attack, coming, lined_up, write

pytestmark = pytest.mark.slow
CLASSIC = ("fighter", "rogue", "wizard", "cleric")


def against(rules, foes, party=None):
    """The demo's party, or ready characters of one level, against these from the library."""
    rows = [{"from": foe} for foe in foes]
    if not party:
        demo = tomllib.loads(game_named(rules).data("demo.toml"))["combatant"]
        rows = [sheet for sheet in demo if sheet.get("player")] + rows
    path = write(places.encounters() / "test.toml", {"rules": rules, "combatant": rows})
    session = starting.new_fight(starting.FightSetup(encounter=path), Config())
    for name in CLASSIC if party else ():
        session.run(f"generate {name.title()} {name} {party}")
    return session.fight


def chances(fight, fights):
    forecast = play_batch(fight, 1, range(fights))
    return forecast.share(forecast.wins["party"]), forecast.share(forecast.with_a_death)


@pytest.mark.parametrize(
    ("wins", "deaths", "words"),
    [
        (95, 93, "A death is likely, though the party is all but sure to win."),
        (30, 80, "A death is likely, and the party will probably lose."),
        (90, 25, "A death is a real risk, though the party should win."),
        (99, 5, "The party is all but sure to win."),
    ],
)
def test_the_verdict_leads_with_a_likely_death(wins, deaths, words):
    forecast = Forecast(fights=100, with_a_death=deaths, wins=Counter(party=wins))
    assert verdict(lined_up("terrisi").fight, forecast).text == words


def test_it_says_who_is_most_at_risk():
    frail = {"player": True, "hp": 1}
    fight = lined_up("5e", A={"hp": 900} | attack(1), B=attack(9, targets=2), C=frail).fight
    forecast = play_batch(fight, 1, range(5))
    assert "Most at risk: C, who" in plain(heading(fight, forecast)[1])
    assert as_json(fight, forecast, 1)["most_at_risk"] == "C"


def test_a_cult_with_a_mage_is_dangerous():
    foes = ["Cult Fanatic", "Priest", "Mage", "Ghoul", "Ghoul", "Giant Spider"]
    fight = against("5e", foes, party=5)
    answer = as_json(fight, play_batch(fight, 1, range(12)), 1)
    assert answer["verdict"].startswith("A death") and answer["xp"] == 3800
    assert {"name": "Priest", "what": "Sanctuary"} in answer["unplayed"]


@pytest.mark.parametrize("foe", ["Assassin", "Wyvern"])
def test_poison_is_played(foe):
    assert chances(against("5e", [foe]), 60)[1] > 0.25


def test_with_a_main_threat_unplayed_it_is_only_at_least_this_hard():
    fight = against("5e", ["Succubus/Incubus"], party=9)
    lines = [plain(each) for each in heading(fight, play_batch(fight, 1, range(2)))]
    assert lines[0].startswith("It is at least this hard.")
    assert "The main threat of these is not played: Succubus/Incubus (Charm)." in lines


@pytest.mark.parametrize(
    ("rules", "sheet", "expected"),
    [
        ("5e", attack() | {"lair": True}, [("lair actions", False)]),
        ("5e", {}, [("any attack", True)]),
        ("5e", attack() | {"text": "Speed: 30\nKeen Nose. It smells well."}, []),
        (
            "5e",
            attack() | {"text": "Wail (1/Day). All who hear are frightened."},
            [("Wail", False)],
        ),
        ("5e", attack() | {"text": "Burst. It deals 9d6 fire damage."}, [("Burst", True)]),
        ("5e", attack() | {"text": "Axe. A DC 12 save, or it falls."}, [("Axe", False)]),
        ("5e", attack() | {"text": "Pack Tactics: as a wolf"}, [("Pack Tactics", False)]),
        ("terrisi", {"spells": [{"name": "Hex", "condition": "cursed 2"}]}, [("Hex", False)]),
        ("tnt", {"spells": [{"name": "Hex", "cost": 1}], "class": "mage"}, [("Hex", True)]),
    ],
)
def test_what_is_left_out_is_named_from_the_sheet(rules, sheet, expected):
    assert [each[1:] for each in unplayed_in(lined_up(rules, B=sheet).fight)] == expected


def test_a_party_that_holds_back_keeps_half_but_heals_the_dying():
    play = lined_up("5e", B={"hp": 400} | attack(0)).do("generate Wen wizard 5", "remove A")

    def slots_left(fight):
        return [counter.left for counter in play_out(fight, "1").fight["c"].sheet.counters[1:]]

    assert slots_left(play.fight) == [0, 0, 0] and slots_left(holding_back(play.fight)) == [2, 2, 1]
    play = lined_up("5e", {"hold_back": True}).do("generate Oda cleric 1", "use Oda slots_1")
    assert "Sacred Flame" in coming(play.do("init Oda 30", "start", "hurt A 20"))
    assert "on A" in coming(play.do("hurt A 10"))


def test_legendary_resistance_is_spent_against_conditions():
    hold = {"attacks": [{"name": "Hold", "save": "wis", "dc": 99, "condition": "paralyzed"}]}
    hold["attacks"] += attack(1)["attacks"]
    fight = lined_up("5e", A=hold, B={"counters": "Legendary resistance"} | attack(9)).fight
    assert play_out(fight, "1").fight["b"].sheet.counters[0].left == 0


def test_one_bandit_fewer_is_no_deadlier():
    foes = ["Bandit", "Bandit", "Poacher", "Black knight"]
    assert chances(against("terrisi", foes[1:]), 80)[1] < chances(against("terrisi", foes), 80)[1]


@pytest.mark.parametrize("rules", ["terrisi", "tnt", "5e"])
@pytest.mark.parametrize("seed", range(30 if LONG else 1))
def test_fewer_foes_are_never_clearly_worse(rules, seed):
    library, random, fights = Library(game_named(rules)), Random(seed), 300 if LONG else 40
    kinds = library.names("combatant")
    if rules == "5e":
        kinds = [name for name in kinds if library.fields_of("combatant", name)["cr"] in ("1", "2")]
    foes = random.choices(kinds, k=3)
    wins, death = chances(against(rules, foes), fights)
    margin = 2 / fights**0.5  # Three standard errors of a difference, at their widest.
    for place in range(len(foes)):
        fewer = chances(against(rules, foes[:place] + foes[place + 1 :]), fights)
        assert fewer[0] > wins - margin and fewer[1] < death + margin, (foes, place)


def test_harm_rises_with_the_books_budget():
    harms = [
        sum(book.trial(1, name, number, 4).harm for number in range(8)) for name in book.BUDGETS
    ]
    assert harms == sorted(harms)
