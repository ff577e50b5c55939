"""What the tables of totals in a fight's summary and a party's chronicle share."""

from collections.abc import Sequence

BLANK_CELLS = ("0", "-", "")


def columns_in_use(rows: Sequence[Sequence[str]], count: int) -> list[int]:
    """Return the numbers of those of the `count` columns in which some row has something to say.

    A fight with no armor or no magic has no use for those columns.
    """
    return [n for n in range(count) if any(row[n] not in BLANK_CELLS for row in rows)]
