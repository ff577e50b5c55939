import json
import multiprocessing
import re
import subprocess
import sys
from math import sqrt
from pathlib import Path

import pytest

from affray import routes
from affray.forecasting import balancing, runner
from affray.forecasting.workers import USUAL_START, Workers
from affray.panes.forecast import as_json, verdict
from affray_rules.commands.flow import next_beat
from affray_rules.decide import decide
from affray_rules.errors import Refusal
from affray_rules.tactics.forecast import ForecastDraft, goes_on, play_batch, play_out
from affray_saves.files import places
from affray_saves.play import starting
from support.fights import ROOT, Play, attack, new, terrisi, weapon, write
from support.screens import Screen
from support.shell import affray

pytestmark = pytest.mark.slow

WARRIOR = {"con": 13, "st": 14, "dex": 14, "armor": ["Leather"]}
WARRIOR |= {"weapons": [{"name": "Broadsword", "chosen": True}]}


@pytest.mark.parametrize(("mr", "published"), [(30, 0.99), (45, 0.61), (60, 0.28)])
def test_the_published_duels(mr, published):
    fights = 300
    forecast = play_batch(new("tnt", {"A": WARRIOR, "B": {"mr": mr}}).fight, 1, range(fights))
    error = sqrt(published * (1 - published) / fights)
    assert forecast.share(forecast.wins["party"]) == pytest.approx(published, abs=3 * error + 0.005)


@pytest.mark.parametrize("rules", ["terrisi", "tnt"])
def test_the_demos_last_two_to_eight_rounds(rules):
    assert 2 <= play_batch(starting.demo(rules).fight, 1, range(60)).mean_rounds <= 8


def test_a_seed_gives_one_answer_on_any_number_of_cores():
    fight = new("terrisi", {"A": {}, "B": {}}).fight
    *_, alone = runner.run(fight, 60, 5, Workers(1))
    *_, shared = runner.run(fight, 60, 5, Workers(3, "spawn"))
    assert alone == shared != play_batch(fight, 6, range(60))


@pytest.mark.parametrize("rules", ["terrisi", "tnt", "5e", "old-school"])
def test_a_worker_plays_each_demo_as_this_process_does(rules):
    fight = starting.demo(rules).fight
    *_, total = runner.run(fight, 30, 5, Workers(1))
    assert total == play_batch(fight, 5, range(30))


@pytest.mark.parametrize("method", [USUAL_START, "spawn"])
def test_a_killed_workers_fights_are_played_by_another(method):
    fight = new("terrisi", {"A": {}, "B": {}}).fight
    totals = runner.run(fight, 150, 5, Workers(2, method))
    next(totals)
    multiprocessing.active_children()[0].kill()
    assert list(totals)[-1] == play_batch(fight, 5, range(150))


@pytest.mark.parametrize("method", [USUAL_START, "spawn"])
def test_with_every_worker_killed_it_fails_with_a_message(method):
    totals = runner.run(new("terrisi", {"A": {}, "B": {}}).fight, 500, 5, Workers(2, method))
    next(totals)
    for worker in multiprocessing.active_children():
        worker.kill()
    with pytest.raises(Refusal, match="stopped its worker"):
        list(totals)


@pytest.mark.parametrize("method", [USUAL_START, "spawn"])
def test_every_task_is_done_in_a_worker_and_its_error_is_raised_here(method):
    with Workers(2, method) as workers:
        batches = workers.share_out(eval, ["__import__('os').getpid()"] * 6)
        pids = [pid for batch in batches for pid in batch]
        assert len(pids) == 6 and set(pids) == {w.pid for w in multiprocessing.active_children()}
        with pytest.raises(ValueError, match="invalid literal"):
            list(workers.share_out(int, ["x"]))


@pytest.mark.parametrize("folder", ["tmp", "long" * 30])
def test_workers_start_whatever_the_current_and_temporary_folders(folder, monkeypatch):
    write("random.py", "raise SystemExit('ran')")
    Path(folder).mkdir()
    monkeypatch.setenv("TMPDIR", str(Path(folder).resolve()))
    monkeypatch.delenv("PYTHONSAFEPATH")
    demo = ROOT / "rules/affray_rules/games/tnt/demo.toml"
    call = [sys.executable, "-P", "-c", "from affray.cli import main; main()", "forecast", demo]
    done = subprocess.run([*call, "--fights", "20"], capture_output=True)
    assert b"in 20 fights" in done.stdout and not done.stderr


def test_fights_that_are_played_while_the_workers_get_ready_change_no_answer():
    fight, workers = new("terrisi", {"A": {}, "B": {}}).fight, Workers(1)
    workers.ready_at = float("inf")
    totals = runner.run(fight, 40, 5, workers, in_a_hurry=True)
    assert next(totals).fights == 1 and not multiprocessing.active_children()
    workers.ready_at = 0
    assert list(totals)[-1] == play_batch(fight, 5, range(40))


