"""Each side's and each combatant's health over a whole fight, as a chart."""

from collections.abc import Mapping

from affray.draw.cells import Picture, fit, right_aligned
from affray.draw.charts import area_chart, resample
from affray_rules.readers.summary import FightSummary
from affray_rules.text import Line, Span, dim, line, strong

SCALE = 6
"""The width of the scale, and of the last value."""


def least_height(summary: FightSummary) -> int:
    return len(summary.records) + len(summary.sides) + 1


def health_chart(
    summary: FightSummary, signs: Mapping[str, Span], width: int, height: int
) -> Picture:
    """The sides share one scale. Each combatant's strip runs from their full health to 0."""
    label = min(18, width // 5)
    span = max(1, width - label - 2 * SCALE)
    spare = height - len(summary.records) - len(summary.sides)
    tall = max(1, spare // max(1, len(summary.sides)))
    top = max((max(series) for series in summary.sides.values()), default=0)

    def row(name: Line, tick: object, bars: Span, last: object = "") -> Line:
        scale = right_aligned(
            line(dim(f"{tick}"), Span(" ┤" if tick != "" else " │", "border")), SCALE
        )
        return line(fit(name, label), scale, bars, right_aligned(line(str(last)), SCALE))

    picture: Picture = []
    for side, series in summary.sides.items():
        sign, bars = signs[side], area_chart(series, top, span, tall)
        picture += [()] if picture and tall > 1 else []
        for place, bar in enumerate(bars):
            name = () if place else line(sign, strong(f" {side}"))
            # A row's figure is the health that fills it to its top.
            tick = round(top * (tall - place) / tall) if place in (0, tall // 2) else ""
            picture.append(
                row(name, tick, Span(bar, sign.tone), series[-1] if place == tall - 1 else "")
            )
        for record in (each for each in summary.records if each.one.side == side):
            full = record.one.sheet.health_max
            (bar,) = area_chart(record.health, full * 4 // 3, span, 1)
            picture.append(
                row(line(f"  {record.one.name}"), full, Span(bar, sign.tone), record.health[-1])
            )
    return [
        *picture,
        line(fit(line(dim("round")), label + SCALE), dim(_axis(summary.rounds, span))),
    ]


def _axis(rounds: list[int], width: int) -> str:
    axis, shown = "", 0
    for column, number in enumerate(resample(rounds, width)):
        if number != shown and column >= len(axis) and column + len(str(number)) <= width:
            axis, shown = f"{axis.ljust(column)}{number} ", number
    return axis
