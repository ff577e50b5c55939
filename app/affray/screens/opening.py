"""The routes that open a fight, whether it is saved or about to be made."""

from pathlib import Path

from affray import routes
from affray_rules.text import counted, listed
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.fights.catalog import ListedFight
from affray_saves.play import starting
from affray_saves.play.session import Session


def open_saved_fight(fight: ListedFight) -> routes.Live:
    """Open a saved fight, and return the route to it. A damaged one is recovered to a new file."""
    if fight.summary:
        return routes.Live(Session.open(fight.path))
    session = starting.recover(fight.path)
    steps = counted(session.history.position, "step")
    return routes.Live(session, (f"Recovered {steps} into {session.file.path}",))


def start_fight(
    setup: starting.FightSetup, config: Config, path: Path | None = None
) -> routes.Live:
    """Make a new fight, and return the route to it, with a warning of anyone who is hidden."""
    session = starting.new_fight(setup, config, path)
    if hidden := [one.name for one in session.fight if one.sheet.hidden]:
        key = config.keys.get("hide", "H")
        setup.warnings.append(
            f"Hidden from the players until you select them and press {key}: {listed(hidden)}"
        )
    return routes.Live(session, tuple(setup.warnings), setup.origin)


def open_review(fight: ListedFight) -> routes.Review:
    """Load a saved fight, and return the route to its review."""
    return routes.Review(loading.load(fight.path), fight.path)