def test_closing_a_forecast_stops_its_workers():
    totals = runner.run(new("terrisi", {"A": {}, "B": {}}).fight, 50_000, 5, Workers(2))
    next(totals)
    totals.close()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("rules", "sheet"),
    [
        ("terrisi", {"toughness": 30, "armor": ["Mail"]}),
        ("terrisi", {"toughness": 30, "ws": 9}),  # A wound is possible, once in millions.
        ("tnt", {"armor": [{"name": "Shell", "absorbs": 50}]}),
        ("5e", attack("1d6 fire") | {"immune": ["fire"], "counters": [{"name": "Luck"}]}),
    ],
)
def test_a_stalemate_is_seen_at_once_and_named(rules, sheet):
    fight = new(rules, {"A": sheet, "B": sheet}).fight
    forecast = play_batch(fight, 1, range(3))
    assert (forecast.stalemates, forecast.cut_off, forecast.wins) == (3, 3, {})
    assert play_out(fight, "1").fight.round == 2 and "stalemate" in verdict(fight, forecast).text


TOUGH = {"toughness": 60}


@pytest.mark.parametrize(
    ("foes", "soft"),
    [
        ({f"Wall{letter}": TOUGH for letter in "abcdefghi"}, {}),
        ({"Golem": {"toughness": 13}}, {}),
        ({"Golem": TOUGH}, {"armor": [{"name": "Glass", "bonus": 25, "hp": 1}]}),
    ],
)
def test_a_foe_who_can_be_hurt_is_found(foes, soft):
    fight = new("terrisi", {"A": TOUGH} | foes | {"Soft": {"wounds": 1, "ws": 1} | soft}).fight
    assert not play_out(fight, "1").fight[fight.lineup[-1]].standing


def test_a_ward_that_will_end_is_no_stalemate():
    play = Play(new("terrisi", {"A": TOUGH, "B": {}})).do("condition B warded 3 toughness +30")
    assert play_batch(play.fight, 1, range(3)).wins == {"party": 3}


@pytest.mark.parametrize("arm", [weapon(weight="heavy"), weapon(type="polearm")])
def test_a_stalemate_stays_one(arm):
    play = Play(new("terrisi", {"A": TOUGH | arm, "B": TOUGH | arm}), "app").do("round")
    assert all(play.do("round").fight.verdict.startswith("Stalemate") for _ in range(6))


def test_healing_counts_against_wounds_however_the_fights_are_shared():
    healer = {"player": True, "str": 12, "spells": [{"name": "Mend", "level": 5, "heal": 8}]}
    fight = new("terrisi", {"A": {"hurt": 16}, "B": weapon(damage=0), "C": healer}).fight
    whole, parts = play_batch(fight, 1, range(20)), [play_batch(fight, 1, [n]) for n in range(20)]
    assert sum(parts[1:], parts[0]).fates == +whole.fates
    assert as_json(fight, whole, 1)["combatants"][0]["wounds"] < 0


def test_a_fight_that_drags_on_is_cut_off():
    forecast = play_batch(new("terrisi", {n: {"wounds": 9999} for n in "AB"}).fight, 1, range(1))
    assert (forecast.cut_off, forecast.stalemates) == (1, 0)


def test_it_plays_on_from_the_fight_as_it_stands_and_leaves_the_save_alone():
    play = terrisi().do("hurt B 19", "round")
    path = play.session.file.path
    before = path.read_bytes()
    answer = json.loads(affray("forecast", path, "--fights", 50, "--seed", 1, "--json").out)
    assert answer["fights"] == 50
    assert answer["wins"]["party"] > 0.8 and answer["rounds"] >= 2
    assert path.read_bytes() == before


def test_the_report_names_its_tactics_and_its_margin():
    out = affray("forecast", ROOT / "rules/affray_rules/games/tnt/demo.toml", "--fights", 25).out
    assert all(words in out for words in ("±", "Rounds, mean", "dies", "never overdraw"))


def test_freeform_has_nothing_to_forecast():
    path = write("e.toml", {"rules": "freeform", "combatant": [{"from": "goblin"}]})
    assert "no attacks" in affray("forecast", path, status=1).err


@pytest.fixture
def den(monkeypatch):
    monkeypatch.setattr(balancing, "FIGHTS_A_COUNT", (40, 120))
    ada = {"name": "Ada", "player": True, "hp": 14, "ac": 15} | attack(bonus=2)
    write(places.parties() / "crows.toml", {"rules": "old-school", "combatant": [ada]})
    return write(places.encounters() / "den.toml", 'rules = "old-school"\ncombatant = ["Goblin"]')


def answer(*args):
    return json.loads(affray(*args, "--party", "Crows", "--seed", 3, "--json").out)


def test_an_encounter_is_forecast_against_the_party_as_it_stands(den):
    fresh = answer("forecast", "den", "--fights", 100)
    assert fresh == answer("forecast", "den", "--fights", 100)
    affray("party", "Crows", "hurt Ada 13")
    weak = answer("forecast", "den", "--fights", 100)
    assert weak["wins"]["party"] < fresh["wins"]["party"] - 0.1 and weak["death"] > fresh["death"]
    first = affray("forecast", "den", "--party", "Crows", "--fights", 100).out.splitlines()[0]
    assert re.fullmatch(r".*[Tt]he party .*\. A character dies in \d+% of fights\.", first)


