"""Bringing player characters from one fight to the next.

There is one mechanism: they come as they stand at the end of an earlier fight. A party's file
holds only starting sheets, for those who have not fought yet, and play never writes to it.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from affray_rules.engine.fight import Fight, Status
from affray_rules.engine.game import Game
from affray_rules.engine.model import Sheet
from affray_rules.errors import Refusal, hint, quoted
from affray_saves import catalog, disk, encounters, loading, places
from affray_saves.catalog import Listed
from affray_saves.encounters import Encounter


class Member(NamedTuple):
    sheet: Sheet
    member: str = ""
    status: Status = "fighting"


def survivors(fight: Fight[Any]) -> list[Member]:
    """Fear and flight end with the fight. Death, and being out cold, do not."""
    everyone = [*fight, *(one for one in fight.everyone.values() if not one.present)]
    return [
        Member(
            one.sheet, one.member, "fighting" if one.status in ("frozen", "fled") else one.status
        )
        for one in everyone
        if one.sheet.player
    ]


def names() -> list[str]:
    return [path.stem for path in places.files_in(places.parties())]


def file_of(name: str) -> Path:
    for path in places.files_in(places.parties()):
        if places.slug(path.stem) == places.slug(name):
            return path
    path = places.locate(name, places.parties())
    if not path.is_file():
        raise Refusal(
            f"There is no party {quoted(name)} in {places.parties()}. {hint(name, names())}"
        )
    return path


def load(name: str, game: Game[Any] | None) -> Encounter:
    path = file_of(name)
    party = encounters.load(path, game)
    party.party = path.stem
    party.combatants = [(sheet.but(player=True), count) for sheet, count in party.combatants]
    return party


def _party_of(fight: Listed) -> str:
    if fight.summary:
        return fight.summary.party
    with suppress(Refusal):
        return loading.salvage(fight.path).party
    return fight.header.party if fight.header else ""


def latest_fight(party: str) -> Path | None:
    """A damaged one counts too, so that the party is never quietly taken from the one before."""
    theirs = [
        fight
        for fight in catalog.saved_fights()
        if fight.header and not fight.header.forked_from and _party_of(fight)
        if places.slug(_party_of(fight)) == places.slug(party)
    ]
    # A recovered or moved copy has its original's date, and is the one played last.
    latest = max(theirs, key=lambda fight: (fight.when, fight.last_played), default=None)
    return latest.path if latest else None


def found(name: str, fight: Fight[Any]) -> Path:
    members = [member.sheet.fresh().but(name=member.member) for member in survivors(fight)]
    if not members:
        raise Refusal("There are no player characters here to make a party of.")
    path = next(places.names_in(places.parties(), name))
    disk.create(path, encounters.text_of({"title": name, "rules": fight.game.name}, members))
    return path
