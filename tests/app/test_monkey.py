"""Random keys on every screen. The `home` fixture fails a test that logs an unexpected error."""

import shutil
from random import Random
from string import ascii_letters, digits

import pytest

from affray import keys
from affray.pages import forecast
from affray.pages.home import Home
from affray.pages.live import Live
from affray.pages.review import Review
from affray.pages.watch import Watch
from affray_saves import loading, places
from affray_saves.following import Follower
from affray_saves.play import starting
from support.fights import LONG, ROOT, write
from support.screens import Screen

KEYS = [
    *ascii_letters.replace("F", ""),
    *digits,
    *'+-=[]<>:?/!"@*,龍\u0301',
    *sorted(keys.NAMED_KEYS),
]
KEYS += ["space"] * 25 + ["enter"] * 20 + ["escape"] * 8 + [*"abcdefg123"] * 3 + ["down", "tab"] * 4
SIZES = [(20, 5), (21, 7), (40, 12), (59, 30), (60, 16), (80, 24), (120, 40), (200, 50), (170, 16)]
AWKWARD = {"name": "龍\x1b[2J[/]e\u0301\t" + "long " * 150, "notes": "\x07\n[b]" + "x" * 900}
PRESSES = 350


def opening(name):
    if name in ("terrisi", "tnt", "freeform"):
        return lambda desk: Live(desk, starting.demo(name))
    document = {"title": AWKWARD["name"], "rules": "terrisi"}
    document["combatant"] = [AWKWARD | {"player": True}, AWKWARD, {"from": "orc", "count": 30}]
    plan = starting.FightSetup(encounter=write(places.encounters() / "odd.toml", document))
    shutil.copytree(ROOT / "saves/examples", places.fights())
    with starting.new_fight(plan, Screen(Home).desk.config) as session:
        session.run("round")
    return {
        "home": Home,
        "awkward": lambda desk: Live(desk, starting.new_fight(plan, desk.config)),
        "review": lambda desk: Review(desk, loading.load(session.file.path)),
        "watch": lambda desk: Watch(desk, Follower(session.file.path)),
    }[name]


@pytest.mark.parametrize("seed", range(60 if LONG else 2))
@pytest.mark.parametrize(
    "name", ["terrisi", "tnt", "freeform", "awkward", "home", "review", "watch"]
)
def test_no_keys_at_any_size_break_a_screen(name, seed):
    random, first_page = Random(f"{name}{seed}"), opening(name)
    screen = Screen(first_page)
    desk = screen.desk
    for press in range(PRESSES):
        if press % 25 == 0:
            screen.size = random.choice(SIZES)
        x, y = (random.randrange(length) for length in screen.size)
        match random.randrange(40):
            case 0:
                desk.click(x, y)
            case 1:
                desk.scroll(x, y, random.choice([-2, 2]))
            case 2:
                desk.paste("q\n\x1b[b]")
            case _:
                desk.press(random.choice(KEYS))
        if not desk.pages:
            desk.open(first_page(desk))
        if desk.page.pulse:
            desk.tick()
        assert "\x1b" not in screen.text
    desk.close_all()


def test_the_forecast_fills_in_at_any_size_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(forecast, "FIGHTS", 50)
    screen = Screen(opening("tnt")).press("F")
    assert "0 of 50" in screen
    screen.desk.page.thread.join()
    screen.desk.tick()
    assert "50 fights" in screen and "±" in screen.row("party")
    for screen.size in SIZES:
        assert screen.press("<down>").rows

    monkeypatch.setattr(forecast, "FIGHTS", 1_000_000)
    thread = screen.press("\x1bF").desk.page.thread
    assert screen.press("\x1b ").last_command == "next"
    thread.join()
