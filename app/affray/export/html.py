"""One page that needs nothing else: no script, no font and no image."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from affray.draw.cells import harmless
from affray.export.report import Chart, Report
from affray_rules.engine.history import LogLine

WIDTH, HEIGHT, LEFT, BOTTOM = 720, 200, 36, 22
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def text(words: str) -> str:
    return escape(harmless(words))


def _chart(chart: Chart) -> str:
    top = max((max(series) for series in chart.series.values()), default=0) or 1

    def x(sample: int) -> str:
        return f"{LEFT + (WIDTH - LEFT - 8) * sample / max(1, len(chart.rounds) - 1):.1f}"

    def y(value: float) -> str:
        return f"{8 + (HEIGHT - BOTTOM - 8) * (1 - value / top):.1f}"

    starts = {n: chart.rounds.index(n) for n in dict.fromkeys(chart.rounds) if n}
    marks = [
        f'<path class="grid" d="M{x(at)} 8V{y(0)}"/><text x="{x(at)}" y="{HEIGHT - 6}">R{n}</text>'
        for n, at in list(starts.items())[:: len(starts) // 16 + 1]
    ]
    marks += [
        f'<path class="grid" d="M{LEFT} {y(n)}H{WIDTH - 8}"/>'
        f'<text x="16" y="{y(n)}" dy="4">{n}</text>'
        for n in {0, top // 2, top}
    ]
    legend = []
    for number, (name, series) in enumerate(chart.series.items()):
        path = "".join(f"H{x(at)}V{y(value)}" for at, value in enumerate(series))
        marks.append(f'<path class="series c{number % 6}" d="M{x(0)} {y(series[0])}{path}"/>')
        legend.append(f'<span><i class="c{number % 6}"></i>{text(name)}</span>')
    return (
        f"<figure><figcaption><b>{text(chart.title)}</b>{''.join(legend)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img">{"".join(marks)}</svg></figure>'
    )


def _line(said: LogLine) -> str:
    spans = (
        f'<span class="{s.tone}">{text(s.text)}</span>' if s.tone else text(s.text)
        for s in said.words
    )
    return f'<p class="{"under" if said.depth else ""}">{"".join(spans)}</p>'


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{text(cell)}</{tag}>' for cell in cells)}</tr>"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = "".join(f"{_row('td', row)}\n" for row in rows)
    return f'<div class="wide"><table>{_row("th", heading)}\n{cells}</table></div>'


def page(title: str, styles: Iterable[str], body: Iterable[str]) -> str:
    """Wrap markup in a whole document, with these style sheets inside it."""
    style = "".join((files("affray.export") / name).read_text(encoding="utf-8") for name in styles)
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{text(title)}</title><style>\n{style}</style></head><body>",
        *body,
        "</body></html>\n",
    ]
    return "\n".join(parts)


def written(report: Report) -> str:
    heading, *rows = report.table
    points = "".join(f"<li>{text(point)}</li>" for point in report.turning_points)
    parts = [
        f"<h1>{text(report.title)}</h1>",
        f'<p class="dim">{" · ".join(map(text, report.facts))}</p>',
        table(heading, rows),
        *map(_chart, report.charts),
        f"<h2>Turning points</h2><ul>{points}</ul>" if points else "",
        *(
            f'<h2>{title}</h2><div class="log">{"".join(map(_line, lines))}</div>'
            for title, lines in report.rounds
        ),
    ]
    return page(report.title, ["report.css"], parts)
