"""Lining cells up in columns."""

from collections.abc import Collection, Sequence

from affray.draw.cells import (
    Picture,
    drop_parts_to_fit,
    fit,
    fit_name,
    gap,
    right_aligned,
    width_of,
)
from affray.draw.charts import bar
from affray_rules.engine.panes import Row
from affray_rules.text import Gauge, Line, Span


def columns(
    rows: Sequence[Row], width: int, *, numbers: Collection[int] = (), bars: int = 8, space: int = 1
) -> Picture:
    """Line the cells of some rows up in columns, leaving out any column that is empty.

    The columns whose places are in `numbers` line up on the right. `bars` is the width of a gauge,
    and `space` that of the gap between columns. If they do not fit, the widest is narrowed first.
    """
    sizes = [
        max(bars if isinstance(cell, Gauge) else width_of(cell) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    filled_columns = len(sizes) - sizes.count(0)
    room = width - space * (filled_columns - 1)
    sizes = [min(size, max(width, 1)) for size in sizes]
    while sum(sizes) > room and max(sizes) > 1:
        widest = sizes.index(max(sizes))
        sizes[widest] -= 1
    between = gap(space)

    def draw_row(row: Row) -> Line:
        spans: list[Span] = []
        for place, (cell, size) in enumerate(zip(row, sizes, strict=True)):
            if not size:
                continue
            if spans:
                spans += between
            spans += _draw_cell(cell, size, is_number=place in numbers)
        return tuple(spans)

    return [draw_row(row) for row in rows]


def _draw_cell(cell: Line | Gauge, size: int, is_number: bool) -> Line:
    """Draw a cell exactly `size` wide. A cell of a single span is cut as a name would be."""
    if isinstance(cell, Gauge):
        return bar(cell, size)
    if is_number:
        return right_aligned(cell, size)
    if len(cell) == 1:
        return fit_name(cell[0], size)
    return fit(drop_parts_to_fit(cell, size), size)
