"""Bringing player characters from one fight to the next.

There is one mechanism: they come as they stand at the end of an earlier fight. A party's file
holds only starting sheets, for those who have not fought yet, and play never writes to it.
"""

import re
from contextlib import suppress
from datetime import UTC
from pathlib import Path

from affray_rules.engine.events.roster import Joined
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game
from affray_rules.engine.naming import tag_for
from affray_rules.errors import Refusal, hint, quoted
from affray_saves import catalog, disk, encounters, layout, places
from affray_saves.catalog import Listed
from affray_saves.encounters import Encounter


def survivors(fight: Fight) -> list[Joined]:
    """Fear and flight end with the fight. The dead and the dismissed come along, but stay out."""
    everyone = [*fight, *(one for one in fight.everyone.values() if not one.present)]
    return [
        Joined(
            who=tag_for(number),
            sheet=one.sheet.written(),
            member=one.member,
            status="fighting" if one.status in ("frozen", "fled") else one.status,
            for_the_record=one.dismissed or one.status == "dead",
        )
        for number, one in enumerate(one for one in everyone if one.sheet.player)
    ]


def _files() -> list[Path]:
    return places.files_in(places.parties(), places.SUFFIX, *encounters.SPREADSHEETS)


def names() -> list[str]:
    return [path.stem for path in _files()]


def file_of(name: str) -> Path:
    for path in _files():
        if places.slug(path.stem) == places.slug(name):
            return path
    path = places.locate(name, places.parties())
    if not path.is_file():
        raise Refusal(
            f"There is no party {quoted(name)} in {places.parties()}. {hint(name, names())}"
        )
    return path


def load(name: str, game: Game | None, encoding: str = "") -> Encounter:
    path = file_of(name)
    party = encounters.load(path, game, encoding)
    party.party = path.stem
    party.combatants = [(sheet.replace(player=True), count) for sheet, count in party.combatants]
    return party


def _party_of(fight: Listed) -> str:
    """A damaged fight counts too, so that a party is never quietly taken from the one before."""
    if fight.header and fight.summary:
        return "" if fight.header.forked_from else fight.summary.party
    with suppress(Refusal):
        text = disk.read(fight.path, layout.MOST_BYTES).decode(errors="replace")
        if "\nforked_from = " not in text:
            return str(max(re.findall(r'^party = "(.*)"', text, re.MULTILINE), key=len, default=""))
    return ""


def latest_fight(party: str, warnings: list[str]) -> Path | None:
    wanted = places.slug(party)
    named = ((fight, _party_of(fight)) for fight in catalog.saved_fights())
    theirs = [fight for fight, name in named if name and places.slug(name) == wanted]
    # A recovered or moved copy has its original's date, and is the one played last.
    latest = max(theirs, key=lambda fight: (fight.when, fight.last_played), default=None)
    since = latest.when.astimezone(UTC).isoformat() if latest else ""
    warnings += [
        f"A later fight of {party} is missing: {lost.path}. If it was moved, open it once to play."
        for lost in catalog.pointers()
        if lost.party == wanted and lost.created > since
    ]
    return latest.path if latest else None


def found(name: str, fight: Fight) -> Path:
    members = [one.sheet.fresh().replace(name=one.member) for one in fight if one.sheet.player]
    if not members:
        raise Refusal("There are no player characters here to make a party of.")
    path = next(places.names_in(places.parties(), name))
    disk.create(path, encounters.text_of({"title": name, "rules": fight.game.name}, members))
    return path
