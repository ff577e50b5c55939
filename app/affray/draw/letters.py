"""Letters three rows tall, to be read from across a table."""

import unicodedata
from string import ascii_uppercase, digits

# Five rows of three dots each: one octal digit a row.
_DOTS = (
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 "
    "65555 25552 65644 25563 65655 34216 72222 55557 55552 55775 55255 55222 71247 "
    "75557 26227 61247 61216 55711 74616 34757 71222 75757 75716 00000 00700 22000 00002"
)
GLYPHS = dict(zip(ascii_uppercase + digits + " -'.", _DOTS.split(), strict=True))


def large(text: str, width: int) -> list[str]:
    """As large as fits; or nothing, if it does not fit or has letters that are not here."""
    letters = [
        c for c in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(c)
    ]
    if not letters or any(letter not in GLYPHS for letter in letters) or 4 * len(letters) > width:
        return []
    dots = [
        [bit == "1" for letter in letters for bit in f"{int(GLYPHS[letter][row]):03b}0"][:-1]
        for row in range(5)
    ]
    if 8 * len(letters) <= width:
        return ["".join("██" if dot else "  " for dot in row) for row in dots]
    dots.append([False] * len(dots[0]))
    return [
        "".join(
            " ▀▄█"[upper + 2 * lower] for upper, lower in zip(*dots[row : row + 2], strict=True)
        )
        for row in (0, 2, 4)
    ]
