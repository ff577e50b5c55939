"""The clauses about conditions: giving one, how it ends, and what it does while it lasts."""

import re

from affray_rules.engine.model import Raw
from affray_saves.importing.prose.damage import EACH_TURN, amount_in
from affray_saves.importing.prose.reading import Outcome, Reading, clause, lead
from affray_saves.importing.prose.terms import LENGTH, TERM, length_named, read_terms, turn_named
from affray_saves.importing.prose.words import (
    ABILITY,
    ANY_ABILITY,
    CONDITION,
    HIT_POINTS,
    OWNER,
    SAVING_THROW,
    conditions_in,
    figures_in,
    list_of,
)

HOLDS = ("grappled", "swallowed", "engulfed", "attached")
HINDERED = "hindered"
"""The name of a condition that the stat block describes, but does not name."""
BURNING = {"name": "Flames", "when": "turn start", "aim": "self", "damage": "1d4 fire"}

ROLL_OR_AC = "AC|attack rolls|damage rolls"
CONDITIONS = (
    rf"{CONDITION}(?:(?:,? and |, )(?:knocked )?{CONDITION}(?! (?:target|creature))){{0,5}}"
    "(?: conditions?)?"
)


def _give(reading: Reading, names: list[str], fields: Raw) -> Raw:
    """Add a condition, with any others that end with it, and return the part that has it."""
    part = reading.part()
    if "condition" in part:
        part = reading.add_rider({})
    part["condition"], *also = names
    if also:
        part["also"] = also
    if part["condition"] in HOLDS:
        part["holds"] = True
    if part["condition"] == "prone" and not fields:
        part["until"] = "their turn starts"  # They get up.
    else:
        reading.lasting = part
    part.update(fields)
    return part


def _worsen(reading: Reading, name: str, found: re.Match[str]) -> bool:
    """Have the last condition become this one on a second failure, and leave the rest."""
    if not (reading.lasting and reading.lasting.get("save_ends")):
        return False
    reading.lasting["worsens"] = name
    reading.has_lost_the_thread = True
    rest = re.sub(r"(?i)^,? instead of the \w+ condition", "", found.string[found.end() :])
    if rest := rest.strip(", "):
        reading.leave(f"once {name}: {rest}")
    reading.outcome = Outcome.UNCLEAR
    reading.is_skipping = True
    return True


def _tie(reading: Reading, lasting: Raw, names: list[str], fields: Raw) -> None:
    """Add conditions that last as long as another. If they can end sooner, that is left."""
    lasting["also"] = list(dict.fromkeys([*lasting.get("also", ()), *names]))
    if "broken_by" in fields:
        reading.leave(f"damage ends {names[0]}")


@clause(
    r"(?:(?:is|are|be|being|becomes?|becoming|falls?|gets?|has|have|gains?) )?"
    rf"(?:(?:also|magically|knocked) ){{0,3}}(?:the )?(?P<names>{CONDITIONS})",
    ending="",
)
def condition(reading: Reading, found: re.Match[str]) -> bool:
    """Read "is poisoned for 1 minute", or "has the Grappled condition (escape DC 13)"."""
    names = conditions_in(found["names"])
    if reading.outcome is Outcome.WORSENS:
        return len(names) == 1 and _worsen(reading, names[0], found)
    terms = read_terms(reading, found.string, found.end())
    if not terms:
        return False
    if reading.during or terms.is_tied:
        is_simple = terms.fields.keys() <= {"broken_by"} and not (reading.limits or terms.limits)
        if not (reading.lasting and is_simple and reading.outcome is not Outcome.PASSES):
            return False
        _tie(reading, reading.lasting, names, terms.fields)
    elif not reading.takes_effects:
        return False
    else:
        reading.limits |= terms.limits
        part = reading.current_part
        is_behind_its_save = "save" in part and "condition" not in part and not reading.limits
        if terms.fields.get("save_ends") and not is_behind_its_save:
            return False
        terms.fields.update(reading.ending)
        if others := [name for name in names if name != "prone"]:
            _give(reading, others, terms.fields)
        if "prone" in names:
            _give(reading, ["prone"], {} if others else terms.fields)
        reading.awaits_a_second_save = terms.awaits_a_second_save
    for words in terms.unread:
        reading.leave(f"{names[0]} {words}")
    reading.resume_at = terms.end
    return True


@clause(
    rf"(?P<swallowed>{OWNER} swallows the target)|(?P<burning>starts burning)"
    r"|(?P<ablaze>ignites|catches fire)"
    rf"|(?P<attached>{OWNER} attaches to (?:it|the target))"
    r"|(?P<exhaustion>gains? (?:1|one|a) (?:exhaustion level|level of exhaustion))"
    r"|(?P<wounded>receives an? (?:\w+ )?wound(?: if it doesn't have one)?)"
)
def condition_in_other_words(reading: Reading, found: re.Match[str]) -> bool:
    """Read the conditions that are given by a verb, as in "it starts burning"."""
    if not reading.takes_effects or not found.lastgroup:
        return False
    fields = {"grants": [BURNING]} if found["burning"] else {}
    _give(reading, [found.lastgroup], fields)
    return True


