"""Random campaigns: no change to a member is lost, doubled or against the rules without a word."""

import shutil
from collections import Counter
from random import Random
from typing import NamedTuple

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import game_named
from affray_rules.party.disputes import held_back
from affray_rules.text import plain
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.files import places
from affray_saves.party import records
from affray_saves.play import starting
from affray_saves.play.party_session import PartySession
from affray_saves.play.session import Session
from support.fights import LONG
from support.mishaps import on_another_machine, read_only, run_and_die

pytestmark = pytest.mark.slow

NAMES, GEMS, FULL, PURSE = ("Al", "Bo", "Cy"), ("Ruby", "Opal", "Jade"), 60, 100_000
DEEDS = ["make", "edit", "fork", "copy", "move", "delete", "copy_the_record", *["play"] * 5]
DEEDS += ["kill_before_the_save", "kill_after_the_save", "play_away", "play_read_only"]
SEEDS = range(200 if LONG else 6)


class State(NamedTuple):
    health: int
    status: str
    coin: int
    loot: tuple[str, ...]


def states(fight):
    players = (one for one in fight.everyone.values() if one.sheet.player)
    return {c.name: State(c.health, c.status, c.sheet.coin, c.sheet.loot) for c in players}


class Campaign:
    """It does deeds at random. A subclass is told of each step, and says what should come of it."""

    def __init__(self, seed):
        self.random, self.fights, self.count = Random(seed), [], 0
        with PartySession.of("P", game_named("5e")) as session:
            for name, gem in zip(NAMES, GEMS, strict=True):
                for command in (f"add {name} hp {FULL} coin {PURSE}", f"loot {name} {gem}"):
                    session.run(command)
            self.party = states(session.fight)

    def go_on(self):
        getattr(self, self.random.choice(DEEDS) if self.fights else "make")()

    def new_path(self):
        self.count += 1
        return places.fights() / f"f{self.count}.toml"

    def command_for(self, fight):
        """A wound can fell, but never kills: nobody is hit again once they are down."""
        one, other = self.random.sample(list(fight), 2)
        choices = [f"coin {one.name} {self.random.randint(1, 99)}"]
        choices += [f"hand {one.name} {gem} {other.name}" for gem in one.sheet.loot[:1]]
        if one.health > 0:
            choices += [f"hurt {one.name} {self.random.randint(10, FULL - 1)}"] * 2
        if one.health < FULL:
            choices += [f"heal {one.name} {self.random.randint(1, 40)}"]
        return self.random.choice(choices)

    def make(self):
        with starting.new_fight(starting.FightSetup(party="P"), Config(), self.new_path()) as fight:
            self.fights.append(fight.file.path)

    def take_a_step(self, path, kill=""):
        """Returns the members before and after it, and all that was said."""
        session = Session.open(path)
        last = session.history.in_effect[-1].command.split()[0]
        undoes = last in ("coin", "hand", "hurt", "heal") and self.random.random() < 0.3
        if not undoes:
            session.run("log A plan that had a step to redo catches up here.")
        before, command = (
            states(session.fight),
            "undo" if undoes else self.command_for(session.fight),
        )
        if kill:
            run_and_die(session, command, kill)
        else:
            session.run(command)
            # An abandoned fight is never closed in good order.
            (session.file if self.random.random() < 0.3 else session).close()
        return before, states(loading.load(path).history.now), " ".join(session.new_warnings())

    def play(self):
        self.heard(*self.take_a_step(self.random.choice(self.fights)))

    def kill_before_the_save(self):
        self.heard(*self.take_a_step(self.random.choice(self.fights), "before"))

    def kill_after_the_save(self):
        path = self.random.choice(self.fights)
        self.heard_late(path, *self.take_a_step(path, "after")[:2])

    def play_read_only(self):
        path = self.random.choice(self.fights)
        with read_only(places.parties()):
            before, after, _ = self.take_a_step(path)
        self.heard_late(path, before, after)

    def play_away(self):
        """The fight comes back, perhaps with the other machine's record, beside ours or over it."""
        path = self.random.choice(self.fights)
        with on_another_machine() as other:
            before, after, _ = self.take_a_step(other / "fights" / path.name)
        shutil.copy(other / "fights" / path.name, path)
        theirs, fate = other / "parties/p.record", self.random.choice(["left", "beside", "over"])
        if fate != "left":
            shutil.copy(
                theirs, places.parties() / ("p.record" if fate == "over" else "p (2).record")
            )
        self.heard_late(path, before, after, is_in_the_record=fate == "over")

    def heard_late(self, path, before, after, is_in_the_record=False):
        """Either the fight or the party is opened."""
        if is_in_the_record or self.random.random() < 0.5:
            party = records.read("P")
            said = party.warnings + party.disputes()
        else:
            with Session.open(path) as session:
                said = session.new_warnings()
        self.heard(before, after, " ".join(said))

    def edit(self):
        with PartySession.of("P") as session:
            before = states(session.fight)
            session.run(self.random.choice(["sleep", *[self.command_for(session.fight)] * 2]))
            self.edited(before, states(session.fight))

    def copy_the_record(self):
        """Whatever is done to the copy stays there."""
        name = f"backup{self.count}"
        self.count += 1
        shutil.copy(places.parties() / "p.record", places.parties() / f"{name}.record")
        assert f"{name}.record is a copy" in " ".join(records.read("P").warnings)
        if self.random.random() < 0.5:
            with PartySession.of(name) as session:
                session.run("coin Al 7")

    def fork(self):
        saved = loading.load(self.random.choice(self.fights))
        with starting.fork(saved, saved.history.position) as session:
            session.run(self.command_for(session.fight))

    def copy(self):
        old = self.random.choice(self.fights)
        self.fights.append(shutil.copy(old, self.new_path()))
        return old

    def move(self):
        self.delete(self.copy())

    def delete(self, path=None):
        self.fights.remove(path := path or self.random.choice(self.fights))
        path.unlink()


