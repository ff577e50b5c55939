"""The user's own library files, laid over the built-in library."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from affray_rules.engine.game import Game
from affray_rules.engine.model import Entry
from affray_rules.errors import Refusal, quoted
from affray_rules.games import TITLES, game_named
from affray_rules.language.library import Library, Listing, listings
from affray_rules.language.shapes import plain_key
from affray_rules.text import listed
from affray_saves import disk, documents, places
from affray_saves.disk import FileProblem
from affray_saves.writing import hand_style


class UserLibrary(Library):
    """It is read when it is first needed. A bad file is skipped, and named in `warnings`."""

    def __init__(self, game: Game[Any]) -> None:
        super().__init__(game, self._good_listings)

    def _good_listings(self) -> list[Listing]:
        folder = places.library()
        files: dict[Path, list[Listing]] = {}
        for path in (*places.files_in(folder), *places.files_in(folder / self.game.name)):
            try:
                files[path] = self._listings_in(path, for_this_game=path.parent != folder)
            except Refusal as refusal:
                self._skip(path, getattr(refusal, "problems", [str(refusal)]))
        # Skipping one file can leave another without something that it is made from.
        while bad := self._bad_among(files):
            for path, problems in bad.items():
                self._skip(path, problems)
                del files[path]
        return [listing for found in files.values() for listing in found]

    def _listings_in(self, path: Path, for_this_game: bool) -> list[Listing]:
        document = documents.read_document(path)
        rules = [document.pop(key) for key in list(document) if plain_key(key) == "rules"]
        if not rules and not for_this_game:
            games = listed(map(quoted, TITLES), "or")
            raise Refusal(f"rules: is missing. It should be {games}.")
        if rules and game_named(str(rules[0])) is not self.game:
            return []
        return listings(self.game, document)

    def _bad_among(self, files: dict[Path, list[Listing]]) -> dict[Path, list[str]]:
        trial = Library(self.game, lambda: [each for found in files.values() for each in found])
        bad: dict[Path, list[str]] = {}
        for path, found in files.items():
            for listing in found:
                try:
                    trial.check(listing)
                except Refusal as refusal:
                    bad.setdefault(path, []).extend(
                        f"{listing.shelf} {listing.name[:60]}: {problem}"
                        for problem in str(refusal).splitlines()
                    )
        return bad

    def _skip(self, path: Path, problems: Sequence[object]) -> None:
        self.warnings += str(FileProblem(f"Skipped {path}", *problems)).splitlines()


def shelve(game: Game[Any], entries: Sequence[Entry], title: str) -> Path:
    """Always a new file. Later files win, so saving someone again updates them."""
    text = hand_style({"rules": game.name}, [(entry.SHELF, entry.brief()) for entry in entries])
    return disk.create_first_free(
        places.names_in(places.library() / game.name, title), text.encode()
    )
