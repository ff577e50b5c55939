"""Textual's table and list, filled with toned lines."""

from collections.abc import Collection, Sequence

from rich.text import Text
from textual.widgets import DataTable, OptionList

from affray.draw.cells import fit, right_aligned, width_of
from affray.draw.columns import columns
from affray.widgets.host import host
from affray_rules.engine.panes import Row
from affray_rules.text import Line, dim, line

WIDEST_CELL = 40
WIDEST_LIST_ROW = 200


class LineTable(DataTable[Text]):
    """A table whose cells are toned lines."""

    def __init__(self, title: str, *, id: str | None = None, has_a_cursor: bool = False) -> None:
        super().__init__(id=id, cursor_type="row" if has_a_cursor else "none", cell_padding=0)
        # The spaces between columns. Textual's own padding is on both sides, so it cannot be odd.
        self.gap = 2
        self.border_title = title
        self.can_focus = False
        self.cursor_foreground_priority = "renderable"

    def show(
        self, headings: Sequence[str], rows: Sequence[Sequence[Line]], numbers: Collection[int] = ()
    ) -> None:
        """Fill it with these rows. The columns of `numbers` line up on the right."""
        text = host(self).colours.text
        heading = [line(dim(word)) for word in headings]
        sizes = [
            min(WIDEST_CELL, max(map(width_of, column)))
            for column in zip(heading, *rows, strict=True)
        ]

        def to_cells(row: Sequence[Line]) -> list[Text]:
            cells = []
            for place, (cell, size) in enumerate(zip(row, sizes, strict=True)):
                margin = " " if place == 0 else " " * self.gap
                aligned = right_aligned(cell, size) if place in numbers else fit(cell, size)
                cells.append(text(margin, aligned))
            return cells

        self.clear(columns=True)
        for label in to_cells(heading):
            self.add_column(label, width=label.cell_len)
        self.add_rows(map(to_cells, rows))


class LineList(OptionList):
    """A list to choose from, whose rows are toned lines in columns."""

    def show(self, rows: Sequence[Row]) -> None:
        """Fill it with these rows, their cells in columns, and highlight the first."""
        content = host(self).colours.content
        self.set_options(content(row) for row in columns(rows, WIDEST_LIST_ROW, space=2))
        self.highlighted = 0 if rows else None

    def move(self, rows: int) -> None:
        """Move the highlight down by so many rows, or up if negative, stopping at the ends."""
        if self.highlighted is not None:
            self.highlighted = max(0, min(self.option_count - 1, self.highlighted + rows))
