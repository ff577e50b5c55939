"""Reading the limits on an ability's use: "(Recharge 5-6)", "(3/Day)" or "(Costs 2 Actions)"."""

import re
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_saves.importing.block import MOST_PROSE, Passage, strip_markup
from affray_saves.importing.prose.words import NUMBER, has_rules, number_in, pattern, tidy

LONGEST_NAME = 60
REST = r"(?:(?:short|long)(?:,| or|/) ?)?(?:short |long )?rest"
# Each of these can stand in an ability's name, or at the start or the end of its prose.
LIMIT = (
    r"rech(?:arges?|\.)?:? (?:on (?:an? )?)?(?P<lowest>[1-6])(?! (?:min|hour|day|round|turn))"
    r"(?:(?: ?(?:-|—|to|or|/|,) ?[2-6](?! ?/ ?[a-z]))+|\+)?"
    rf"|recharges? (?:after|on|with) (?:an? )?(?P<rest>{REST})"
    rf"|(?P<uses>{NUMBER}|once|twice)(?: times| uses|x)? ?(?:/|per |an? ) ?"
    rf"(?P<period>day|{REST}|turn|round|encounter|fight|combat|battle)(?: each)?"
    r"(?P<lair>,? or \d ?/ ?day in (?:its )?lair)?"
    r"|(?:costs? )?(?P<cost>[1-9]) (?:legendary )?actions?|(?P<takes>bonus action|reaction)"
)
LIMIT_IN_A_NAME = pattern(rf"\b(?:{LIMIT})(?![\w-])")
LIMIT_IN_PROSE = pattern(rf"(?:^|\(|(?<=\. )|, (?=rech))(?:usable )?(?:{LIMIT})(?:\)\.?|[.,:;]|$)")
# Looking for these first is far quicker.
MAY_BE_A_LIMIT = re.compile("rech|day|rest|turn|round|encounter|fight|combat|battle|action")
BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
SEEMS_A_LIMIT = pattern(
    r"\b(?:only|once|while|when|if|after|during|in|per|daily|encounter|limited|uses?|bloodied|raging)\b"
)
NO_LIMIT = pattern(r"\bform\b|^requires\b|^at will$")


class Usable(NamedTuple):
    """A passage with the limits on its use taken out of its name and its prose."""

    name: str
    text: str
    counter: Raw | None
    fields: Raw  # Those of an attack, such as `cost`.
    unread: str  # What seems to be a limit, and could not be read.
    figures: str = ""  # As a passage has them.


def read_usage(passage: Passage, guesses: list[str]) -> Usable:
    """Take the limits out of a passage."""
    name = strip_markup(passage.name)
    text = tidy(strip_markup(passage.text))
    limits_in_prose = LIMIT_IN_PROSE.finditer(text) if MAY_BE_A_LIMIT.search(text.lower()) else ()
    limits = [*LIMIT_IN_A_NAME.finditer(name), *limits_in_prose]
    if any(BRACKETS.sub("", name).strip(" .:") == found[0] for found in limits):
        limits = limits[1:]  # It is called "Reaction", or the like.
    elif limits:
        name = LIMIT_IN_A_NAME.sub("", name)
        text = LIMIT_IN_PROSE.sub(lambda limit: "." * limit[0].endswith(")."), text).strip(" .")
    asides = [words for aside in BRACKETS.findall(name) if (words := aside.strip(" ,;"))]
    name = " ".join(BRACKETS.sub("", name).split()).strip(" .:,-")[:LONGEST_NAME]
    unread = [aside for aside in asides if _is_a_limit(aside)]
    if re.search(r"(?i)recharge|\d ?/", name):
        unread.append(name)
    if len(passage.text) > MOST_PROSE:
        unread.append("its text is too long to be read to the end")

    if remarks := [aside for aside in asides if aside not in unread]:
        name = f"{name} ({', '.join(remarks)[:LONGEST_NAME]})"

    counter = None
    fields: Raw = {}
    for found in limits:
        period = (found["period"] or "").lower()
        if found["cost"]:
            fields["cost"] = int(found["cost"])
        elif found["takes"]:
            fields["takes"] = found["takes"].lower()
        elif period in ("turn", "round") and number_in(found["uses"]) == 1:
            fields["once_a_round"] = True
        elif counter and counter != _counter_for(found, name, guesses):
            unread.append(found[0].strip("(). "))
        else:
            counter = _counter_for(found, name, guesses)
    return Usable(name, text, counter, fields, ", ".join(unread), passage.figures)


def _is_a_limit(aside: str) -> bool:
    """Say whether the words in brackets after a name could limit when it is used."""
    return bool(has_rules(aside) or SEEMS_A_LIMIT.search(aside)) and not NO_LIMIT.search(aside)


def _counter_for(limit: re.Match[str], name: str, guesses: list[str]) -> Raw:
    counter: Raw = {"name": name or "Uses"}
    if limit["lowest"]:
        return counter | {"recharge": int(limit["lowest"]), "refill": "rest"}
    if limit["lair"]:
        guesses.append("Its uses are taken as they are outside its lair.")
    period = (limit["period"] or limit["rest"]).lower()
    if period in ("turn", "round"):
        refill = "turn start"
    elif period in ("day", "long rest"):
        refill = "sleep"
    else:
        refill = "rest"
    return counter | {"uses": number_in(limit["uses"] or "one"), "refill": refill}