@clause(
    rf"instead of dealing damage, {OWNER} can grapple the target \(escape DC (?P<dc>\d{{1,3}})\)"
    rf"|{OWNER} can give it the grappled condition \(escape DC (?P<other_dc>\d{{1,3}})\) instead"
    " of dealing damage"
)
def grapple_instead(reading: Reading, found: re.Match[str]) -> bool:
    """Read a grapple that the monster may choose in place of its damage."""
    if not reading.takes_effects or "save" in reading.gate:
        return False
    if reading.is_granted("to grapple instead of damage"):
        reading.gate.pop("damage", None)
        _give(reading, ["grappled"], {"escape": int(found["dc"] or found["other_dc"])})
    else:
        reading.is_skipping = reading.is_done = True  # The rest is about that grapple.
    return True


@clause(r"grapples?,? \(?(?:escape )?DC:? ?(?P<dc>\d{1,3})\)?")
def grapple_in_short(reading: Reading, found: re.Match[str]) -> bool:
    """Read "grapple DC 13"."""
    if reading.takes_effects:
        _give(reading, ["grappled"], {"escape": int(found["dc"])})
    return reading.takes_effects


@clause(r"(?:which )?(?:is )?no longer grappled|isn't grappled|the grapple(?:d condition)? ends")
def release(reading: Reading, found: re.Match[str]) -> bool:
    """Read the end of the grapple of someone who is swallowed."""
    if not (reading.lasting and reading.lasting["condition"] == "swallowed"):
        return False
    reading.lasting["cures"] = ["grappled", "restrained"]
    return True


@clause(
    rf"(?:(?:can|must|may) )?(?:repeats?|retry|retries) (?:(?:the|this|its) )?{SAVING_THROW}"
    rf"(?P<timing> {EACH_TURN}| at the end of its (?P<next>next) turn| (?:on )?each "
    r"(?:of its )?turns?)?"
    r"(?: if it is still \w+)?(?:,? ending [\w ]{1,40}? (?:on|with) a success(?:ful save)?)?"
    r"|(?P<short>save ends)"
)
def repeated_save(reading: Reading, found: re.Match[str]) -> bool:
    """Read "repeats the save at the end of each of its turns, ending the effect on a success"."""
    lasting = reading.lasting
    timing = (found["timing"] or found["short"] or reading.timing).lower()
    if not (lasting and "save" in lasting and timing) or re.search("start|beginning|'s", timing):
        return False
    if reading.has_lost_the_thread:
        return False
    lasting["save_ends"] = True
    reading.awaits_a_second_save = bool(found["next"])
    return True


@clause(rf"after {LENGTH}, it succeeds automatically")
def longest_length(reading: Reading, found: re.Match[str]) -> bool:
    """Read "After 1 minute, it succeeds automatically"."""
    if not reading.lasting or reading.has_lost_the_thread:
        return False
    reading.lasting.update(length_named(found))
    return True


@clause(r"(?:this|the|these) effects? lasts?(?= (?:until|for) )", ending="")
def length_afterwards(reading: Reading, found: re.Match[str]) -> bool:
    """Read "This effect lasts until the end of its next turn"."""
    terms = read_terms(reading, found.string, found.end())
    if not (terms and reading.lasting) or terms.unread or reading.has_lost_the_thread:
        return False
    reading.lasting.update(terms.fields)
    reading.resume_at = terms.end
    return True


@clause(r"(?:this|the) effect ends (?:for \w+ \w+ )?if (?:it|the \w+) takes (?:any )?damage")
def broken_by_damage(reading: Reading, found: re.Match[str]) -> bool:
    """Read "This effect ends if the creature takes damage"."""
    if not reading.lasting or reading.has_lost_the_thread:
        return False
    reading.lasting["broken_by"] = ["damage"]
    return True


@clause(
    r"(?:as an action, .{1,120}|.{0,80}\baction\b.{0,80}?)DC (?P<dc>\d{1,3}) (?:strength|dexterity)"
    r"(?: \(\w+\))? check.{0,80}",
    ending="$",
)
def escape_by_a_check(reading: Reading, found: re.Match[str]) -> bool:
    """Read "As an action, the target can make a DC 12 Strength check" as its DC to escape."""
    lasting, dc = reading.lasting, int(found["dc"])
    if not (lasting and lasting["condition"] in (*HOLDS, "restrained")):
        return False
    if len(figures_in(found[0])) > 1 or lasting.get("escape", dc) != dc:
        return False
    lasting["escape"] = dc
    return True


