"""A small campaign in the home folder: a party, two encounters, and one fight played."""

from affray_rules.games import game_named
from affray_saves.content import encounters
from affray_saves.content.config import Config
from affray_saves.edits import encounter_edits
from affray_saves.files import disk
from affray_saves.party import parties
from affray_saves.play import starting

PARTY = "The Lantern Company"


def prepare():
    game = game_named("terrisi")
    with starting.demo("terrisi") as session:
        disk.create(*parties.new_file(PARTY, game, session.history.at(0)))
    for title, foes in (("Toll bridge", {"Goblin": 2}), ("The old mill", {"Orc": 1, "Goblin": 3})):
        path = encounter_edits.create(game, title, PARTY)
        for row, (name, count) in enumerate(foes.items()):
            encounter_edits.add(path, name)
            encounter_edits.set_count(path, row, count)
    setup = starting.FightSetup(encounter=encounters.files()[-1], seed=3)
    with starting.new_fight(setup, Config()) as session:
        session.run("start")
        while session.fight.winner is None:
            session.run("next")
        session.run("end")
