"""The columns of a fight's summary. Events add to tallies, and a column shows them."""

from collections import Counter
from typing import NamedTuple


class Column(NamedTuple):
    heading: str
    tally: str
    out_of: str = ""  # The tally of the failures, for a column that reads "2/3".

    def cell(self, totals: Counter[str]) -> str:
        count = totals[self.tally]
        if not self.out_of:
            return str(count)
        tries = count + totals[self.out_of]
        return f"{count}/{tries}" if tries else "-"


DEALT, TAKEN = Column("dealt", "dealt"), Column("taken", "taken")