@clause(
    r"(?P<no_healing>can't regain hit points)"
    r"|(?P<one_attack>can't make more than one attack on its turn)"
    r"|has (?P<out_of_reach>total cover against attacks and other effects outside [\w -]{1,30}?)"
    r"|ha(?:s|ve) disadvantage on (?:(?:ability checks and )?(?P<attacks>attack rolls)"
    r"(?: and ability checks)?|(?P<next>the next attack roll it makes)"
    rf"|(?:\w+ checks and )?(?P<saves>{list_of(ABILITY)} )?{SAVING_THROW})"
    r"|(?P<other>can't (?:take|use) reactions|ha(?:s|ve) disadvantage on \w+-based "
    r"(?:D20 tests?|attack rolls(?:, \w+ checks, and \w+ saving throws)?))"
    rf"|takes an? -(?P<penalty>\d) penalty to (?:its )?(?P<stat>{ROLL_OR_AC})"
    rf"|subtracts (?P<amount>{HIT_POINTS}) from its (?P<roll>{ROLL_OR_AC})"
    rf"|rolls (?P<die>{HIT_POINTS}) whenever it makes an ability check or attack roll and subtracts"
    r" the number rolled from the \w+ test",
    ending="(?=$|[,;]| (?:and|until|before|for) )",
)
def hindrance(reading: Reading, found: re.Match[str]) -> bool:
    """Read what a condition does, as in "can't regain hit points until its next turn ends"."""
    terms = read_terms(reading, found.string, found.end())
    if not terms or terms.unread or terms.limits or terms.fields.get("save_ends"):
        return False
    fields = terms.fields or reading.ending
    lasting = reading.lasting
    is_hindered_already = lasting is reading.current_part and lasting["condition"] == HINDERED
    if (reading.during or terms.is_tied) and lasting and not fields:
        bearer = lasting
    elif not reading.takes_effects:
        return False
    elif is_hindered_already and not fields:
        bearer = reading.current_part
    elif fields or ("save" in reading.gate and "condition" not in reading.gate):
        bearer = _give(reading, [HINDERED], fields)
    else:
        return False
    if amount := found["penalty"] or found["amount"] or found["die"]:
        stat = (found["stat"] or found["roll"] or "attack").split()[0].lower()
        bearer.setdefault("modifiers", {})[stat] = f"-{amount_in(amount, reading.guesses)}"
    else:
        bearer.setdefault("grants", []).append(_trait_of(found))
    if found["next"]:
        bearer["broken_by"] = ["attacking"]
    reading.resume_at = terms.end
    return True


@lead(r"(?=until the (?:start|end) of [\w' ]{1,40} turn,)")
def ending_first(reading: Reading, found: re.Match[str]) -> bool:
    """Read "Until the end of its next turn,", ahead of what lasts so long."""
    term = TERM.match(found.string, found.end())
    if not (term and term["edge"] and reading.takes_effects):
        return False
    reading.ending = {"until": turn_named(term)}
    reading.resume_at = term.end()
    return True


@clause(
    rf"(?:its|the target's) (?P<ability>{ABILITY}) score (?:is reduced|decreases) by "
    rf"(?P<amount>{HIT_POINTS})"
)
def sapping(reading: Reading, found: re.Match[str]) -> bool:
    """Read "the target's Strength score decreases by 1d4"."""
    if not reading.takes_effects:
        return False
    loss = {found["ability"][:3].lower(): f"-{amount_in(found['amount'], reading.guesses)}"}
    _give(reading, ["sapped"], {"modifiers": loss, "stacks": True})
    return True


def _trait_of(hindrance: re.Match[str]) -> Raw:
    """Return the trait that a match of the `hindrance` clause grants."""
    if words := hindrance["other"]:
        return {"name": "Hindrance", "when": "turn start", "note": words, "unplayed": True}
    if hindrance["no_healing"]:
        return {"name": "No healing", "no_healing": True}
    if hindrance["one_attack"]:
        return {"name": "One attack", "one_attack": True}
    if hindrance["out_of_reach"]:
        return {"name": "Total cover", "out_of_reach": True}
    if hindrance["attacks"] or hindrance["next"]:
        return {"name": "Poor aim", "attacks": "disadvantage"}
    saves = [name[:3].lower() for name in ANY_ABILITY.findall(hindrance["saves"] or "")]
    return {"name": "Poor saves", "save_disadvantage": saves or ["all"]}


CONDITION_CLAUSES = (
    condition,
    repeated_save,
    longest_length,
    condition_in_other_words,
    release,
    broken_by_damage,
    hindrance,
    ending_first,
    length_afterwards,
    sapping,
    grapple_instead,
    grapple_in_short,
    escape_by_a_check,
)
