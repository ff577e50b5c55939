"""A fight that is open for play, and the commands that can be typed at it."""

from pathlib import Path

from affray_rules.decide import commands_of
from affray_rules.language.command import Call, Command, parse
from affray_rules.text import Line
from affray_saves.documents import storable
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.open_fight import Faces, OpenFight
from affray_saves.replaying import Saved
from affray_saves.savefile import SaveFile


class Session(OpenFight):
    def __init__(self, file: SaveFile, saved: Saved) -> None:
        super().__init__(file, saved)
        self.commands: dict[str, Command] = commands_of(saved.history.game) | SESSION_COMMANDS

    @staticmethod
    def open(path: Path) -> "Session":
        file = SaveFile(path)
        session = Session(file, file.open())
        session.register()
        return session

    def parse(self, text: str) -> Call:
        """Read as much of a command as there is, without doing it."""
        return parse(storable(text), self.commands, self.fight, self.library)

    def run(self, text: str, answers: Faces | None = None) -> list[Line]:
        """Do one command, and return its lines. Look at `file.problem` before showing them."""
        text, fight = storable(text).strip(), self.fight.copy()
        call = parse(text, self.commands, fight, self.library)
        if call.command.name in SESSION_COMMANDS:
            said: list[Line] = call.command.run(self, *call.arguments())
            return said
        return self.take_step(text, fight, call.run, answers)
