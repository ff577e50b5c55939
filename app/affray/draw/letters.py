"""Large letters, to be read from across a table."""

import unicodedata
from string import ascii_uppercase, digits

# Five rows of three dots each: one octal digit a row.
_DOTS = (
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 "
    "65555 25552 65644 25563 65655 34216 72222 55557 55552 55775 55255 55222 71247 "
    "75557 26227 71747 71717 55711 74616 34757 71222 75757 75716 00000 00700 22000 00002"
)
GLYPHS = {
    letter: [f"{int(row):03b}" for row in rows]
    for letter, rows in zip(ascii_uppercase + digits + " -'.", _DOTS.split(), strict=True)
} | {
    "M": ["10001", "11011", "10101", "10001", "10001"],
    "N": ["1001", "1101", "1011", "1001", "1001"],
    "W": ["10001", "10001", "10101", "11011", "10001"],
}


def large(text: str, width: int, tall: bool = True) -> list[str]:
    """As large as fits; or nothing, if it does not fit or has letters that are not here."""
    plain = unicodedata.normalize("NFKD", text[:width].upper())
    glyphs = [GLYPHS.get(letter, []) for letter in plain if not unicodedata.combining(letter)]
    dots = [[dot == "1" for dot in "0".join(row)] for row in zip(*glyphs, strict=False)]
    if not dots or len(dots[0]) > width:
        return []
    if tall and 2 * len(dots[0]) <= width:
        return ["".join("██" if dot else "  " for dot in row) for row in dots]
    dots.append([False] * len(dots[0]))
    return [
        "".join(
            " ▀▄█"[upper + 2 * lower] for upper, lower in zip(*dots[row : row + 2], strict=True)
        )
        for row in (0, 2, 4)
    ]
