"""The party's character sheets, for a wiki or a printer."""

from typing import Literal

from affray.export import html, markdown
from affray_rules.engine.fight import Fight
from affray_rules.engine.panes import Figure, Panel
from affray_rules.readers.character import Character, characters
from affray_rules.text import Gauge

MOST_BOXES = 30
NOBODY = "There are no player characters."


def _gauge(gauge: Gauge | None) -> str:
    """Boxes to mark with a pencil, or a bar where there would be too many."""
    if not gauge or not gauge.full:
        return ""
    filled = min(max(0, gauge.value), gauge.full)
    if gauge.full > MOST_BOXES:
        return f'<div class="bar"><i style="width:{filled / gauge.full:.1%}"></i></div>'
    boxes = '<i class="on"></i>' * filled + "<i></i>" * (gauge.full - filled)
    return f'<div class="boxes">{boxes}</div>'


def _figure(figure: Figure) -> str:
    about = figure.about and f"<small>{html.text(figure.about)}</small>"
    return (
        f"<li><span>{html.text(figure.label)}</span> <b>{html.text(figure.value)}</b> "
        f"{about}{_gauge(figure.gauge)}</li>"
    )


def _panel(panel: Panel, style: str = "rows") -> str:
    figures = "".join(map(_figure, panel.figures))
    return f'<section><h2>{html.text(panel.title)}</h2><ul class="{style}">{figures}</ul></section>'


def _page(one: Character, caption: str) -> str:
    marks = "".join(f" <mark>{mark}</mark>" for mark in one.marks)
    notes = one.notes and f"<p><b>GM's notes:</b> {html.text(one.notes)}</p>"
    parts = [
        f"<article><header><p>{html.text(caption)}</p><h1>{html.text(one.name)}{marks}</h1>",
        f'<ul class="who">{"".join(map(_figure, one.who))}</ul></header>',
        *(_panel(panel, "scores") for panel in one.scores),
        '<section class="health"><h2>Health</h2>',
        f"<b>{one.health.value} of {one.health.full}</b>{_gauge(one.health)}</section>",
        f'<div class="panels">{"".join(map(_panel, one.panels))}</div>',
        f'<section class="notes"><h2>Notes</h2>{notes}<div>{"<hr>" * 30}</div></section></article>',
    ]
    return "\n".join(parts)


def _words(figure: Figure) -> str:
    words = f"{figure.label}: {figure.value}" if figure.value else figure.label
    return markdown.text(f"{words} ({figure.about})" if figure.about else words)


def _blocks(one: Character) -> list[str]:
    marks = f" ({', '.join(one.marks)})" if one.marks else ""
    health = Figure("Health", f"{one.health.value} of {one.health.full}")
    blocks = [f"## {markdown.text(one.name)}{marks}", " · ".join(map(_words, [*one.who, health]))]
    for panel in (*one.scores, *one.panels):
        figures = "\n".join(f"- {_words(figure)}" for figure in panel.figures)
        blocks += [f"### {markdown.text(panel.title)}", figures]
    return [*blocks, "### GM's notes", markdown.text(one.notes)] if one.notes else blocks


def written(title: str, fight: Fight, form: Literal["md", "html"], players: bool) -> str:
    """Write a sheet for each member of the party, as they stand in this fight."""
    party, game = characters(fight, players), fight.game.title
    if form == "html":
        pages = [_page(one, f"{title} · {game}") for one in party]
        return html.page(title, ["sheets.css"], pages or [f"<article>{NOBODY}</article>"])
    blocks = [block for one in party for block in _blocks(one)] or [NOBODY]
    return "\n\n".join([f"# {markdown.text(title)}", markdown.text(game), *blocks]) + "\n"
