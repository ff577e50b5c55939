"""Makes every picture in this folder by playing the app by keys.

.venv/bin/python screenshots/make.py                       the pictures kept here
.venv/bin/python screenshots/make.py --all DIR [WORD ...]  every screen, size and theme, into DIR;
                                                           or those whose names match every WORD
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

import page
from affray import routes
from affray.page.address import Listening
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.play import starting
from support import campaign
from support.screens import Screen

EXAMPLES = HERE.parent / "saves" / "examples"
Opening = Callable[[], routes.Route]


def demo(rules: str) -> Opening:
    return lambda: routes.Live(starting.demo(rules))


def review() -> routes.Route:
    return routes.Review(loading.load(EXAMPLES / "terrisi.toml"))


def watch() -> routes.Route:
    with starting.demo("terrisi") as session:
        for _ in range(16):
            session.run("next")
    return routes.Watch(Follower(session.file.path))


SCREENS: dict[str, tuple[Opening, str]] = {
    "live": (demo("terrisi"), " " * 9),
    "target": (demo("terrisi"), " a"),
    "dice": (demo("terrisi"), "    mm 6654322\n64"),
    "add": (demo("terrisi"), "+o"),
    "editor": (demo("terrisi"), "e\t\tseven"),
    "character": (demo("tnt"), "PPip\t"),
    "monster": (demo("terrisi"), "+Bog hag\n" + "\t" * 8 + "Claws\n7"),
    "choosing": (demo("tnt"), "PPip\t "),
    "gear": (demo("terrisi"), "PPip" + "\t" * 9 + "e"),
    "palette": (demo("terrisi"), ";library"),
    "horde": (demo("freeform"), ":add goblin 40\n:hurt @h,@i,@j,@k 99\nkd"),
    "help": (demo("terrisi"), "?"),
    "commands": (demo("terrisi"), "?\t"),
    "rules": (demo("terrisi"), "?\t\t"),
    "ended": (demo("terrisi"), " " * 40),
    "forecast": (demo("terrisi"), "F"),
    "tnt": (demo("tnt"), " " * 9),
    "freeform": (demo("freeform"), "  dd9\nCd\nprone\n2 ac -2\n "),
    "5e": (demo("5e"), " " * 5),
    "dragon": (demo("5e"), ":add adult red dragon\n:init adult 30\nr"),
    "fireball": (demo("5e"), "yE\nd\n15\n8d6\nf"),
    "hero": (demo("5e"), "PPip\t"),
    "old-school": (demo("old-school"), " " * 6),
    "filerules": (demo("5e"), "?\t\t"),
    "review": (review, "ttt"),
    "summary": (review, "s"),
    "players": (watch, ""),
    "invitation": (demo("terrisi"), "Q"),
    "settings": (demo("terrisi"), "?\t\t\t"),
    "home": (routes.Home, ""),
    "fights": (routes.Home, "s"),
    "new": (routes.Home, "n\n"),
    "parties": (routes.Home, "p"),
    "party": (routes.Home, "p\n"),
    "chronicle": (routes.Home, "p\t"),
    "print": (routes.Home, "p\np"),
    "library": (routes.Home, "l<down><down>"),
    "weapon": (routes.Home, "l<ctrl+n>wea\nPike"),
    "encounters": (routes.Home, "e"),
    "encounter": (routes.Home, "e\n"),
    "defaults": (routes.Home, "o"),
}
KEPT = [
    ("live", "120x40", "dark"),
    ("live", "80x24", "dark"),
    ("live", "200x50", "light"),
    *(
        (name, "120x40", "dark")
        for name in (
            "tnt",
            "5e",
            "review",
            "summary",
            "players",
            "forecast",
            "character",
            "party",
            "library",
            "encounter",
        )
    ),
    *((name, "80x24", "dark") for name in ("freeform", "palette", "home", "invitation")),
]


PLAY = [
    ("", "a fight, ready to play"),
    (" ", "space rolls for fear"),
    ("a", "a: attack whom?"),
    ("d", "d: the orc"),
    *[(" ", "space takes the suggested order")] * 2,
    *[(" ", "space plays the next beat")] * 4,
    ("de", "d e: how much damage to the wight?"),
    ("5\n", "5 enter"),
    ("u", "u undoes it"),
    ("r", "r plays the rest of the round"),
]
SECONDS_A_FRAME = 1.8


def exported(screen: Screen, title: str) -> str:
    svg = screen.wait(lambda: screen.app.export_screenshot(title=title, simplify=True))
    # The picture uses the reader's own fonts, and fetches nothing.
    return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)


def moving_picture() -> str:
    """The frames lie on one another, and each is shown in its turn."""
    os.environ["NO_COLOR"] = ""
    screen = Screen(demo("terrisi")(), (100, 28))
    frames = [exported(screen.press(keys), caption) for keys, caption in PLAY]
    screen.close()
    style = f"""
        .frame {{ visibility: hidden }}
        .frame {{ animation: shown {SECONDS_A_FRAME * len(frames):g}s step-end infinite }}
        @keyframes shown {{
            0% {{ visibility: visible }} {100 / len(frames):.3f}% {{ visibility: hidden }}
        }}
        @media (prefers-reduced-motion) {{
            .frame {{ animation: none }} .frame:last-child {{ visibility: visible }}
        }}"""
    layers = (
        f'<g class="frame" style="animation-delay: {SECONDS_A_FRAME * n:g}s">{frame}</g>'
        for n, frame in enumerate(frames)
    )
    opening = frames[0].partition("\n")[0]
    return re.sub(r"\n\s+", "\n", f"{opening}\n<style>{style}</style>{''.join(layers)}</svg>\n")


def picture(name: str, size: str, theme: str) -> str:
    opening, keys = SCREENS[name]
    os.environ["NO_COLOR"] = "1" if theme == "nocolor" else ""
    config = Config(theme="textual-light" if theme == "light" else "textual-dark")
    width, height = map(int, size.split("x"))
    screen = Screen(opening(), (width, height), config).press(keys)
    if name == "forecast":
        screen.top.thread.join()
        screen.wait(screen.top.poll)
    elif name == "encounter":
        screen.wait(screen.top.poll)
        screen.top.forecast.thread.join()
        screen.wait(screen.top.poll)
    elif name == "invitation":
        screen.until("http://")
        # The picture shows an address that is set aside for examples, not this machine's.
        screen.app.page.listening = Listening(["192.0.2.7"], 8737, [])
        screen.wait(screen.top.redraw)
    elif name == "chronicle":
        screen.until("dealt")
    svg = exported(screen, "affray")
    screen.close()
    return svg


def main() -> None:
    everything = product(SCREENS, ("80x24", "120x40", "200x50"), ("dark", "light", "nocolor"))
    chosen = [
        each for each in everything if all(re.search(w, "-".join(each)) for w in sys.argv[3:])
    ]
    wanted, folder = (chosen, Path(sys.argv[2])) if "--all" in sys.argv else (KEPT, HERE)
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["AFFRAY_HOME"] = home
        shutil.copytree(EXAMPLES, places.fights())
        campaign.prepare()
        for name, size, theme in wanted:
            path = folder / f"{name}-{size}{f'-{theme}' * (theme != 'dark')}.svg"
            path.write_text(picture(name, size, theme), encoding="utf-8")
        if wanted is KEPT:
            (folder / "play.svg").write_text(moving_picture(), encoding="utf-8")
            page.take(folder)


if __name__ == "__main__":
    main()
