"""A fight that is open for play, and the commands that can be typed at it."""

from pathlib import Path

from affray_rules.decide import commands_of
from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.errors import Refusal
from affray_rules.language.command import Call, Command, parse
from affray_rules.party.members import CAUGHT_UP
from affray_rules.text import Line
from affray_saves.fights.replaying import Saved
from affray_saves.fights.savefile import SaveFile
from affray_saves.files.decoding import storable
from affray_saves.party import parties, records
from affray_saves.party.link import PartyLink
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.open_fight import Faces, OpenFight


class Session(OpenFight):
    def __init__(self, file: SaveFile, saved: Saved) -> None:
        super().__init__(file, saved)
        self.commands: dict[str, Command] = commands_of(saved.history.game) | SESSION_COMMANDS
        self._link: PartyLink | None = None
        self._is_behind = False
        self._warnings: list[str] = []
        self._told: set[str] = set()  # Of the library's warnings.

    def new_warnings(self) -> list[str]:
        """What the GM should be told, and has not been yet."""
        of_the_library = [each for each in self.library.warnings if each not in self._told]
        self._told.update(of_the_library)
        new, self._warnings = self._warnings + of_the_library, []
        return new

    def register(self) -> None:
        super().register()
        if self._link:
            self._link.moved()
        elif self.saved.party and not self.saved.header.forked_from:
            try:
                self._link_to_the_party()
            except Refusal as refusal:
                self._warnings.append(f"This fight will change nothing in its party. {refusal}")

    def _link_to_the_party(self) -> None:
        if not (name := records.name_for(self.saved)):
            raise parties.no_such(self.saved.party)
        party = records.brought_up_to_date(records.read(name, self.history.game))
        self._link = PartyLink(self.saved, party)
        # With steps to redo, a new one would take their place, so it waits for the GM's next.
        self._is_behind = self.history.position < len(self.history.steps) - 1
        if not self._is_behind:
            self._catch_up()

    def _catch_up(self) -> None:
        draft, self._is_behind = Draft(self.fight.copy(), RandomDice()), False
        self._warnings += self._link.catch_up(draft) if self._link else []
        if draft.events:
            self._commit(CAUGHT_UP, draft)

    def save(self) -> None:
        if self._link:
            self._warnings += self._link.before_saving(self.file)
        super().save()
        if self._link:
            self._link.after_saving(not self.file.unsaved)

    def close(self) -> None:
        super().close()
        link, self._link = self._link, None
        self._warnings += link.close() if link else []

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
        if call.command.name not in commands_of(fight.game):
            said: list[Line] = call.command.run(self, *call.arguments())
            return said
        if call.command.revises:
            return self.revise(call.run)
        if self._is_behind:
            self._catch_up()
            return self.run(text, answers)
        return self.take_step(text, fight, call.run, answers)
