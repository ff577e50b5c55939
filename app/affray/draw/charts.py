"""Bars and charts, drawn with block characters."""

from collections.abc import Sequence

from affray_rules.text import Gauge, Line, Span, line

EIGHTHS_ACROSS = " ▏▎▍▌▋▊▉█"
EIGHTHS_UP = " ▁▂▃▄▅▆▇█"


def _eighths(value: float, full: float, cells: int) -> int:
    """Return how many eighths of a cell a value fills, when `full` fills all the cells.

    Any value above 0 fills at least one, so that it can be seen.
    """
    if value <= 0 or full <= 0:
        return 0
    return max(1, min(8 * cells, int(8 * cells * value / full)))


def blocks(value: float, full: float, width: int) -> str:
    """Draw a solid bar, which is `width` cells long when the value is `full`."""
    whole, part = divmod(_eighths(value, full, width), 8)
    return "█" * whole + EIGHTHS_ACROSS[part].strip()


def bar(gauge: Gauge, width: int) -> Line:
    """Draw a gauge as a thin bar, whose colour changes at a half and at a quarter."""
    value, full = gauge
    if 2 * value > full:
        tone = "good"
    elif 4 * value > full:
        tone = "warn"
    else:
        tone = "bad"
    halves = (_eighths(value, full, width) + 3) // 4  # Half cells, rounded up.
    if value < full:
        halves = min(halves, 2 * width - 1)  # Only a full gauge may look full.
    # A thin bar leaves a gap between rows, so that each reads as its own.
    filled = "━" * (halves // 2)
    if halves % 2:
        filled += "╸"
    return line(Span(filled, tone), Span("·" * (width - len(filled)), "border"))


def resample(series: Sequence[int], width: int) -> list[int]:
    """Stretch or shrink a series to `width` values, by picking the nearest for each column."""
    last = len(series) - 1
    return [series[round(column * last / max(1, width - 1))] for column in range(width)]


def area_chart(series: Sequence[int], top: int, width: int, height: int) -> list[str]:
    """Draw a series as a filled chart, top row first. A value of `top` fills the whole height."""
    levels = [_eighths(value, top, height) for value in resample(series, width)]
    return [
        "".join(EIGHTHS_UP[max(0, min(8, level - 8 * row))] for level in levels)
        for row in reversed(range(height))
    ]
