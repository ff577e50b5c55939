"""Random keys on every screen. The `home` fixture fails a test that logs an unexpected error."""

import shutil
from random import Random
from string import ascii_letters, digits

import pytest
from textual import events

from affray import keys, routes
from affray.screens import forecast
from affray.terminal.keyboard import event_for
from affray_rules.games import TITLES
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.play import starting
from support.fights import LONG, ROOT, write
from support.screens import Screen

pytestmark = pytest.mark.slow

KEYS = [
    *ascii_letters.replace("F", ""),
    *digits,
    *'+-=[]<>:?/!"@*,.;#&龍\u0301',
    *sorted(keys.NAMED_KEYS),
]
KEYS += ["space"] * 25 + ["enter"] * 20 + ["escape"] * 8 + [*"abcdefg123"] * 3 + ["down", "tab"] * 4
FORM_KEYS = ["tab", "down"] * 12 + [
    "space",
    "enter",
    "delete",
    "up",
    "pagedown",
    "1",
    "a",
    "[",
    "e",
] * 2
SIZES = [(20, 5), (21, 7), (40, 12), (59, 30), (60, 16), (80, 24), (120, 40), (200, 50), (170, 16)]
AWKWARD = {"name": "龍\x1b[2J[/]e\u0301\t" + "long " * 150, "notes": "\x07\n[b]" + "x" * 900}
BURSTS, IN_A_BURST = 40 if LONG else 8, 10


def opening(name):
    if name in (*TITLES, "form"):
        return lambda: routes.Live(starting.demo("tnt" if name == "form" else name))
    document = {"title": AWKWARD["name"], "rules": "terrisi"}
    document["combatant"] = [AWKWARD | {"player": True}, AWKWARD, {"from": "orc", "count": 30}]
    setup = starting.FightSetup(encounter=write(places.encounters() / "odd.toml", document))
    shutil.copytree(ROOT / "saves/examples", places.fights())
    with starting.new_fight(setup, Config()) as session:
        session.run("round")
    return {
        "home": routes.Home,
        "awkward": lambda: routes.Live(starting.new_fight(setup, Config())),
        "review": lambda: routes.Review(loading.load(session.file.path), session.file.path),
        "watch": lambda: routes.Watch(Follower(session.file.path)),
    }[name]


def random_input(screen, random, choices):
    x, y = (random.randrange(length) for length in screen.app.size)
    match random.randrange(30):
        case 0 | 1:
            return [screen.mouse(kind, x, y) for kind in (events.MouseDown, events.MouseUp)]
        case 2:
            return [
                screen.mouse(random.choice([events.MouseScrollUp, events.MouseScrollDown]), x, y)
            ]
        case 3:
            return [events.Paste("q\n\x1b[b]")]
    return [event_for(random.choice(choices))]


@pytest.mark.parametrize("seed", range(20 if LONG else 1))
@pytest.mark.parametrize("name", [*TITLES, "form", "awkward", "home", "review", "watch"])
def test_no_keys_at_any_size_break_a_screen(name, seed):
    random, first = Random(f"{name}{seed}"), opening(name)
    screen = Screen(first())
    for burst in range(BURSTS):
        if burst % 3 == 0:
            screen.resize(*random.choice(SIZES))
        choices = FORM_KEYS if name == "form" else KEYS
        screen.send(*(e for _ in range(IN_A_BURST) for e in random_input(screen, random, choices)))
        if screen.has_left:
            screen.close()
            screen = Screen(first())
        assert "\x1b" not in screen.text


def test_the_forecast_fills_in_at_any_size_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(forecast, "FIGHTS", 50)
    screen = Screen(opening("tnt")()).press("F")
    screen.top.thread.join()
    screen.wait(screen.top.poll)
    assert "50 fights" in screen and "±" in screen.row("party  ")
    for size in SIZES:
        assert "Forecast" in screen.resize(*size).press("<down>")

    monkeypatch.setattr(forecast, "FIGHTS", 1_000_000)
    thread = screen.press("\x1bF").top.thread
    assert "of 1,000,000" in screen and screen.press("\x1b ").last_command == "next"
    thread.join()
