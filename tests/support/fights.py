"""Fights for tests: given these sheets, when these commands with these dice, then this."""

import os
from pathlib import Path

import pytest
import tomli_w

from affray_rules.errors import Refusal
from affray_rules.readers.state import state_of
from affray_rules.text import plain
from affray_saves.content.config import Config
from affray_saves.files import places
from affray_saves.play import starting

ROOT = Path(__file__).parents[2]
LONG = bool(os.environ.get("AFFRAY_LONG"))
SWORD = {"name": "Broadsword", "damage": 7}
DEFAULTS = {
    "terrisi": {"str": 7, "ws": 3, "bs": 5, "wp": 5, "toughness": 4, "wounds": 20}
    | {"morale": False, "weapons": [SWORD]},
    "tnt": {"class": "warrior", "con": 20},
    "freeform": {},
    "5e": {"hp": 30, "ac": 15, "initiative": 10},
    "old-school": {"hp": 6, "ac": 12},
}
ODD_NAMES = ['K\'ral "Red", Jr.', "Zoë", "龍", "007", "Orc [/]", "Orc [b", "@a", "a\\b*"]


def write(path, document):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(document if isinstance(document, str) else tomli_w.dumps(document), "utf-8")
    return path


def new(rules, sheets, settings=None, seed=1):
    """The first sheet is the player's."""
    combatants = [
        {"name": name, "player": not place} | ({} if "mr" in own else DEFAULTS.get(rules, {})) | own
        for place, (name, own) in enumerate(sheets.items())
    ]
    document = {"rules": rules, "settings": settings or {}, "combatant": combatants}
    path = write(places.encounters() / "test.toml", document)
    return starting.new_fight(starting.FightSetup(encounter=path, seed=seed), Config())


class Play:
    def __init__(self, session, mode="table"):
        self.session, session.mode = session, mode

    def do(self, *commands, **dice):
        """`A="654 41"` holds two rolls for A, and every held roll must be used."""
        *first, last = commands
        for command in first:
            self.session.run(command)
        self.replies(last, **dice)
        return self

    def replies(self, command, **dice):
        """Do one command as `do` does, and return the lines that it answers with."""
        for name, throws in dice.items():
            for faces in throws.split():
                self.session.run(f"dice {name} {faces}")
        lines = self.session.run(command)
        assert not self.session.held
        return lines

    def refuses(self, command, reason):
        before = self.session.history.position, self.fight.copy()
        with pytest.raises(Refusal, match=reason):
            self.session.run(command)
        assert (self.session.history.position, self.fight) == before
        return self

    @property
    def fight(self):
        return self.session.fight

    def __getitem__(self, name):
        return next(one for one in self.fight.everyone.values() if one.name == name)

    def json(self, name):
        return next(c for c in state_of(self.fight, 0)["combatants"] if c["name"] == name)

    def stats(self, name):
        return self.json(name)["stats"]

    @property
    def active(self):
        return self.fight.active and self.fight.active.name

    @property
    def order(self):
        return [c["name"] for c in state_of(self.fight, 0)["combatants"]]

    @property
    def log(self):
        steps = self.session.history.in_effect
        return "\n".join(plain(told.indented) for step in steps for told in step.log_lines)


def coming(play):
    """What Space will do, and its odds."""
    preview = play.fight.game.panes.preview(play.fight)
    return f"{plain(preview.what)} | {plain(preview.odds)}"


def started(rules, sheets, settings=None):
    """In round 1, with everyone passing until told otherwise."""
    sheets = {"A": {}, "B": {}} | sheets
    play = Play(new(rules, sheets, settings)).do("start")
    return play if rules == "freeform" else play.do("pass *")


def terrisi(settings=None, **sheets):
    return started("terrisi", sheets, settings)


def tnt(settings=None, **sheets):
    return started("tnt", {"A": {}, "B": {"mr": 100}} | sheets, settings)


def freeform(**sheets):
    numbered = {"A": {"initiative": 30}, "B": {"initiative": 20}, "C": {"initiative": 10}}
    return started(
        "freeform", {k: numbered.get(k, {}) | sheets.get(k, {}) for k in numbered | sheets}
    )


def lined_up(rules, settings=None, **sheets):
    """Not yet started. A is the player."""
    return Play(new(rules, {"A": {}, "B": {}} | sheets, settings))


def attack(damage="1d8+2", name="Axe", **fields):
    return {"attacks": [{"name": name, "damage": damage} | fields]}


def weapon(**fields):
    return {"weapons": [SWORD | fields]}


def mail(**fields):
    return {"armor": [{"name": "Mail", "bonus": 3, "hp": 5} | fields]}


def played_demo(rules="terrisi"):
    session = starting.demo(rules)
    while session.fight.winner is None:
        session.run("next")
    session.run("end")
    return session
