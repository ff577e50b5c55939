"""Bars and charts, out of block characters."""

from collections.abc import Sequence

from affray_rules.text import Gauge, Line, Span, line

EIGHTHS_ACROSS = " ▏▎▍▌▋▊▉█"
EIGHTHS_UP = " ▁▂▃▄▅▆▇█"


def _eighths(value: float, full: float, cells: int) -> int:
    """Anything at all shows as something."""
    if value <= 0 or full <= 0:
        return 0
    return max(1, min(8 * cells, int(8 * cells * value / full)))


def blocks(value: float, full: float, width: int) -> str:
    whole, part = divmod(_eighths(value, full, width), 8)
    return "█" * whole + EIGHTHS_ACROSS[part].strip()


def bar(gauge: Gauge, width: int) -> Line:
    value, full = gauge
    tone = "good" if 2 * value > full else "warn" if 4 * value > full else "bad"
    # A thin bar leaves a gap between rows, so that each reads as its own.
    halves = -(-_eighths(value, full, width) // 4)
    halves = min(halves, 2 * width - (value < full))
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    return line(Span(filled, tone), Span("·" * (width - len(filled)), "border"))


def resampled(series: Sequence[int], width: int) -> list[int]:
    last = len(series) - 1
    return [series[round(column * last / max(1, width - 1))] for column in range(width)]


def area_chart(series: Sequence[int], top: int, width: int, height: int) -> list[str]:
    levels = [_eighths(value, top, height) for value in resampled(series, width)]
    return [
        "".join(EIGHTHS_UP[max(0, min(8, level - 8 * row))] for level in levels)
        for row in reversed(range(height))
    ]
