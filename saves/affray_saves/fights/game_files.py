"""Finding a game: a file of the user's, the copy that a save carries, or one that Affray ships."""

import os
import re
from contextlib import suppress
from pathlib import Path

from affray_rules import games
from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.games import SHIPPED, GameListing
from affray_rules.language.reading import Problem, Problems
from affray_rules.words import folded, plain_key
from affray_saves.files import decoding, disk, file_names, places, toml_reader
from affray_saves.files.disk import FileProblem

MOST_BYTES = 256 * 1024
TABLE = re.compile(
    r"""(?im)^\s*(\[{1,2}\s*["']?(stats|initiative|zero|checks?)["']?\s*[\].]|stats\s*=\s*\{)"""
)
RULES = re.compile(r"""(?im)^\s*["']?rules["']?\s*=""")


def is_game_file(path: Path) -> bool:
    """As opposed to an encounter, a library or a save, which all say what rules they are for."""
    with suppress(Refusal):
        text = decoding.decode_loosely(disk.read(path, MOST_BYTES))
        return not RULES.search(text) and (
            bool(TABLE.search(text)) or path.parent == places.games()
        )
    return False


def name_of(path: Path) -> str:
    return file_names.slug(path.stem)


def _may_be_a_file(name: str) -> bool:
    """A file takes the place of a shipped game of its name, unless that one is Python."""
    return name not in SHIPPED or name in games.FROM_FILES


def files() -> dict[str, Path]:
    """By name. The games folder wins over the encounters folder."""
    beside = filter(is_game_file, places.files_in(places.encounters()))
    found = {name_of(path): path for path in (*beside, *places.files_in(places.games()))}
    return {name: path for name, path in found.items() if _may_be_a_file(name)}


def _described(path: Path) -> GameListing:
    try:
        top = {plain_key(key): str(value) for key, value in toml_reader.read_document(path).items()}
    except Refusal:
        top = {"about": "its file has a problem"}
    return GameListing(
        top.get("title", top.get("name", name_of(path))), top.get("about", "your own game")
    )


def everything() -> dict[str, GameListing]:
    """Every game's title and blurb, by name. No file is checked."""
    return SHIPPED | {name: _described(path) for name, path in files().items()}


def title_of(name: str) -> str:
    """Without reading any file."""
    return games.TITLES.get(name, name)


def _line_of(text: str, problem: Problem) -> int:
    """Each part of its place is looked for after the last one."""
    at, key = 0, ""
    for part in problem.place:
        if isinstance(part, str):
            key = r"(?im)^[^#\n]*?(?<![\w-])" + "[-_ ]".join(
                map(re.escape, re.split("[-_ ]", part))
            )
            key += r"""s?["']?\s*[=\].]"""
        pattern = re.compile(key)
        for _ in range(1 if isinstance(part, str) else part):
            start = at if isinstance(part, str) else text.find("\n", at) + 1
            at = found.start() if (found := pattern.search(text, start)) else at
    return text.count("\n", 0, at) + 1


def load(path: Path) -> Game:
    text = decoding.decode(path, disk.read(path, MOST_BYTES))
    if not toml_reader.parse_written(path, text):
        raise FileProblem(path, "is empty. `affray games old-school` prints a file to start from.")
    if RULES.search(text):
        raise FileProblem(path, "says what rules it is for, so it is not a game file itself.")
    if not _may_be_a_file(name := name_of(path)):
        raise FileProblem(path, f"has the name of the built-in game {name}. Rename the file.")
    try:
        games.check_game_text(name, text)
        return games.game_from_text(name, text)
    except Problems as found:
        placed = sorted((_line_of(text, it), str(it)) for it in found.problems if it.place)
        lines = [f"line {line}: {problem}" for line, problem in placed]
        raise FileProblem(path, *lines, *(it for it in found.problems if not it.place)) from None


def _is_a_path(word: str) -> bool:
    return word.strip().lower().endswith(places.SUFFIX) or bool(re.search(r"[/\\]", word))


def file_of(word: str, folder: Path | None = None) -> Path | None:
    """`folder` is that of the file which names the game."""
    if _is_a_path(word):
        typed = word.strip().replace("\\", "/")
        given = Path(os.path.expanduser(typed))  # noqa: PTH111 (an unknown ~user stays as it is)
        tries = [(folder or Path()) / given, places.games() / given]
        return next(filter(places.is_file, tries), tries[0])
    name = games.shipped_name(word) or file_names.slug(word)
    if not _may_be_a_file(name):
        return None
    for place in filter(None, (folder, places.games())):
        if places.is_file(path := place / f"{name}{places.SUFFIX}") and is_game_file(path):
            return path
    if name in SHIPPED:
        return None
    found = files()
    titled = (path for path in found.values() if folded(_described(path).title) == folded(word))
    return found.get(name) or next(titled, None)


def is_called(game: Game, word: str) -> bool:
    if _is_a_path(word):
        return name_of(Path(word.strip().replace("\\", "/"))) == game.name
    name = games.shipped_name(word) or file_names.slug(word)
    return name == game.name or (name not in SHIPPED and folded(word) == folded(game.title))


def game_named(word: str, folder: Path | None = None, otherwise: Game | None = None) -> Game:
    """By its name, its title or its path. With no such file, `otherwise` will do if it is meant."""
    if path := file_of(word, folder):
        return load(path)
    if otherwise and is_called(otherwise, word):
        return otherwise
    if not games.shipped_name(word):
        raise Refusal(
            f"There are no rules called {quoted(word)}. {hint(word, [*SHIPPED, *files()])}"
        )
    return games.game_named(word)


def as_it_now_is(game: Game) -> Game:
    """A save's game as its file now reads, or else the save's own copy."""
    return game_named(game.name, otherwise=game)


def saved_game(name: str, copy: str) -> Game:
    """The game that a save was made with, whatever has become of its file."""
    if not copy:
        return games.game_named(name)
    toml_reader.parse(Path("game"), copy)
    return games.game_from_text(name, copy)
