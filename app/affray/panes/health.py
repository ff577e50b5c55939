"""Each side's and each combatant's health over a whole fight, as a chart."""

from collections.abc import Mapping, Sequence

from affray.draw.cells import Picture, fit, right_aligned
from affray.draw.charts import area_chart, resample
from affray_rules.engine.fight import Combatant
from affray_rules.readers.summary import FightSummary
from affray_rules.text import Line, Span, dim, line, strong

FIGURE_WIDTH = 6
"""The width of the scale on the chart's left, and of the last value on its right."""
WIDEST_NAME = 18


def least_height(summary: FightSummary) -> int:
    """Return the fewest rows that the chart needs: one a side, one a combatant, and the axis."""
    return len(summary.records) + len(summary.sides) + 1


def health_chart(
    summary: FightSummary, signs: Mapping[str, Span], width: int, height: int
) -> Picture:
    """Draw a chart of each side's health, with a one-row strip under it for each of its members.

    The sides share one scale. Each combatant's strip runs from their full health to 0.
    """
    name_width = min(WIDEST_NAME, width // 5)
    chart_width = max(1, width - name_width - 2 * FIGURE_WIDTH)
    spare_rows = height - len(summary.records) - len(summary.sides)
    side_height = max(1, spare_rows // max(1, len(summary.sides)))
    top = max((max(series) for series in summary.sides.values()), default=0)

    def chart_row(name: Line, tick: str, bars: Span, last_value: str) -> Line:
        axis = Span(" ┤" if tick else " │", "border")
        scale = right_aligned(line(dim(tick), axis), FIGURE_WIDTH)
        ending = right_aligned(line(last_value), FIGURE_WIDTH)
        return line(fit(name, name_width), scale, bars, ending)

    def side_rows(side: str, series: Sequence[int]) -> Picture:
        rows = []
        for place, bars in enumerate(area_chart(series, top, chart_width, side_height)):
            name = line(signs[side], strong(f" {side}")) if place == 0 else ()
            tick = ""
            if place in (0, side_height // 2):
                # A row's figure is the health that fills it to its top.
                tick = str(round(top * (side_height - place) / side_height))
            last_value = str(series[-1]) if place == side_height - 1 else ""
            rows.append(chart_row(name, tick, Span(bars, signs[side].tone), last_value))
        return rows

    def combatant_row(one: Combatant, series: Sequence[int]) -> Line:
        full = one.sheet.health_max
        # Full health fills three quarters of the row, which keeps it apart from the row above.
        (bars,) = area_chart(series, full * 4 // 3, chart_width, height=1)
        strip = Span(bars, signs[one.side].tone)
        return chart_row(line(f"  {one.name}"), str(full), strip, str(series[-1]))

    picture: Picture = []
    for side, series in summary.sides.items():
        if picture and side_height > 1:
            picture.append(())
        picture += side_rows(side, series)
        for record in summary.records:
            if record.one.side == side:
                picture.append(combatant_row(record.one, record.health))
    axis_title = fit(line(dim("round")), name_width + FIGURE_WIDTH)
    picture.append(line(axis_title, dim(_round_axis(summary.rounds, chart_width))))
    return picture


def _round_axis(rounds: list[int], width: int) -> str:
    """Write each round's number at the first of its columns where there is room for it."""
    axis = ""
    last_number = 0
    for column, number in enumerate(resample(rounds, width)):
        has_room = column >= len(axis) and column + len(str(number)) <= width
        if number != last_number and has_room:
            axis = f"{axis.ljust(column)}{number} "
            last_number = number
    return axis
