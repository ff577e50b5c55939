"""Large letters, to be read from across a table."""

import unicodedata
from string import ascii_uppercase, digits

# Each group is a letter, five rows of three dots. Each row is one octal digit.
_DOTS = (
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 "
    "65555 25552 65644 25563 65655 34216 72222 55557 55552 55775 55255 55222 71247 "
    "75557 26227 71747 71717 55711 74616 34757 71222 75757 75716 00000 00700 22000 00002"
)
_NARROW_GLYPHS = {
    letter: [f"{int(row):03b}" for row in rows]
    for letter, rows in zip(ascii_uppercase + digits + " -'.", _DOTS.split(), strict=True)
}
_WIDE_GLYPHS = {
    "M": ["10001", "11011", "10101", "10001", "10001"],
    "N": ["1001", "1101", "1011", "1001", "1001"],
    "W": ["10001", "10001", "10101", "11011", "10001"],
}
GLYPHS = _NARROW_GLYPHS | _WIDE_GLYPHS
"""The five rows of each letter, in which a 1 is a dot."""

# The character that shows two dots, by the upper dot and then the lower.
_HALF_BLOCKS = {("0", "0"): " ", ("1", "0"): "▀", ("0", "1"): "▄", ("1", "1"): "█"}


def large_letters(text: str, width: int, tall: bool = True) -> list[str]:
    """Draw text in letters five rows high if they fit and `tall` allows, or else three.

    Return no rows if even the smaller size is too wide, or if some letter has no glyph.
    """
    dots = _dot_rows(text[:width])
    if not dots or len(dots[0]) > width:
        return []
    if tall and 2 * len(dots[0]) <= width:
        return ["".join("██" if dot == "1" else "  " for dot in row) for row in dots]
    dots.append("0" * len(dots[0]))  # A sixth row, so that the rows pair up.
    return [
        "".join(_HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(dots[::2], dots[1::2], strict=True)
    ]


def _dot_rows(text: str) -> list[str]:
    """Return the rows of dots that spell a text without its accents, or none if it cannot be."""
    decomposed = unicodedata.normalize("NFKD", text.upper())
    letters = [letter for letter in decomposed if not unicodedata.combining(letter)]
    if any(letter not in GLYPHS for letter in letters):
        return []
    glyphs = [GLYPHS[letter] for letter in letters]
    return ["0".join(row) for row in zip(*glyphs, strict=True)]
