"""Commands that are not steps. Each takes the session, and returns the lines to show."""

from pathlib import Path

from affray_rules.dice.sources import DICE_MODES, DiceMode
from affray_rules.engine.fight import GM, Combatant
from affray_rules.engine.naming import kind_of
from affray_rules.errors import Refusal
from affray_rules.language.command import command
from affray_rules.language.slots import Choice, Option, Rest, Who
from affray_rules.text import Line, line
from affray_saves.content import encounters
from affray_saves.content.libraries import UserLibrary
from affray_saves.edits.shelving import describe_replacements, shelve
from affray_saves.fights import catalog
from affray_saves.files import disk, file_names, places
from affray_saves.party import parties
from affray_saves.play.open_fight import OpenFight

MODES = {
    "app": "the app rolls everything",
    "players": "players roll their own dice",
    "table": "all dice are rolled at the table",
    "totals": "players roll their own dice, and call the total or the successes",
}


@command("undo", topic="Play", about="Take back the last step, or the last amendment")
def undo(session: OpenFight) -> list[Line]:
    return session.undo()


@command("redo", topic="Play", about="Take the undone step again")
def redo(session: OpenFight) -> list[Line]:
    return session.redo()


@command("reroll", topic="Play", about="The last step again, with fresh app dice")
def reroll(session: OpenFight) -> list[Line]:
    return session.reroll()


@command(
    "dice",
    Who("who", other="gm"),
    Rest("faces", optional=True, example="66541"),
    topic="Rolls",
    about="Hold the faces, or `total N [natural N]`, for someone's next roll. Alone, it lets go",
)
def dice(session: OpenFight, one: Combatant | None, faces: str | None) -> list[Line]:
    tag = one.tag if one else GM
    if faces:
        session.held.setdefault(tag, []).append(faces)
    else:
        session.held.pop(tag, None)
    return []


@command(
    "mode",
    Choice("mode", lambda scope: [Option(mode, MODES[mode]) for mode in DICE_MODES]),
    topic="Rolls",
    about="Who rolls the dice: app, players, table or totals",
)
def mode(session: OpenFight, chosen: DiceMode) -> list[Line]:
    session.mode = session.saved.mode = chosen
    session.record_without_a_step("mode", dice=chosen)
    return [line(f"Dice: {MODES[chosen]}")]


@command(
    "keep",
    Who("who"),
    topic="Files",
    about="Save a monster or a character to your library",
)
def keep(session: OpenFight, one: Combatant) -> list[Line]:
    sheet = one.sheet.as_template().replace(name=kind_of(one.name))
    library = UserLibrary(session.history.game)
    replaced = describe_replacements(library, [sheet]).values()
    paths = shelve(library, [sheet], sheet.name)
    session.library = UserLibrary(session.history.game)
    return [line(f"{sheet.name} is in your library: {paths[0]}"), *map(line, replaced)]


@command("prepare", Rest("title"), topic="Files", about="Save the starting line-up as an encounter")
def prepare(session: OpenFight, title: str) -> list[Line]:
    history = session.history
    steps_before_the_start = [step for step in history.in_effect if step.round == 0]
    line_up = history.at(max(0, len(steps_before_the_start) - 1))
    path = encounters.write(line_up, title)
    return [line(f"The line-up is saved as {path}")]


@command("party", Rest("name"), topic="Files", about="Name these player characters as a party")
def party(session: OpenFight, name: str) -> list[Line]:
    """Make a party's file, and tie this fight to it. If that cannot be saved, undo both."""
    if session.saved.header.forked_from or catalog.is_demo(session.file.path):
        raise Refusal("A demo or a what-if fork cannot carry a party on.")
    if session.saved.party:
        raise Refusal(f"This fight already belongs to the party {session.saved.party}.")
    path, text = parties.new_file(name, session.history.game, session.fight)
    disk.create(path, text)
    go_back = session.file.checkpoint()
    session.saved.party = path.stem
    session.record_without_a_step("party", party=path.stem)
    if problem := session.file.problem:
        session.saved.party = ""
        go_back()
        disk.remove(path)
        session.save()  # The save may have failed only after its rename.
        raise disk.FileProblem(session.file.path, f"{problem} The party is not made.")
    session.register()
    return [line(f"The party {name} carries on from this fight: {path}")]


@command("saveas", Rest("file"), topic="Files", about="Save to a new file, and carry on there")
def save_as(session: OpenFight, name: str) -> list[Line]:
    path: Path = file_names.locate(name, places.fights())
    session.file = session.file.save_as(path, session.summary())
    session.register()
    return [line(f"Now saving to {path}")]


SESSION_COMMANDS = {
    known.name: known for known in (undo, redo, reroll, dice, mode, keep, prepare, party, save_as)
}
