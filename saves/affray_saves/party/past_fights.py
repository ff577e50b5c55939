"""Finding the fights that a party has been in, wherever they now are."""

from datetime import timedelta
from functools import cache
from pathlib import Path

from affray_rules.errors import Refusal
from affray_saves.fights import catalog, loading
from affray_saves.fights.catalog import Listed
from affray_saves.fights.replaying import Saved
from affray_saves.party.records import Party

BETWEEN_EVENINGS = timedelta(hours=8)


def find(party: Party) -> tuple[list[Listed], list[str]]:
    """Its fights in the order that they were played, and the titles of those that are gone."""

    @cache
    def by_identity() -> dict[str, Listed]:
        """Every save is looked at only once one of them turns out to have moved."""
        listed = sorted(catalog.saved_fights(), key=lambda fight: fight.last_played)
        return {fight.header.identity: fight for fight in listed if fight.header}

    found, missing = [], []
    for each in party.fights:
        there = catalog.describe(Path(each.path))
        is_it = there.header and there.header.identity == each.fight
        if fight := there if is_it else by_identity().get(each.fight):
            found.append(fight)
        else:
            missing.append(each.title)
    return found, missing


def of_the_last_evening(fights: list[Listed]) -> list[Listed]:
    """The last fight, and those before it back to a long break."""
    first = len(fights) - 1
    while (
        first > 0
        and abs(fights[first].last_played - fights[first - 1].last_played) < BETWEEN_EVENINGS
    ):
        first -= 1
    return fights[first:]


def loaded(fights: list[Listed]) -> tuple[list[Saved], list[str]]:
    """Those that open, and the titles of those that do not."""
    opened, damaged = [], []
    for fight in fights:
        try:
            opened.append(loading.load(fight.path))
        except Refusal:
            damaged.append(fight.title)
    return opened, damaged
