"""Snapshots. After a change that is meant, look at the screen, then run with AFFRAY_SNAP=1."""

import os
from pathlib import Path

import pytest

from support.screens import demo


@pytest.mark.parametrize(
    ("rules", "size", "keys"),
    [
        ("terrisi", (80, 24), " " * 9),
        ("terrisi", (120, 40), " " * 9),
        ("terrisi", (200, 50), " " * 9),
        ("tnt", (80, 24), " " * 9),
        ("5e", (80, 24), " " * 6),
        ("5e", (120, 40), " " * 6),
        ("old-school", (80, 24), " " * 6),
        ("freeform", (80, 24), "  dd9\nv"),
    ],
)
def test_layout(rules, size, keys):
    path = Path(__file__).parent / "layouts" / f"{rules}-{size[0]}x{size[1]}.txt"
    text = demo(rules, size).press(keys).text + "\n"
    if os.environ.get("AFFRAY_SNAP"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
