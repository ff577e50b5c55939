import json
import multiprocessing
from math import sqrt

import pytest

from affray import forecasting
from affray_rules.errors import Refusal
from affray_rules.readers.forecast import play_batch
from affray_saves.play import starting
from support.fights import ROOT, Play, new, terrisi, weapon, write
from support.shell import affray

WARRIOR = {"con": 13, "st": 14, "dex": 14, "armor": ["Leather"]}
WARRIOR |= {"weapons": [{"name": "Broadsword", "chosen": True}]}


@pytest.mark.parametrize(("mr", "published"), [(30, 0.99), (45, 0.61), (60, 0.28)])
def test_the_published_duels(mr, published):
    fights = 500
    forecast = play_batch(new("tnt", {"A": WARRIOR, "B": {"mr": mr}}).fight, 1, range(fights))
    error = sqrt(published * (1 - published) / fights)
    assert forecast.share(forecast.wins["party"]) == pytest.approx(published, abs=3 * error + 0.005)


@pytest.mark.parametrize("rules", ["terrisi", "tnt"])
def test_the_demos_last_three_to_eight_rounds(rules):
    assert 3 <= play_batch(starting.demo(rules).fight, 1, range(60)).mean_rounds <= 8


def test_a_seed_gives_one_answer_on_any_number_of_cores():
    fight = new("terrisi", {"A": {}, "B": {}}).fight
    *_, alone = forecasting.run(fight, 60, seed=5, workers=1)
    *_, shared = forecasting.run(fight, 60, seed=5, workers=3, method="spawn")
    assert alone == shared != play_batch(fight, 6, range(60))


@pytest.mark.parametrize("method", [None, "spawn"])
def test_a_killed_workers_fights_are_played_by_another(method):
    fight = new("terrisi", {"A": {}, "B": {}}).fight
    totals = forecasting.run(fight, 150, seed=5, method=method, workers=2)
    next(totals)
    multiprocessing.active_children()[0].kill()
    assert list(totals)[-1] == play_batch(fight, 5, range(150))


def test_with_every_worker_killed_it_fails_with_a_message():
    totals = forecasting.run(new("terrisi", {"A": {}, "B": {}}).fight, 500, seed=5, workers=2)
    next(totals)
    for worker in multiprocessing.active_children():
        worker.kill()
    with pytest.raises(Refusal, match="stopped its worker"):
        list(totals)


def test_closing_a_forecast_stops_its_workers():
    totals = forecasting.run(new("terrisi", {"A": {}, "B": {}}).fight, 50_000, seed=5, workers=2)
    next(totals)
    totals.close()
    assert not multiprocessing.active_children()


def test_a_fight_that_cannot_end_is_cut_off():
    tough = {"toughness": 50}
    forecast = play_batch(new("terrisi", {"A": tough, "B": tough}).fight, 1, range(3))
    assert (forecast.cut_off, forecast.wins) == (3, {})


def test_it_plays_on_from_the_fight_as_it_stands_and_leaves_the_save_alone():
    play = terrisi().do("hurt B 19", "round")
    path = play.session.file.path
    before = path.read_bytes()
    answer = json.loads(affray("forecast", path, "--fights", 50, "--seed", 1, "--json").out)
    assert answer["fights"] == 50
    assert answer["wins"]["party"] > 0.9 and answer["rounds"] >= 2
    assert path.read_bytes() == before


def test_the_report_names_its_tactics_and_its_margin():
    out = affray("forecast", ROOT / "rules/affray_rules/games/tnt/demo.toml", "--fights", 25).out
    assert all(words in out for words in ("±", "Rounds, mean", "dies", "never overdraw"))


def test_freeform_has_nothing_to_forecast():
    path = write("e.toml", {"rules": "freeform", "combatant": [{"from": "goblin"}]})
    assert "no attacks" in affray("forecast", path, status=1).err


@pytest.mark.parametrize(
    ("sheet", "verb"),
    [
        (weapon(type="ranged"), "shoot"),
        ({"spells": ["Ember"], "str": 6}, "cast"),
        ({"spells": ["Ember"], "str": 5}, "attack"),
    ],
)
def test_suggestions_shoot_when_able_and_cast_without_dying(sheet, verb):
    assert Play(new("terrisi", {"A": sheet, "B": {}})).do("start", "next")["A"].order.verb == verb
