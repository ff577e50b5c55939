"""Filling in the HTML templates. Each makes one page that needs no script, font or image."""

from functools import cache
from typing import TYPE_CHECKING

from affray.draw.cells import harmless
from affray.export import charts
from affray.export.report import FightReport

if TYPE_CHECKING:
    from jinja2 import Environment


def _make_harmless(value: object) -> object:
    """Replace the control characters in a value that a template prints, before it is escaped."""
    if hasattr(value, "__html__"):  # It is a macro's markup, whose values have been through here.
        return value
    return harmless(str(value))


@cache
def _environment() -> "Environment":
    """Return the one environment, which escapes every value and refuses an unknown name."""
    import jinja2  # It is slow to import, and Markdown and CSV do without it.

    return jinja2.Environment(
        loader=jinja2.PackageLoader("affray.export", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_make_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render_page(template: str, title: str, **values: object) -> str:
    """Fill in a file of the `templates` folder, and return the whole page."""
    return _environment().get_template(template).render(title=title, **values)


def format_report(report: FightReport) -> str:
    """Return a fight's report as a web page, with its charts."""
    plots = [charts.lay_out(chart) for chart in report.charts]
    return render_page("report.html", report.title, report=report, plots=plots)
