"""The columns of a fight's summary. Events add to tallies, and a column shows them."""

from collections import Counter
from typing import NamedTuple


class Column(NamedTuple):
    """One column of the summary: its heading, and the name of the tally that it shows."""

    heading: str
    tally: str
    out_of: str = ""  # The tally of the failures, for a column that reads "2/3".

    def cell(self, totals: Counter[str]) -> str:
        """Return this column's text for a combatant who has these tallies."""
        count = totals[self.tally]
        if not self.out_of:
            return str(count)
        tries = count + totals[self.out_of]
        return f"{count}/{tries}" if tries else "-"


DEALT = Column("dealt", "dealt")
TAKEN = Column("taken", "taken")
