"""Random campaigns against a simple model: no change to a member is lost without a word."""

import shutil
from random import Random
from unittest.mock import patch

import pytest

from affray_rules.party.disputes import held_back
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.fights.savefile import SaveFile
from affray_saves.files import places
from affray_saves.party import notes, records
from affray_saves.play import starting
from affray_saves.play.party_session import PartySession
from affray_saves.play.session import Session

NAMES = ("Al", "Bo", "Cy")


class Killed(BaseException):
    pass


def healths(fight):
    return {one.name: one.health for one in fight.everyone.values() if one.sheet.player}


class Campaign:
    """`party` is the model: what each member's health should be."""

    def __init__(self, seed):
        self.random, self.fights, self.count = Random(seed), [], 0
        with PartySession.of("P", starting.game_named("freeform")) as session:
            for name in NAMES:
                session.run(f"add {name} hp 5000")
        self.party = dict.fromkeys(NAMES, 5000)
        self.touched = set()  # The fights that are certainly no longer plans, or may not be.

    def new_path(self):
        self.count += 1
        return places.fights() / f"f{self.count}.toml"

    def hurt(self):
        return f"hurt {self.random.choice(NAMES)} {self.random.randint(1, 20)}"

    def make(self):
        setup = starting.FightSetup(party="P")
        with starting.new_fight(setup, Config(), self.new_path()) as session:
            assert healths(session.fight) == self.party and setup.origin
            self.fights.append(session.file.path)

    def play(self, kill=""):
        path = self.random.choice(self.fights)
        session = Session.open(path)
        if path not in self.touched:
            assert healths(session.fight) == self.party
        self.touched.add(path)
        could_undo = session.history.in_effect[-1].command.startswith("hurt")
        command = "undo" if could_undo and self.random.random() < 0.4 else self.hurt()
        if command != "undo":
            session.run("log A plan that had a step to redo catches up here.")
        before = healths(session.fight)
        if kill:
            self.run_and_die(session, command, kill)
        else:
            session.run(command)
        said = " ".join(session.new_warnings())
        # An abandoned fight is never closed in good order.
        (session.file if kill or self.random.random() < 0.3 else session).close()
        self.expect(before, healths(loading.load(path).history.now), said)

    @staticmethod
    def run_and_die(session, command, when):
        save = SaveFile.save

        def dying(file, summary):
            if when == "after":
                save(file, summary)
            raise Killed

        with patch.object(SaveFile, "save", dying), pytest.raises(Killed):
            session.run(command)

    def expect(self, before, after, said):
        for name in (name for name in NAMES if before[name] != after[name]):
            # A copy of a fight that repeats its change may be heard only once.
            is_repeated = self.party[name] == after[name] and f"accept {name}" not in said
            if self.party[name] == before[name] or is_repeated:
                self.party[name] = after[name]
                continue
            assert f"accept {name}" in said
            word = self.random.choice(("accept", "decline"))
            with PartySession.of("P") as session:
                assert healths(session.fight) == self.party
                session.run(f"{word} {name}")
            if word == "accept":
                self.party[name] = min(5000, self.party[name] + after[name] - before[name])

    def kill_before_the_save(self):
        self.play("before")

    def kill_after_the_save(self):
        self.play("after")

    def edit(self):
        command = self.hurt()
        with PartySession.of("P") as session:
            session.run(command)
        self.party[command.split()[1]] -= int(command.split()[2])

    def fork(self):
        saved = loading.load(self.random.choice(self.fights))
        with starting.fork(saved, saved.history.position) as session:
            session.run(self.hurt())

    def copy(self):
        old = self.random.choice(self.fights)
        self.fights.append(shutil.copy(old, self.new_path()))
        if old in self.touched:
            self.touched.add(self.fights[-1])
        return old

    def move(self):
        self.delete(self.copy())

    def delete(self, path=None):
        self.fights.remove(path := path or self.random.choice(self.fights))
        path.unlink()


@pytest.mark.parametrize("seed", range(12))
def test_no_change_to_a_member_is_lost_without_a_word(seed, monkeypatch):
    monkeypatch.setattr(notes, "SECONDS_TO_SAVE", -1)
    campaign = Campaign(seed)
    deeds = (
        "make play play play edit fork copy move delete kill_before_the_save kill_after_the_save"
    )
    for _ in range(40):
        getattr(campaign, campaign.random.choice(deeds.split()) if campaign.fights else "make")()
        history = records.read("P").saved.history
        assert (healths(history.now), held_back(history)) == (campaign.party, [])
