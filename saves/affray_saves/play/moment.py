"""A session's fight as it stood just before one of its steps."""

from affray_rules.decide import commands_of, read_step
from affray_rules.language.command import Call
from affray_saves.files.decoding import storable
from affray_saves.play.open_fight import OpenFight


class Moment:
    """It reads commands as the session does, but as they would have been read before that step."""

    def __init__(self, session: OpenFight, step: int) -> None:
        self.fight = session.history.at(step - 1)
        self.commands = commands_of(self.fight.game)
        self.library = session.library

    def parse(self, text: str) -> Call:
        """Read as much of a command as there is, without doing it."""
        return read_step(storable(text), self.fight, self.library)
