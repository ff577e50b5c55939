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
from typing import NamedTuple

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

import page
from affray import routes
from affray.page.address import Listening
from affray_rules.games import game_named
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.play import starting
from support import campaign
from support.screens import Screen

EXAMPLES = HERE.parent / "saves" / "examples"
STAT_BLOCK = """Kiln Newt
Medium Monstrosity, Unaligned
AC 14
HP 45 (7d8 + 14)
Str 16 Dex 12 Con 14 Int 3 Wis 10 Cha 7
Immunities Fire
CR 3
Traits
Hot Clay. When the newt dies, 1d4 efts hatch from its shell.
Actions
Multiattack. The newt makes two Tongue attacks.
Tongue. Melee Attack Roll: +5, reach 10 ft. Hit: 7 (1d8 + 3)
Bludgeoning damage, and the target is grappled (escape DC 13).
Steam (Recharge 5-6). Constitution Saving Throw: DC 13, each
creature in a 15-foot Cone. Failure: 14 (4d6) Fire damage.
Success: Half damage.
"""
Opening = Callable[[], routes.Route]


class Shot(NamedTuple):
    """One picture to be made."""

    name: str  # A key of SCREENS.
    size: str
    theme: str = "dark"

    @property
    def file_name(self) -> str:
        if self.theme == "dark":
            return f"{self.name}-{self.size}.svg"
        return f"{self.name}-{self.size}-{self.theme}.svg"


def demo(rules: str) -> Opening:
    """Return a function that opens this game's demo fight."""
    return lambda: routes.Live(starting.demo(rules))


def review() -> routes.Route:
    """Open the review of an example fight."""
    return routes.Review(loading.load(EXAMPLES / "terrisi.toml"), EXAMPLES / "terrisi.toml")


def pasted() -> routes.Route:
    """Open the sheet that is read from a pasted stat block."""

    def ignore(*_: object) -> None:
        pass

    return routes.Pasted(
        STAT_BLOCK,
        game_named("5e"),
        ignore,
        "keep and add",
        asks_how_many=True,
        use_this_round=ignore,
    )


def watch() -> routes.Route:
    """Open the players' view of a demo that is well under way."""
    with starting.demo("terrisi") as session:
        for _ in range(16):
            session.run("next")
    return routes.Watch(Follower(session.file.path))


# For each screen: where the app opens, and the keys that lead from there to the screen.
SCREENS: dict[str, tuple[Opening, str]] = {
    "live": (demo("terrisi"), " " * 9),
    "target": (demo("terrisi"), " a"),
    "dice": (demo("terrisi"), "    mm 6654322\n64"),
    "totals": (demo("5e"), "u:mode totals\n 21\n12\n9\nad17\n9\nad2"),
    "add": (demo("terrisi"), "+o"),
    "editor": (demo("terrisi"), "e\t\tseven"),
    "character": (demo("tnt"), "PPip\t"),
    "monster": (demo("terrisi"), "+Bog hag\n" + "\t" * 8 + "Claws\n7"),
    "choosing": (demo("tnt"), "PPip\t "),
    "gear": (demo("terrisi"), "PPip" + "\t" * 9 + "e"),
    "palette": (demo("terrisi"), ";library"),
    "horde": (demo("freeform"), ":add goblin 40\n:hurt @h,@i,@j,@k 99\nkd"),
    "fix": (demo("terrisi"), "rrO<up><up><up>"),
    "fixed": (demo("terrisi"), "rrO<up><up><up>tg\n"),
    "amended": (demo("terrisi"), "rrO<up><up><up>tg\nvTT"),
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
    "cast": (demo("5e"), "u:add mage\n:init mage 30\n:start\nc"),
    "reaction": (
        demo("5e"),
        "u:generate Pax paladin 5\n:init Pax 30\n:start\n:dice Pax 17\nad\n\nw",
    ),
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
    "pasted": (pasted, ""),
    "weapon": (routes.Home, "l<ctrl+n>wea\nPike"),
    "encounters": (routes.Home, "e"),
    "encounter": (routes.Home, "e\n"),
    "defaults": (routes.Home, "o"),
}
SIZES = ("80x24", "120x40", "200x50")
THEMES = ("dark", "light", "nocolor")
# The pictures that are kept in this folder, for the docs.
KEPT = [
    Shot("live", "120x40"),
    Shot("live", "80x24"),
    Shot("live", "200x50", "light"),
    Shot("tnt", "120x40"),
    Shot("5e", "120x40"),
    Shot("cast", "120x40"),
    Shot("reaction", "120x40"),
    Shot("review", "120x40"),
    Shot("fix", "120x40"),
    Shot("fixed", "120x40"),
    Shot("summary", "120x40"),
    Shot("players", "120x40"),
    Shot("forecast", "120x40"),
    Shot("character", "120x40"),
    Shot("party", "120x40"),
    Shot("library", "120x40"),
    Shot("encounter", "120x40"),
    Shot("pasted", "80x24"),
    Shot("totals", "80x24"),
    Shot("freeform", "80x24"),
    Shot("palette", "80x24"),
    Shot("home", "80x24"),
    Shot("invitation", "80x24"),
]
# For each frame of the moving picture: the keys that are pressed, and its caption.
FRAMES = [
    ("", "a fight, ready to play"),
    (" ", "space rolls for fear"),
    ("a", "a: attack whom?"),
    ("d", "d: the orc"),
    (" ", "space takes the suggested order"),
    (" ", "space takes the suggested order"),
    (" ", "space plays the next beat"),
    (" ", "space plays the next beat"),
    ("de", "d e: how much damage to the wight?"),
    ("5\n", "5 enter"),
    (" ", "space plays on"),
    (" ", "space plays on"),
    ("O", "that 5 was meant for the orc. O: put a step right"),
    ("<up><up>", "up, up: this one"),
    ("w", "w: change who it was"),
    ("d\n", "d enter: the orc takes it, and the later steps are kept"),
]
SECONDS_PER_FRAME = 1.8


