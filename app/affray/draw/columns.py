"""Lining cells up in columns."""

from collections.abc import Collection, Sequence

from affray.draw.cells import Picture, fit, fit_name, gap, right, shortened, width_of
from affray.draw.charts import bar
from affray_rules.engine.panes import Row
from affray_rules.text import Gauge, Line, Span


def _cell(cell: Line | Gauge, size: int, is_number: bool) -> Line:
    if isinstance(cell, Gauge):
        return bar(cell, size)
    if is_number:
        return right(cell, size)
    return fit_name(cell[0], size) if len(cell) == 1 else fit(shortened(cell, size), size)


def columns(
    rows: Sequence[Row], width: int, *, numbers: Collection[int] = (), bars: int = 8, space: int = 1
) -> Picture:
    """Cells lined up. If they do not fit, the widest column gives way first."""
    sizes = [
        max(bars if isinstance(cell, Gauge) else width_of(cell) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    room = width - space * (sum(map(bool, sizes)) - 1)
    sizes = [min(size, max(width, 1)) for size in sizes]
    while sum(sizes) > room and max(sizes) > 1:
        sizes[sizes.index(max(sizes))] -= 1
    between = gap(space)

    def drawn(row: Row) -> Line:
        spans: list[Span] = []
        for place, (cell, size) in enumerate(zip(row, sizes, strict=True)):
            if size:
                spans += between if spans else ()
                spans += _cell(cell, size, is_number=place in numbers)
        return tuple(spans)

    return [drawn(row) for row in rows]
