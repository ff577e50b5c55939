"""A party that is open between fights, and the commands that can be typed at it."""

from functools import partial

from affray_rules.engine.game import Game
from affray_rules.language.command import command
from affray_rules.language.slots import Rest
from affray_rules.party import disputes
from affray_rules.text import Line
from affray_saves.edits import party_edits
from affray_saves.fights import now_playing
from affray_saves.fights.savefile import SaveFile
from affray_saves.party import parties, records
from affray_saves.party.records import Party
from affray_saves.play.corrections import CORRECTIONS
from affray_saves.play.open_fight import Work
from affray_saves.play.session import Session

ONLY_IN_A_FIGHT = {
    *("start", "next", "round", "end", "init", "flee", "react", "condition", "clear"),
    *("wave", "surprise", "title"),
    *("party", "prepare", "saveas"),
    *CORRECTIONS,
}
ORDERS_THAT_WORK_AT_ONCE = {"cast", "read", "aid"}
"""Other orders wait for a turn, which a party between fights never has."""


def _settle(session: "PartySession", typed: str, accepted: bool) -> list[Line]:
    name = disputes.name_meant(session.history, typed)
    words = f"{'accept' if accepted else 'decline'} {name}"
    settle = partial(disputes.settle, record=session.history, name=name, accepted=accepted)
    return session.take_step(words, settle, {})


@command(
    "accept", Rest("who"), topic="Party", about="Take in the change that is held back for someone"
)
def accept(session: "PartySession", name: str) -> list[Line]:
    return _settle(session, name, accepted=True)


@command(
    "decline", Rest("who"), topic="Party", about="Drop the change that is held back for someone"
)
def decline(session: "PartySession", name: str) -> list[Line]:
    return _settle(session, name, accepted=False)


PARTY_COMMANDS = {"accept": accept, "decline": decline}


class PartySession(Session):
    """A session whose save is a party's record. The app rolls, unless it is told otherwise."""

    def __init__(self, file: SaveFile, party: Party) -> None:
        super().__init__(file, party.saved)
        self.party, self.mode = party, "app"
        self.commands = {
            name: known
            for name, known in self.commands.items()
            if name not in ONLY_IN_A_FIGHT
            and (known.topic != "Orders" or name in ORDERS_THAT_WORK_AT_ONCE)
        } | PARTY_COMMANDS

    @staticmethod
    def of(name: str, game: Game | None = None, encoding: str = "") -> "PartySession":
        """Open a party. Given its game, one that does not exist is made."""
        if game and not parties.exists(name):
            name = party_edits.create(name, game)
        party = records.read_and_record(name, game, encoding)
        file = SaveFile(party.path)
        party.saved = file.open()
        records.take_in(party, file)  # There is something only if the record cannot be written.
        return PartySession(file, party)

    def begin(self, text: str) -> Work:
        # A fight in another Affray may have changed someone since the last command.
        if not self.history.can_redo:
            records.take_in(self.party, self.file)
        return super().begin(text)

    def save(self) -> None:
        """Save the record. A party is no fight for `watch` to follow, but the page shows it."""
        self.file.save(self.summary())
        self.offer_to_players()

    def offer_to_players(self) -> None:
        """Have the players' page show this party, unless it is following an undecided fight."""
        now_playing.note_party(self.file.path.resolve())

    def show_to_players(self) -> None:
        now_playing.turn_to_party(self.file.path.resolve())
