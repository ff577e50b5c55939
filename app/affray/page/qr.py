"""A QR code in text."""

import segno

MARGIN = 3


def qr_rows(text: str) -> list[str]:
    """Two rows of squares to a line. The light ones are drawn, so it wants a dark ground."""
    dark = [list(row) for row in segno.make_qr(text, error="l").matrix_iter(border=MARGIN)]
    dark += [[0] * len(dark[0])] * (len(dark) % 2)
    return [
        "".join("█▄▀ "[bool(above) + 2 * bool(below)] for above, below in zip(*pair, strict=True))
        for pair in zip(dark[::2], dark[1::2], strict=True)
    ]
