"""Drawing a QR code in text, so that a phone can open the page from the terminal."""

import segno

MARGIN = 3
# The character for two squares, one above the other, by whether each of them is dark.
HALF_BLOCKS = {(False, False): "█", (True, False): "▄", (False, True): "▀", (True, True): " "}


def qr_rows(text: str) -> list[str]:
    """Return the lines of a QR code for this text, with two rows of squares to a line.

    It is the light squares that are drawn, so the code needs a dark background.
    """
    matrix = segno.make_qr(text, error="l").matrix_iter(border=MARGIN)
    is_dark = [[bool(square) for square in row] for row in matrix]
    if len(is_dark) % 2 == 1:
        is_dark.append([False] * len(is_dark[0]))
    return [
        "".join(HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(is_dark[::2], is_dark[1::2], strict=True)
    ]
