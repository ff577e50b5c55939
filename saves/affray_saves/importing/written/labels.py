"""Reading the labelled figures at the top of a stat block, on a line each or all on one."""

import re
from functools import lru_cache

from affray_saves.importing.written.scores import with_whole_names

# The ways to write each label, by the heading that a block gives it. The first that fits is taken.
OF_WORDS = {
    "Condition immunities": "condition immunit(?:ies|y)",
    "Damage immunities": "(?:damage )?immunit(?:ies|y)|immune(?: to)?|imm",
    "Damage resistances": "(?:damage )?resistances?|resists?|resistant(?: to)?|res",
    "Damage vulnerabilities": "(?:damage )?vulnerabilit(?:ies|y)|vulnerable(?: to)?|vuln",
    "Saving throws": "saving throws?|save as|saves?|sv",
    "Special": "special (?:attacks|defen[cs]es)|special(?=:)|sa|sd",
    "Attacks": r"(?:(?:no\.|number) of )?attacks?(?! bonus)|#? ?(?:att|atk)s?|# ?at",
    "Speed": "speed|spd|movement|move|mv",
    "Skills": "skills?",
    "Senses": "senses",
    "Languages": "languages?",
    "Gear": "gear",
    "Alignment": "alignment|al",
    "Habitat": "habitat|environment",
    "Treasure": "treasure(?: type)?|tt",
    "Scores": "scores|stats",
    "Name": "name(?=:)",
    "Size": "size(?=:)",
    "Type": "type(?=:)",
}
OF_NUMBERS = {
    "AC": "armou?r class|ac",
    "HP": "hit points|hp|health",
    "HD": "hit dice|hd",
    "Initiative": "initiative|init",
    "CR": "challenge(?: rating)?|cr",
    "Proficiency": "proficiency bonus|pb",
    "XP": "xp",
    "THAC0": "thac[0o]",
    "Attack bonus": "attack bonus|ab",
    "Damage": "damage(?:/attacks?)?|dmg|dam|d(?=[ :])",
    "Morale": "morale|ml",
    "Number appearing": r"(?:number|no\.) appearing|na",
    "Monster level": "level|lvl?",
}
HEADINGS = [*OF_WORDS, *OF_NUMBERS, "Scores"]
LABEL = re.compile(
    r"(?i)(?<![\w#'-])(?=[a-z#])(?:"
    + "|".join(rf"({words})(?:\s*[:=]\s*|\s+|$)" for words in OF_WORDS.values())
    + "|"
    + "|".join(
        rf"({words})\.?(?:\s*[:=]\s*|\s*(?=[-+]?[\d½¼⅛]|d\d|by weapon)|$)"
        for words in OF_NUMBERS.values()
    )
    + r"|()(?=str(?:ength)?:? ?\d))"
)
HP_AFTER_ITS_NUMBER = re.compile(r"(?i)(?<=\d, )(\d{1,4}) ?hp(?=,|$)")  # As in "AC 14, 40hp".
AFTER_A_STOP = re.compile(r"[,;.] ?$")
LONGEST_LINE = 2000
Labelled = tuple[str, str]
"""A heading, and the value that follows its label."""


def heading_of(label: re.Match[str]) -> str:
    return HEADINGS[(label.lastindex or 1) - 1]


@lru_cache(maxsize=64)  # Each line of a header is looked at several times.
def split_at_labels(text: str) -> tuple[str, list[Labelled]]:
    """Return the words before a line's first label, and then each label's heading and value."""
    text = HP_AFTER_ITS_NUMBER.sub(r"HP \1", with_whole_names(text))
    labels: list[re.Match[str]] = []
    for label in LABEL.finditer(text, 0, LONGEST_LINE):
        if not label.start() or _starts_a_figure(label, labels):
            labels.append(label)
    if not labels:
        return text, []
    ends = [label.start() for label in labels[1:]]
    pairs = [
        (heading_of(label), text[label.end() : end].strip(" ,;"))
        for label, end in zip(labels, [*ends, len(text)], strict=True)
    ]
    if text.endswith((",", ";")):  # The last figure goes on in the next line.
        pairs[-1] = pairs[-1][0], pairs[-1][1] + text[-1]
    return text[: labels[0].start()].strip(), pairs


def _starts_a_figure(label: re.Match[str], earlier: list[re.Match[str]]) -> bool:
    """Say whether a label in the middle of a line is one, and is no word of the figure before."""
    heading = heading_of(label)
    if not earlier:  # Only these can follow a name.
        return heading in ("AC", "HP", "HD", "CR") and label.end() < len(label.string)
    before = label.string[earlier[-1].end() : label.start()]
    is_in_brackets = before.count("(") > before.count(")")
    if is_in_brackets or not before or any(heading_of(other) == heading for other in earlier):
        return False
    if label.end() == len(label.string):
        return False
    is_set_off = bool(AFTER_A_STOP.search(before))
    is_capital = not label.string[label.start()].islower()
    if heading == "Scores":
        return heading_of(earlier[-1]) not in ("Saving throws", "Skills")
    if heading in OF_NUMBERS:
        return is_set_off or is_capital or heading in ("AC", "HP", "Initiative")
    if label[0].startswith(("spd", "vuln ", "vuln:", "res ", "res:", "imm ", "imm:")):
        return True  # These are no words of any figure.
    if is_set_off and heading_of(earlier[-1]) in ("AC", "HP", "HD", "Initiative"):
        return True
    if is_set_off and "Damage " in heading and "Damage " in heading_of(earlier[-1]):
        return True
    return is_capital and (is_set_off or not before.rstrip()[-1:].isalpha() or before[-3:] == "ft ")
