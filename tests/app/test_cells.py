from hypothesis import given
from hypothesis import strategies as st

from affray.draw.cells import fit, right_of, width_of, wrap
from affray_rules.text import Span, plain

SPANS = st.builds(
    Span, st.text("ab =龍é\x1b", min_size=1, max_size=30), st.sampled_from(["", "dim"])
)
LINES = st.lists(SPANS, min_size=1, max_size=4).map(tuple)


@given(LINES, st.integers(0, 50))
def test_cutting_is_exact_in_cells(spans, column):
    assert width_of(fit(spans, column)) == column
    assert width_of(right_of(spans, column)) == max(0, width_of(spans) - column)


@given(LINES, st.integers(8, 50))
def test_wrapping_fits_and_loses_only_spaces(spans, width):
    rows = wrap(spans, width)
    assert all(width_of(row) <= width for row in rows)
    kept = "".join(map(plain, rows)).replace(" ", "").replace("\x1b", "�")
    assert kept == plain(spans).replace(" ", "").replace("\x1b", "�")
