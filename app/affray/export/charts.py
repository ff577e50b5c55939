"""Where the lines of a health chart go. `templates/chart.html` draws them."""

from typing import NamedTuple

from affray.export.report import HealthChart

WIDTH, HEIGHT = 720, 200
# The edges of the grid, which leave room for labels to its left and below it.
LEFT, RIGHT = 36, WIDTH - 8
TOP, BOTTOM = 8, HEIGHT - 22
MOST_ROUND_LINES = 16


class GridLine(NamedTuple):
    position: float  # Its x if it is upright, and otherwise its y.
    label: int


class Curve(NamedTuple):
    """The health of one combatant or side, which is drawn in steps from point to point."""

    name: str
    points: list[tuple[float, float]]


class Plot(NamedTuple):
    """A chart in the coordinates of its picture, where y grows downwards."""

    title: str
    round_lines: list[GridLine]
    health_lines: list[GridLine]
    curves: list[Curve]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT
    top: int = TOP
    bottom: float = float(BOTTOM)


def _rounds_to_mark(rounds: list[int]) -> list[int]:
    """Return the rounds that get a line: all of them, or evenly spaced ones in a long fight."""
    fought = [number for number in dict.fromkeys(rounds) if number != 0]
    stride = len(fought) // MOST_ROUND_LINES + 1
    return fought[::stride]


def lay_out(chart: HealthChart) -> Plot:
    """Scale a chart's samples to fill the grid."""
    most_health = max((max(series) for series in chart.series.values()), default=0)
    if most_health == 0:
        most_health = 1
    last_sample = max(1, len(chart.rounds) - 1)

    def x_of(sample: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * sample / last_sample, 1)

    def y_of(health: int) -> float:
        return round(TOP + (BOTTOM - TOP) * (1 - health / most_health), 1)

    round_lines = [
        GridLine(x_of(chart.rounds.index(number)), number)
        for number in _rounds_to_mark(chart.rounds)
    ]
    health_lines = [GridLine(y_of(health), health) for health in {0, most_health // 2, most_health}]
    curves = [
        Curve(name, [(x_of(sample), y_of(health)) for sample, health in enumerate(series)])
        for name, series in chart.series.items()
    ]
    return Plot(chart.title, round_lines, health_lines, curves)