def test_balance_finds_the_most_that_leave_the_chance(den):
    found = answer("balance", "den", "--vary", "gob", "--win", "70%")
    shares = []
    for count in (found["count"], found["count"] + 1):
        write(den, {"rules": "old-school", "combatant": [{"from": "Goblin", "count": count}]})
        shares.append(answer("forecast", "den", "--fights", found["fights"])["wins"]["party"])
    assert found["wins"] == shares[0] >= 0.7 > shares[1] and found["margin"] < 0.09
    said = affray("balance", "den", "--party", "Crows", "--vary", "gob", "--win", 70).out
    assert 0 < found["death"] < 1 and "a character dies in" in said


@pytest.mark.parametrize(
    ("text", "aim"),
    [("80", (0.8, None)), ("death 0", (None, 0)), ("D 10%, win 70", (0.7, 0.1))],
)
def test_an_aim_is_read_as_it_is_typed(text, aim):
    assert balancing.read_aim(text) == aim


@pytest.mark.parametrize("text", ["", "hard", "80 10", "death 0.1", "win 0", "lose 20"])
def test_an_aim_that_is_unclear_is_refused(text):
    with pytest.raises(Refusal, match="percentage"):
        balancing.read_aim(text)


def test_balance_keeps_to_a_chance_of_a_death(den):
    found = answer("balance", "den", "--vary", "gob", "--death", 30, "--win", 1)
    write(
        den, {"rules": "old-school", "combatant": [{"from": "Goblin", "count": found["count"] + 1}]}
    )
    one_more = answer("forecast", "den", "--fights", found["fights"])
    assert found["count"] and found["death"] <= 0.3 < one_more["death"]
    assert (one_more["xp"], one_more["unplayed"]) == (None, [])
    assert "--win, --death or both" in affray("balance", "den", "--vary", "gob", status=2).err


def test_balance_says_when_even_one_is_too_many_and_names_bad_input(den):
    call = ("balance", "den", "--party", "Crows", "--vary")
    assert "Even one Ogre brings the party's chance below 99%. With none" in (
        affray(*call, "ogre", "--win", 99).out
    )
    guard = {"from": "Goblin", "name": "Guard", "side": "party"}
    write(den, {"rules": "old-school", "combatant": ["Goblin", guard]})
    assert "players' side" in affray(*call, "guard", "--win", 80, status=1).err
    assert "from 1 to 100" in affray(*call, "ogre", "--win", "0.8", status=1).err
    assert "Goblin" in affray(*call, "gobiln", "--win", 80, status=1).err
    assert "Choose a party" in affray(*call[:2], "--vary", "ogre", "--win", 80, status=1).err


@pytest.mark.parametrize("rules", ["terrisi", "tnt", "5e"])
def test_a_forecast_keeps_a_monster_on_the_foe_that_it_is_fighting(rules):
    stout, monster = {
        "terrisi": ({"wounds": 500, "ws": 9} | weapon(damage=9), {"wounds": 25} | weapon(damage=9)),
        "tnt": ({"con": 500, "st": 20, "weapons": ["Broadsword"]}, {"mr": 90}),
        "5e": ({"hp": 500} | attack(5, bonus=5), {"hp": 40} | attack(5, bonus=5)),
    }[rules]
    hero = stout | {"player": True}
    session = new(rules, {"A": hero, "B": monster | {"player": False}, "C": hero})
    for command in ("start", "attack B C"):
        session.run(command)
    fates = play_batch(session.fight, 1, range(20)).fates
    assert fates["a", "hurt"] == 0 < fates["c", "hurt"]


@pytest.mark.parametrize("rules", ["terrisi", "tnt", "5e", "old-school"])
def test_from_any_step_a_forecast_plays_just_as_space_would(rules):
    class Watched(ForecastDraft):
        STOPS_FOR_THE_GM = True

    session = starting.demo(rules)
    if rules == "terrisi":
        session.run("setting experience nobody")
    while not session.fight.verdict:
        draft = Watched(session.fight.copy(), seed := str(session.history.position))
        while goes_on(draft.fight):
            decide(draft, next_beat.run)
        ends = (draft.fight, play_out(session.fight, seed).fight)
        by_space, forecast = ([(one.health, one.status) for one in fight] for fight in ends)
        assert forecast == by_space
        session.run("next")


def test_powers_that_are_not_played_are_named_beside_the_verdict():
    hero = {"from": "Boar", "player": True}
    write(places.encounters() / "tower.toml", {"rules": "5e", "combatant": [hero, "Archmage"]})
    said = affray("forecast", "tower", "--fights", 10).out.split("\n\n")[0]
    assert (
        "stronger than this shows" in said
        and "Archmage (Mirror Image, Wall of Force" in " ".join(said.split())
    )
    screen = Screen(routes.OneEncounter(places.encounters() / "tower.toml"))
    assert "stronger than this shows" in screen.until("from 400 fights").until("(Charge)")
