"""Makes every picture in this folder by playing the app by keys.

.venv/bin/python screenshots/make.py            the pictures kept here
.venv/bin/python screenshots/make.py --all DIR  every screen, size and theme, into DIR
"""

import asyncio
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

from affray.desk import Desk
from affray.pages.forecast import ForecastPage
from affray.pages.home import Home
from affray.pages.live import Live
from affray.pages.page import Page
from affray.pages.review import Review
from affray.pages.watch import Watch
from affray.terminal.app import Affray
from affray_saves import loading, places
from affray_saves.config import Config
from affray_saves.following import Follower
from affray_saves.play import starting

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "saves" / "examples"
Opening = Callable[[Desk], Page]


def demo(rules: str) -> Opening:
    return lambda desk: Live(desk, starting.demo(rules))


def review(desk: Desk) -> Page:
    return Review(desk, loading.load(EXAMPLES / "terrisi.toml"))


def watch(desk: Desk) -> Page:
    with starting.demo("terrisi") as session:
        for _ in range(16):
            session.run("next")
    return Watch(desk, Follower(session.file.path))


SCREENS: dict[str, tuple[Opening, str]] = {
    "live": (demo("terrisi"), " " * 9),
    "target": (demo("terrisi"), " a"),
    "dice": (demo("terrisi"), "    mm 6654322\n64"),
    "add": (demo("terrisi"), "+o"),
    "editor": (demo("terrisi"), "e\t\tseven"),
    "help": (demo("terrisi"), "?"),
    "rules": (demo("terrisi"), "?\t\t"),
    "ended": (demo("terrisi"), " " * 40),
    "forecast": (demo("terrisi"), "F"),
    "tnt": (demo("tnt"), " " * 9),
    "freeform": (demo("freeform"), "  dd9\nCd\nprone\n2 ac -2\n "),
    "review": (review, "ttt"),
    "summary": (review, "s"),
    "players": (watch, ""),
    "settings": (demo("terrisi"), "?\t\t\t"),
    "home": (Home, ""),
    "fights": (Home, "s"),
    "new": (Home, "n\n"),
}
KEPT = [
    ("live", "120x40", "dark"),
    ("live", "80x24", "dark"),
    ("live", "200x50", "light"),
    *((name, "120x40", "dark") for name in ("tnt", "review", "summary", "players", "forecast")),
    *((name, "80x24", "dark") for name in ("freeform", "editor", "home")),
]
KEYS = {" ": "space", "\n": "enter", "\t": "tab"}


async def picture(name: str, size: str, theme: str) -> str:
    opening, keys = SCREENS[name]
    os.environ.pop("NO_COLOR", None)
    if theme == "nocolor":
        os.environ["NO_COLOR"] = "1"
    desk = Desk(Config(theme="textual-light" if theme == "light" else "textual-dark"))
    desk.open(opening(desk))
    app = Affray(desk)
    width, height = map(int, size.split("x"))
    async with app.run_test(size=(width, height)) as pilot:
        await pilot.press(*(KEYS.get(key, key) for key in keys))
        while isinstance(desk.page, ForecastPage) and desk.page.pulse:
            await pilot.pause(0.2)
        await pilot.pause()
        svg = app.export_screenshot(title="affray", simplify=True)
    desk.close_all()
    # The picture uses the reader's own fonts, and fetches nothing.
    return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)


def main() -> None:
    everything = product(SCREENS, ("80x24", "120x40", "200x50"), ("dark", "light", "nocolor"))
    wanted, folder = (everything, Path(sys.argv[2])) if "--all" in sys.argv else (KEPT, HERE)
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["AFFRAY_HOME"] = home
        shutil.copytree(EXAMPLES, places.fights())
        for name, size, theme in wanted:
            path = folder / f"{name}-{size}{f'-{theme}' * (theme != 'dark')}.svg"
            path.write_text(asyncio.run(picture(name, size, theme)), encoding="utf-8")


if __name__ == "__main__":
    main()
