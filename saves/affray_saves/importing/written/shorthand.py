"""Spelling out a GM's shorthand for attacks, such as `Claw x2 +4` or `2 attacks: bite & claw`."""

import re

from affray_saves.importing.written import names
from affray_saves.importing.written.lines import Line

NAME = r"(?!attacks?\b)[a-z][a-z' ]{1,30}?"
BEFORE_A_ROLL = r"(?=[.:,]? \(?(?:[-+]\d{1,2}(?![\dd])|melee|ranged))"
COUNTED_ATTACK = re.compile(
    rf"(?i)(?:(?P<before>[2-9]) ?[x×]? (?P<plural>{NAME})"
    rf"|(?P<name>{NAME})(?: ?\(x| x| ?\(?×) ?(?P<after>[2-9])\)?){BEFORE_A_ROLL}"
)
COUNT_AT_THE_END = re.compile(r"(?i),? (?:\(?[x×] ?(?P<count>[2-9])\)?|twice)$")
SO_MANY_ATTACKS = re.compile(
    r"(?i)(?P<count>(?:[2-9]|two|three|four) attacks|attacks twice(?=$)|multi(?=:))(?:\.?$|[:,] )"
)
DAMAGE_AND_SAVE = re.compile(
    rf"(?!take|taking|deal|suffer|plus|and)(?P<name>{NAME}) (?=\d+d\d.* (?i:dc))"
)
USES_AFTER_A_NAME = re.compile(
    rf"(?P<name>{NAME}) (?P<uses>\d/day|rech\w* \d(?:-6)?):? (?P<rest>.*\d.*)"
)
BETWEEN_ATTACKS = re.compile(rf"(?i)(?: &|,? and|[,;]) (?={NAME}:? [-+]\d)")


def spelt_out(lines: list[Line]) -> list[Line]:
    """Return the lines with each attack on one of its own, and any counts as a multiattack."""
    result: list[Line] = []
    counts: list[str] = []
    for line in lines:
        if result and names.is_unfinished(result[-1].text):
            result.append(line)
        elif found := SO_MANY_ATTACKS.match(line.text):
            result += _multiattack_and_its_attacks(line, found)
        elif counted := _without_its_count(line):
            attack, count = counted
            result.append(attack)
            counts.append(count)
        elif found := DAMAGE_AND_SAVE.match(line.text):
            result.append(_alone(line, f"{found['name']}: {line.text[found.end() :]}"))
        elif found := USES_AFTER_A_NAME.match(line.text):
            result.append(_alone(line, found.expand(r"\g<name> (\g<uses>): ") + found["rest"]))
        else:
            result.append(line)
    if counts and not any(names.MULTIATTACK.match(line.text) for line in result):
        result.append(_multiattack(result[-1], " and ".join(counts)))
    return result


def _without_its_count(line: Line) -> tuple[Line, str] | None:
    """Split a line such as `claw x2 +4` into the line `claw +4` and the words "2 claw"."""
    if found := COUNTED_ATTACK.match(line.text):
        name = found["name"] or found["plural"]
        attack = _alone(line, name + line.text[found.end() :], bold=name)
        return attack, f"{found['before'] or found['after']} {name}"
    end = COUNT_AT_THE_END.search(line.text)
    if end and (start := names.starts_an_attack(line.text)):
        return line._replace(text=line.text[: end.start()]), f"{end['count'] or 2} {start['name']}"
    return None


def _multiattack_and_its_attacks(line: Line, found: re.Match[str]) -> list[Line]:
    attacks = BETWEEN_ATTACKS.split(line.text[found.end() :])
    starts = [start for attack in attacks if (start := names.starts_an_attack(attack))]
    if len(starts) < len(attacks):
        return [_multiattack(line, re.sub("(?i)^multi: ", "", line.text))]
    routine = f"{found['count']}: {' and '.join(start['name'] for start in starts)}"
    return [_multiattack(line, routine), *(_alone(line, attack) for attack in attacks)]


def _multiattack(line: Line, words: str) -> Line:
    return _alone(line, f"Multiattack: {words}", bold="Multiattack")


def _alone(line: Line, text: str, bold: str = "") -> Line:
    """Return a line that starts a passage. It is bold only if the one that it comes from was."""
    return Line(line.number, text, bold=bold if line.bold else "", follows_a_gap=True)
