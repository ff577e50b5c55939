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
GAME_TABLE = re.compile(
    r"""(?im)^\s*(\[{1,2}\s*["']?(stats|initiative|zero|checks?|conditions?)["']?\s*[\].]"""
    r"|\[\s*counters?\s*\.|stats\s*=\s*\{)"
)
"""The start of a table that only a game file has, such as `[stats]` or `[[check]]`."""
RULES_LINE = re.compile(r"""(?im)^\s*["']?rules["']?\s*=""")
"""A `rules =` line, which every other kind of file has."""


def is_game_file(path: Path) -> bool:
    """Say whether a file defines a game.

    An encounter, a library and a save are told from one by saying what rules they are for.
    """
    with suppress(Refusal):
        text = decoding.decode_loosely(disk.read(path, MOST_BYTES))
        if RULES_LINE.search(text):
            return False
        return bool(GAME_TABLE.search(text)) or path.parent == places.games()
    return False


def name_of(path: Path) -> str:
    """Return the name of the game that this file defines."""
    return file_names.slug(path.stem)


def _may_be_a_file(name: str) -> bool:
    """Say whether a user's file may define the game of this name.

    A file takes the place of a shipped game of its name, unless that one is written in Python.
    """
    return name not in SHIPPED or name in games.FROM_FILES


def user_game_files() -> dict[str, Path]:
    """Return the user's game files by name. The games folder wins over the encounters folder."""
    among_encounters = filter(is_game_file, places.files_in(places.encounters()))
    found = {name_of(path): path for path in (*among_encounters, *places.files_in(places.games()))}
    return {name: path for name, path in found.items() if _may_be_a_file(name)}


def _read_listing(path: Path) -> GameListing:
    """Return the title and the blurb that a game file gives, without checking the rest of it."""
    try:
        top = {plain_key(key): str(value) for key, value in toml_reader.read_document(path).items()}
    except Refusal:
        top = {"about": "its file has a problem"}
    title = top.get("title", top.get("name", name_of(path)))
    return GameListing(title, top.get("about", "your own game"))


def all_games() -> dict[str, GameListing]:
    """Return every game's title and blurb, by name. No file is checked."""
    return SHIPPED | {name: _read_listing(path) for name, path in user_game_files().items()}


def title_of(name: str) -> str:
    """Return a shipped game's title, or any other game's name. No file is read."""
    return games.TITLES.get(name, name)


def _line_of(text: str, problem: Problem) -> int:
    """Return the line of a problem, by looking for each part of its place after the one before.

    A part is a key, or a number that says how many more of the last key to pass.
    """
    position = 0
    key = re.compile("")
    for part in problem.place:
        if isinstance(part, str):
            key = _key_pattern(part)
            if found := key.search(text, position):
                position = found.start()
            continue
        for _ in range(part):
            next_line = text.find("\n", position) + 1
            if found := key.search(text, next_line):
                position = found.start()
    return toml_reader.line_at(text, position)


def _key_pattern(key: str) -> re.Pattern[str]:
    """Return a pattern for a line that has this key, in any spelling, outside a comment."""
    before = r"(?im)^[^#\n]*?(?<![\w-])"
    any_spelling = "[-_ ]".join(map(re.escape, re.split("[-_ ]", key)))
    after = r"""s?["']?\s*[=\].]"""
    return re.compile(before + any_spelling + after)


def load(path: Path, is_strict: bool = False) -> Game:
    """Return the game that a file defines, or refuse it with every problem that it has."""
    text = decoding.decode(path, disk.read(path, MOST_BYTES))
    if not toml_reader.parse_written(path, text):
        raise FileProblem(path, "is empty. `affray games old-school` prints a file to start from.")
    if RULES_LINE.search(text):
        raise FileProblem(path, "says what rules it is for, so it is not a game file itself.")
    name = name_of(path)
    if not _may_be_a_file(name):
        raise FileProblem(path, f"has the name of the built-in game {name}. Rename the file.")
    try:
        games.check_game_text(name, text, is_strict)
        return games.game_from_text(name, text)
    except Problems as found:
        raise FileProblem(path, *_with_line_numbers(text, found.problems)) from None


def _with_line_numbers(text: str, problems: list[Problem]) -> list[str]:
    """Return the problems in the order of their lines. Those that have no place come last."""
    placed = [(_line_of(text, problem), str(problem)) for problem in problems if problem.place]
    unplaced = [str(problem) for problem in problems if not problem.place]
    return [f"line {line}: {message}" for line, message in sorted(placed)] + unplaced


def _is_a_path(word: str) -> bool:
    return word.strip().lower().endswith(places.SUFFIX) or bool(re.search(r"[/\\]", word))


def file_of(word: str, folder: Path | None = None) -> Path | None:
    """Return the user's file that a game's name, title or path means, if it means one.

    `folder` is that of the file which names the game, and is looked in first.
    """
    if _is_a_path(word):
        typed = word.strip().replace("\\", "/")
        given = Path(os.path.expanduser(typed))  # noqa: PTH111 (an unknown ~user stays as it is)
        tries = [(folder or Path()) / given, places.games() / given]
        return next(filter(places.is_file, tries), tries[0])
    name = games.shipped_name(word) or file_names.slug(word)
    if not _may_be_a_file(name):
        return None
    for place in filter(None, (folder, places.games())):
        path = place / f"{name}{places.SUFFIX}"
        if places.is_file(path) and is_game_file(path):
            return path
    if name in SHIPPED:
        return None
    found = user_game_files()
    titled = (path for path in found.values() if folded(_read_listing(path).title) == folded(word))
    return found.get(name) or next(titled, None)


def is_called(game: Game, word: str) -> bool:
    """Say whether a name, a title or a path means this game."""
    if _is_a_path(word):
        return name_of(Path(word.strip().replace("\\", "/"))) == game.name
    name = games.shipped_name(word) or file_names.slug(word)
    return name == game.name or (name not in SHIPPED and folded(word) == folded(game.title))


def game_named(word: str, folder: Path | None = None, otherwise: Game | None = None) -> Game:
    """Return the game that a name, a title or a path means.

    If the user has no such file, `otherwise` is returned, provided that the word means it.
    """
    if path := file_of(word, folder):
        return load(path)
    if otherwise and is_called(otherwise, word):
        return otherwise
    if not games.shipped_name(word):
        known = [*SHIPPED, *user_game_files()]
        raise Refusal(f"There are no rules called {quoted(word)}. {hint(word, known)}")
    return games.game_named(word)


def current_version_of(game: Game) -> Game:
    """Return a save's game as its file now reads, or the save's copy if there is no file."""
    return game_named(game.name, otherwise=game)


def saved_game(name: str, copy: str) -> Game:
    """Return the game that a save was made with, whatever has become of its file.

    `copy` is the text of the game file that the save carries, if it carries one.
    """
    if not copy:
        return games.game_named(name)
    toml_reader.parse(Path("game"), copy)  # This refuses a copy that is not TOML.
    return games.game_from_text(name, copy)
