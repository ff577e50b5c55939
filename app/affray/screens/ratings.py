"""Challenge ratings and types, as the library and the encounter builder show and search them."""

import re

from affray_rules.engine.game import UNRATED, Rating
from affray_rules.engine.model import Sheet
from affray_rules.language.library import Library
from affray_rules.text import Line, dim, line

BY_RATING, BY_TYPE = "challenge rating", "type"
RATING_SOUGHT = re.compile(r"\bcr\s*(?=[0-9])")
RATING_OR_RANGE = re.compile(r"(?:cr)?(?P<low>[0-9/.]+)(?:-(?P<high>[0-9/.]*))?")


def join_ratings(typed: str) -> str:
    """Return a search with `cr 3` as the one word `cr3`."""
    return RATING_SOUGHT.sub("cr", typed)


class Ratings:
    """The ratings of a library's combatants. Each is looked up when it is first needed."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._game = library.game
        self._by_name: dict[str, Rating] = {}

    def __bool__(self) -> bool:
        """Say whether the game rates its foes at all."""
        return self._game.has_ratings

    def of(self, who: str | Sheet) -> Rating:
        """Return the rating of a sheet, or of the library's combatant of this name."""
        if not self:
            return UNRATED
        if isinstance(who, Sheet):
            return self._game.rating_in(who.to_short_dict())
        if who not in self._by_name:
            self._by_name[who] = self._game.rating_in(self._library.fields_of("combatant", who))
        return self._by_name[who]

    def cells(self, rating: Rating) -> dict[str, Line]:
        """Return a row's cells for a rating, by their headings. Most games have none."""
        return {"CR": line(rating.challenge), "type": line(dim(rating.type))} if self else {}

    def fits(self, rating: Rating, word: str) -> bool:
        """Say whether a word of a search begins the type, or is the rating or a range with it."""
        if rating.type.startswith(word):
            return True
        sought = RATING_OR_RANGE.fullmatch(word)
        if not sought or rating.value is None:
            return False
        ends = (sought["low"], sought["high"] or sought["low"])
        low, high = (self._game.rating_in({"cr": end}).value for end in ends)
        return low is not None and high is not None and low <= rating.value <= high


def sort_key(rating: Rating, order: str) -> tuple[object, ...]:
    """Return a key that sorts by rating or by type, and then by the other. The unrated go last."""
    by_rating = rating.value is None, rating.value or 0
    by_type = not rating.type, rating.type
    return (*by_rating, *by_type) if order == BY_RATING else (*by_type, *by_rating)