def settle(word, name):
    with PartySession.of("P") as session:
        return " ".join(map(plain, session.run(f"{word} {name}")))


class SettledAtOnce(Campaign):
    """`party` is an exact model, and whatever is held back is settled straight away."""

    def __init__(self, seed):
        super().__init__(seed)
        self.declined = []

    def edited(self, before, after):
        assert before == self.party
        self.party = after

    def heard(self, before, after, said):
        changed = {
            name: (before[name], after[name]) for name in NAMES if before[name] != after[name]
        }
        if all(self.party[name] == old for name, (old, _) in changed.items()):
            self.party |= {name: new for name, (_, new) in changed.items()}
            return
        if not held_back(records.read("P").saved.history):
            assert self.difference(after, before) in self.declined  # It only undid that.
            return
        assert "accept " in said and all(name in said for name in changed)
        word = self.random.choice(("accept", "decline"))
        log = settle(word, self.random.choice(list(changed)))
        if word == "decline":
            self.declined.append(self.difference(before, after))
        for name, (old, new) in changed.items() if word == "accept" else ():
            self.party[name] = self.with_the_change(self.party[name], old, new, log)

    @staticmethod
    def difference(before, after):
        pairs = ((name, zip(before[name], after[name], strict=True)) for name in NAMES)
        return [(name, old, new) for name, both in pairs for old, new in both if old != new]

    @staticmethod
    def with_the_change(now, old, new, log):
        health = max(0, min(FULL, now.health + new.health - old.health))
        loot = list(now.loot)
        for gem in (Counter(old.loot) - Counter(new.loot)).elements():
            if gem in loot:
                loot.remove(gem)
            else:
                assert f"no longer had {gem}" in log
        loot += (Counter(new.loot) - Counter(old.loot)).elements()
        status = "fighting" if health else "dying"
        return State(health, status, now.coin + new.coin - old.coin, tuple(loot))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_step_reaches_the_party_whole_or_is_held_back_with_a_word(seed):
    campaign = SettledAtOnce(seed)
    for _ in range(35):
        campaign.go_on()
        history = records.read("P").saved.history
        assert (states(history.now), held_back(history)) == (campaign.party, [])


class SettledInTheEnd(Campaign):
    """It only adds up the coin that every step has given, and lets held changes pile up."""

    def __init__(self, seed):
        super().__init__(seed)
        self.coin = Counter(dict.fromkeys(NAMES, PURSE))

    def heard(self, before, after, said=""):
        self.coin.update({name: after[name].coin - before[name].coin for name in NAMES})

    edited = heard


@pytest.mark.parametrize("seed", SEEDS)
def test_once_all_is_accepted_every_step_has_counted_exactly_once(seed):
    campaign = SettledInTheEnd(seed)
    for _ in range(35):
        campaign.go_on()
    log = ""
    while waiting := held_back(records.read("P").saved.history):
        log += settle("accept", campaign.random.choice(waiting).name)
    with pytest.raises(Refusal, match="Nothing is being held back"):
        settle("accept", "Al")
    party = states(records.read("P").saved.history.now)
    assert {name: state.coin for name, state in party.items()} == campaign.coin
    assert all((state.health > 0) == (state.status == "fighting") for state in party.values())
    gems = Counter(gem for state in party.values() for gem in state.loot)
    assert all(gems[gem] == 1 or f"no longer had {gem}" in log for gem in GEMS)
