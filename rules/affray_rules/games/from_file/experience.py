"""Experience: what foes are worth, sharing it out, and what the book makes of an encounter."""

from bisect import bisect_right
from typing import NamedTuple

from affray_rules.engine.naming import kind_of
from affray_rules.tactics.forecast import players_side
from affray_rules.text import Line, counted, dim, joined, line, listed, strong, warn

from .creature import Creature, FileDraft, FileFight, rules_of
from .events import Earned, Marked
from .schema.experience import LEVEL, XP, rating_as_a_number
from .schema.sheet import FileSheet

TOTALLED = "xp totalled"
"""The mark by which a fight remembers that its log has given its XP."""
MOST_NAMES_LISTED = 4


def level_of(sheet: FileSheet) -> int:
    """Return their level, or 0 if their sheet gives none."""
    return int(getattr(sheet, LEVEL)) if sheet.RULES.experience else 0


def xp_of(sheet: FileSheet) -> int:
    """Return what a player character has earned, or what anyone else is worth.

    A foe is worth what their rating gives, unless their sheet has a figure. One of rating 0 who
    cannot attack is worth nothing.
    """
    rule, rating = sheet.RULES.experience, sheet.rating_as_a_foe
    if rule is None:
        return 0
    if (own := int(getattr(sheet, XP))) or sheet.player or rating is None:
        return own
    is_harmless = rating_as_a_number(rating) == 0 and not sheet.attacks
    return 0 if is_harmless else rule.ratings.get(rating, 0)


def level_due(sheet: FileSheet) -> int:
    """Return the level that their XP has reached, if that is above their own, or else 0."""
    rule, level = sheet.RULES.experience, level_of(sheet)
    if not (rule and level and sheet.player):
        return 0
    reached = bisect_right(rule.levels, xp_of(sheet))
    return reached if reached > level else 0


def earn(draft: FileDraft, one: Creature, amount: int) -> None:
    """Give someone experience, and say if it brings a level."""
    total = min(int(getattr(one.sheet, XP)) + amount, one.rules.stats[XP].most)
    due = level_due(one.sheet.replace(**{XP: total}))
    draft.emit(Earned(who=one.tag, xp=amount, total=total, level_due=due))


def _foes(fight: FileFight) -> list[Creature]:
    """Return all who are or have been against the players. With nobody here, there are none."""
    if not fight.lineup:
        return []
    side = players_side(fight)
    return [one for one in fight.everyone.values() if one.side != side and not one.sheet.player]


def _name_the_unrated(foes: list[Creature]) -> str:
    unrated = (c for c in foes if c.sheet.rating_as_a_foe is None and not xp_of(c.sheet))
    names = listed(dict.fromkeys(kind_of(one.name) for one in unrated), most=MOST_NAMES_LISTED)
    return names and f"no CR or XP for {names}"


class Spoils(NamedTuple):
    """The foes who are beaten and not yet paid for, and those who would share their XP."""

    foes: list[Creature]
    sharers: list[Creature]

    @property
    def total(self) -> int:
        return sum(xp_of(foe.sheet) for foe in self.foes) if self.sharers else 0

    @property
    def each(self) -> int:
        return self.total // max(1, len(self.sharers))

    def __str__(self) -> str:
        sharers = counted(len(self.sharers), "character")
        words = f"{self.total:,} XP, which is {self.each:,} each for {sharers}"
        unrated = _name_the_unrated(self.foes)
        return f"{words} ({unrated})" if unrated else words


def _paid_for(foe: Creature) -> str:
    return f"xp/{foe.tag}"


def spoils_of(fight: FileFight) -> Spoils:
    """Return the fight's unshared XP. Foes who are down or fled count. The dead get none."""
    if not rules_of(fight).experience:
        return Spoils([], [])
    beaten = (foe for foe in _foes(fight) if foe.status not in ("fighting", "frozen"))
    return Spoils(
        [foe for foe in beaten if _paid_for(foe) not in fight.marks],
        [one for one in fight if one.sheet.player and one.status != "dead"],
    )


def total_up(draft: FileDraft) -> None:
    """Say what a fight that has ended is worth, unless the log has said so already."""
    spoils = spoils_of(draft.fight)
    if spoils.total and TOTALLED not in draft.fight.marks:
        draft.emit(Marked(marks=(TOTALLED,)))
        draft.remark(None, f"The beaten foes are worth {spoils}", depth=1)


def share_out(draft: FileDraft, spoils: Spoils) -> None:
    """Give each their share, and note the foes as paid for."""
    draft.emit(Marked(marks=tuple(map(_paid_for, spoils.foes))))
    for one in spoils.sharers:
        earn(draft, one, spoils.each)


def xp_of_encounter(fight: FileFight) -> int | None:
    """Return what all the foes who are here are worth, or None if the game has no experience."""
    if not rules_of(fight).experience:
        return None
    return sum(xp_of(foe.sheet) for foe in _foes(fight) if foe.present)


def budgets_for(fight: FileFight) -> dict[str, int]:
    """Return the book's budgets for those player characters who have levels, the lowest first."""
    rule = rules_of(fight).experience
    levels = [level_of(one.sheet) for one in fight if one.sheet.player and not one.gone]
    if not (rule and any(levels)):
        return {}
    places = [min(level, rule.highest_level) - 1 for level in levels if level]
    totals = {name: sum(row[place] for place in places) for name, row in rule.budgets.items()}
    return dict(sorted(totals.items(), key=lambda item: item[1]))


def by_the_book(fight: FileFight) -> Line:
    """Return the foes' XP, the least budget that covers it, and all the party's budgets."""
    total = xp_of_encounter(fight)
    if total is None:
        return ()
    words = line(strong(f"{total:,} XP"))
    budgets = budgets_for(fight)
    if budgets:
        within = next((name for name, budget in budgets.items() if total <= budget), "")
        band = strong(within) if within else warn(f"over {list(budgets)[-1]}")
        figures = ", ".join(f"{name} ≤{budget:,}" for name, budget in budgets.items())
        words = line(words, ": ", band, " by the book ", dim(f"({figures})"))
    players = (one for one in fight if one.sheet.player and not one.gone)
    no_level = listed((c.name for c in players if not level_of(c.sheet)), most=MOST_NAMES_LISTED)
    unrated = _name_the_unrated([foe for foe in _foes(fight) if foe.present])
    return joined(
        [words, warn(no_level and f"no level, so no budget, for {no_level}"), warn(unrated)]
    )
