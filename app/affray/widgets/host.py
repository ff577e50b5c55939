"""What screens and widgets may ask of the app."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, cast

from textual.dom import DOMNode

from affray.routes import Route
from affray.widgets.colours import Colours
from affray_saves.content.config import Config

if TYPE_CHECKING:
    from affray.page.process import PageProcess


class Host(Protocol):
    """The app as its screens and widgets see it, so that they need not import it."""

    config: Config
    keys: dict[str, str]  # The keys that the user has chosen, by action.
    colours: Colours
    page: "PageProcess | None"  # None unless the players' page is being served.

    def open(self, route: Route, replacing: int = 0) -> None:
        """Show a screen, after closing the top `replacing` screens."""

    def go_back(self) -> None:
        """Close the screen on top. Closing the last one leaves Affray."""

    def stop_the_page(self) -> None:
        """Stop serving the players' page, if it is being served."""

    def type_key(self, key: str) -> None:
        """Press a key for the user, ahead of any that are waiting."""

    def do_next(self, act: Callable[[], object]) -> None:
        """Do something as if a key had asked for it, ahead of any that are waiting."""


def host(node: DOMNode) -> Host:
    """Return the app that a screen or a widget is in."""
    return cast("Host", node.app)
