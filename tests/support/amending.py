"""Line-ups and helpers for the tests of amending."""

from affray_rules.text import plain
from affray_saves.play.session import Session
from support.fights import Play, attack, lined_up

AXE = attack("1d12+3", bonus=5)
TWICE = AXE | {"multiattack": ["Axe", "Axe"]}
DRAGON = {"counters": [{"name": "Legendary resistance", "uses": 3, "resists": True}], "hp": 90}


def fifth(**sheets):
    """A goes first, then B, then C."""
    numbers = {"A": {"initiative": 20}, "B": {"initiative": 15}, "C": {"initiative": 5}}
    sheets = {name: numbers.get(name, {}) | sheets.get(name, {}) for name in numbers | sheets}
    return lined_up("5e", **sheets).do("start")


def report(play, command, **dice):
    return [plain(words) for words in play.replies(command, **dice)]


def health(play):
    return [one.health for one in play.fight]


def by_the_app(play):
    return Play(play.session, "app")


def reopened(play):
    play.session.close()
    return Play(Session.open(play.session.file.path), play.session.mode)
