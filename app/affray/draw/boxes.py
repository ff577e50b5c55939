"""Boxes, columns, and putting pictures together."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from affray.draw.cells import Picture, after, fit, fit_name, gap, right, shortened, toned, width_of
from affray.draw.charts import bar
from affray_rules.engine.game import Row
from affray_rules.text import Gauge, Line, Span, dim, line


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


def padded(picture: Sequence[Line], width: int, height: int) -> Picture:
    rows = [fit(row, width) for row in picture[: max(0, height)]]
    return rows + [gap(width)] * (height - len(rows))


def _edge(corners: str, left: Line, end: Line, width: int, tone: str) -> Line:
    room = width - 4
    left = line(" ", fit(left, min(width_of(left), room - 2)), " ") if left and room > 4 else ()
    end = line(" ", end, " ") if end and width_of(end) + 2 <= room - width_of(left) else ()
    rule = "─" * (room - width_of(left) - width_of(end))
    return line(
        Span(corners[0] + "─", tone), left, Span(rule, tone), end, Span("─" + corners[1], tone)
    )


def box(
    title: str,
    rows: Sequence[Line],
    width: int,
    height: int,
    *,
    note: Line = (),
    foot: Line = (),
    more: str = "",
    lit: bool = False,
) -> Picture:
    """The rows have `width - 4` cells to themselves."""
    if width < 6 or height < 3:
        return padded(rows, width, height)
    tone = "accent" if lit else "border"
    left, far = Span("│ ", tone), Span(" │", tone)
    return [
        _edge("╭╮", line(Span(title, "title")), note, width, tone),
        *((left, *row, far) for row in padded(rows, width - 4, height - 2)),
        _edge("╰╯", foot, line(dim(more)), width, tone),
    ]


def beside(*pictures: Picture) -> Picture:
    return [sum(rows, ()) for rows in zip(*pictures, strict=True)]


def lay_over(picture: Picture, top: Picture, x: int, y: int) -> Picture:
    rows = list(picture)
    for place, row in enumerate(top, y):
        if 0 <= place < len(rows):
            under = rows[place]
            rows[place] = (*fit(under, x, ""), *row, *after(under, x + width_of(row)))
    return rows


def pointed_at(rows: Sequence[Line], at: int, width: int) -> Picture:
    """A list with a cursor, which takes two cells."""
    return [
        toned(fit(line("▶ ", row), width), "selected") if number == at else line("  ", row)
        for number, row in enumerate(rows)
    ]


def window(total: int, height: int, focus: int) -> int:
    """The first row to show, so that the focus is in view with some of what follows it."""
    return max(0, min(focus - (height - 1) // 2, total - height))


def hidden_rows(first: int, height: int, total: int) -> str:
    above, below = first, total - first - height
    return " ".join(f"{arrow}{rows}" for arrow, rows in (("↑", above), ("↓", below)) if rows > 0)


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
