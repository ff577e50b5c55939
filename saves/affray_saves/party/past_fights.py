"""Finding the fights that a party has been in, wherever they now are."""

from datetime import timedelta
from functools import cache
from pathlib import Path, PureWindowsPath

from affray_rules.engine.events.party import Returned
from affray_rules.errors import Refusal
from affray_saves.fights import catalog, loading
from affray_saves.fights.catalog import ListedFight
from affray_saves.fights.replaying import SavedFight
from affray_saves.files import places
from affray_saves.party.records import Party

BETWEEN_EVENINGS = timedelta(hours=8)


def find(party: Party) -> tuple[list[ListedFight], list[str]]:
    """Return its fights in the order that they were played, and the titles of those now gone."""

    @cache
    def by_identity() -> dict[str, ListedFight]:
        # Every save is looked at only once one of them turns out to have moved.
        listed = sorted(catalog.saved_fights(), key=lambda fight: fight.last_played)
        return {fight.header.identity: fight for fight in listed if fight.header}

    found, missing = [], []
    for returned in party.fights:
        if fight := _where_it_was(returned) or by_identity().get(returned.fight):
            found.append(fight)
        else:
            missing.append(returned.title)
    return found, missing


def _where_it_was(returned: Returned) -> ListedFight | None:
    """Look under a fight's last name: first in this home, since the record may be from another."""
    file_name = PureWindowsPath(returned.path).name  # This knows both kinds of slash.
    for path in (places.fights() / file_name, Path(returned.path)):
        fight = catalog.describe(path)
        if fight.header and fight.header.identity == returned.fight:
            return fight
    return None


def of_the_last_evening(fights: list[ListedFight]) -> list[ListedFight]:
    """Return the last fight, and those before it back to a long break."""
    for place in reversed(range(1, len(fights))):
        if abs(fights[place].last_played - fights[place - 1].last_played) >= BETWEEN_EVENINGS:
            return fights[place:]
    return fights


def loaded(fights: list[ListedFight]) -> tuple[list[SavedFight], list[str]]:
    """Open these fights. Return those that open, and the titles of those that are damaged."""
    opened, damaged = [], []
    for fight in fights:
        try:
            opened.append(loading.load(fight.path))
        except Refusal:
            damaged.append(fight.title)
    return opened, damaged