def export_svg(screen: Screen, title: str) -> str:
    """Return a picture of the screen as it stands."""
    svg = screen.wait(lambda: screen.app.export_screenshot(title=title, simplify=True))
    # The picture uses the reader's own fonts, and fetches nothing.
    return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)


def make_moving_picture() -> str:
    """Return an animated SVG of a fight being played.

    The frames lie on one another, and each is shown in its turn.
    """
    os.environ["NO_COLOR"] = ""
    screen = Screen(demo("terrisi")(), (100, 28))
    frames = [export_svg(screen.press(keys), caption) for keys, caption in FRAMES]
    screen.close()
    style = f"""
        .frame {{ visibility: hidden }}
        .frame {{ animation: shown {SECONDS_PER_FRAME * len(frames):g}s step-end infinite }}
        @keyframes shown {{
            0% {{ visibility: visible }} {100 / len(frames):.3f}% {{ visibility: hidden }}
        }}
        @media (prefers-reduced-motion) {{
            .frame {{ animation: none }} .frame:last-child {{ visibility: visible }}
        }}"""
    layers = (
        f'<g class="frame" style="animation-delay: {SECONDS_PER_FRAME * place:g}s">{frame}</g>'
        for place, frame in enumerate(frames)
    )
    opening_tag = frames[0].partition("\n")[0]
    svg = f"{opening_tag}\n<style>{style}</style>{''.join(layers)}</svg>\n"
    return re.sub(r"\n\s+", "\n", svg)  # Without its indentation, the file is smaller.


def wait_until_ready(screen: Screen, name: str) -> None:
    """Wait for whatever this screen works out in the background, so that the picture has it."""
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


def make_picture(shot: Shot) -> str:
    """Open the app, press the keys that lead to a screen, and return its picture as SVG."""
    opening, keys = SCREENS[shot.name]
    os.environ["NO_COLOR"] = "1" if shot.theme == "nocolor" else ""
    config = Config(theme="textual-light" if shot.theme == "light" else "textual-dark")
    width, height = map(int, shot.size.split("x"))
    screen = Screen(opening(), (width, height), config).press(keys)
    wait_until_ready(screen, shot.name)
    svg = export_svg(screen, "affray")
    screen.close()
    return svg


def shots_matching(patterns: list[str]) -> list[Shot]:
    """Return every screen, size and theme whose NAME-SIZE-THEME matches all these patterns."""
    return [
        Shot(*parts)
        for parts in product(SCREENS, SIZES, THEMES)
        if all(re.search(pattern, "-".join(parts)) for pattern in patterns)
    ]


def main() -> None:
    if "--all" in sys.argv:
        folder = Path(sys.argv[2])
        shots = shots_matching(sys.argv[3:])
    else:
        folder = HERE
        shots = KEPT
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["AFFRAY_HOME"] = home
        shutil.copytree(EXAMPLES, places.fights())
        campaign.prepare()
        for shot in shots:
            (folder / shot.file_name).write_text(make_picture(shot), encoding="utf-8")
        if shots is KEPT:
            (folder / "play.svg").write_text(make_moving_picture(), encoding="utf-8")
            page.take_pictures(folder)


if __name__ == "__main__":
    main()
