"""Reading what follows a roll, a clause at a time, and leaving the rest as a reminder."""

import re

from affray_saves.importing.prose.conditions import CONDITION_CLAUSES
from affray_saves.importing.prose.damage import DAMAGE_CLAUSES, EACH_TURN
from affray_saves.importing.prose.reading import Clause, Outcome, Reading, clause, lead
from affray_saves.importing.prose.targets import read_description
from affray_saves.importing.prose.words import (
    CONDITION,
    FEET,
    NOT_AGAIN_THIS_ROUND,
    OWNER,
    SAVE,
    SAVING_THROW,
    conditions_in,
    figures_in,
    find_save,
    pattern,
    sentences_in,
)

CONDITION_BY_NOUN = {
    "grapple": "grappled",
    "poison": "poisoned",
    "curse": "cursed",
    "fire": "ablaze",
}
TARGET = r"(?:(?:the|an?|each|that|any) )?(?:[a-z]+ed )?(?:target|creature|victim)s?\b(?!')"
JOINER = pattern(r"(?:[\s,;:()+—]|\b(?:and|but|plus|then|in addition|additionally)\b)*")
SUBJECT = pattern(rf"(?:(?P<target>{TARGET})|it|they) (?:(?:also|then|magically) )?")
SPEAKS_OF_ANOTHER_ROLL = pattern(r"\bfollowing\b|\bas follows\b")
LABELLED_SAVE = pattern(r"saving throw:")


@lead(
    rf"(?:first )?fail(?:ure|ed save)?(?::|,|(?= the ))|on a fail(?:ure|ed {SAVING_THROW})?\b[,:]?"
    rf"|if (?:it|they|{TARGET}|the {SAVING_THROW}) fails?(?: (?:the|this|its) {SAVING_THROW})?,"
    rf"|{TARGET} that fails?(?: (?:the|this|its) {SAVING_THROW})?(?= (?:takes?|is|are|becomes?) )"
)
def on_a_failure(reading: Reading, found: re.Match[str]) -> bool:
    """Read "Failure:", or "On a failed save,"."""
    if reading.has_lost_the_thread or "save" not in reading.gate:
        return False
    reading.outcome = Outcome.WORSENS if reading.awaits_a_second_save else Outcome.LANDS
    return True


@lead(r"second failure:?")
def on_a_second_failure(reading: Reading, found: re.Match[str]) -> bool:
    """Read the start of what a condition becomes if its save is failed again."""
    reading.outcome = Outcome.WORSENS if reading.awaits_a_second_save else Outcome.UNCLEAR
    return reading.awaits_a_second_save


@lead(
    rf"(?:failure|if (?:the {SAVING_THROW} fails|(?:it|{TARGET}) fails(?: the {SAVING_THROW})?))"
    r" by (?P<margin>\d{1,2}) or more[:,]"
)
def on_a_bad_failure(reading: Reading, found: re.Match[str]) -> bool:
    """Read "If the saving throw fails by 5 or more,"."""
    if reading.has_lost_the_thread or "save" not in reading.gate:
        return False
    reading.outcome = Outcome.LANDS
    reading.limits = {"failed_by": int(found["margin"])}
    reading.ends_the_outcome = True
    return True


@lead(
    rf"(?P<label>success):|on a (?:success(?:ful {SAVING_THROW})?|save|pass)\b[,:]?"
    rf"|if (?:the|a \w+'s) {SAVING_THROW} is successful(?: or the effect ends for it)?,"
    rf"|(?:if (?:it|they|{TARGET})|{TARGET} that) (?:succeeds?|saves|passes)"
    rf"(?: on the {SAVING_THROW})?,?(?= (?:it|they|the|takes?|is) )"
)
def on_a_success(reading: Reading, found: re.Match[str]) -> bool:
    """Read "Success:", or "On a successful save,"."""
    if found["label"] and not reading.has_passed_a_labelled_save:
        reading.has_lost_the_thread = False  # Such a label can only be for the save that was read.
    reading.outcome = Outcome.PASSES
    return "save" in reading.gate and not reading.has_lost_the_thread


@lead(r"failure or success:|hit or miss:|miss:|subsequent failures:")
def on_another_result(reading: Reading, found: re.Match[str]) -> bool:
    """Read the start of what happens whatever is rolled, which no ability can hold."""
    reading.outcome = Outcome.UNCLEAR
    return True


@lead(r"(?:if the attack hits|on a hit|hit)[,:]")
def on_a_hit(reading: Reading, found: re.Match[str]) -> bool:
    """Read "On a hit,"."""
    return "bonus" in reading.gate and reading.takes_effects


@lead(
    r"if (?:it|(?:the )?target|the creature) "
    r"(?:(?:is a creature that )?has (?P<hp>\d{1,4}) hit points or fewer"
    r"|is (?P<described>[\w' -]{1,90}?)(?: and doesn't already have [\w ]{1,30})?"
    rf"(?: and (?P<run_up>{OWNER} moved \d{{1,3}}\+? {FEET}[\w ]{{0,60}}))?),"
)
def if_the_target_is(reading: Reading, found: re.Match[str]) -> bool:
    """Read "If the target is a Large or smaller creature,", with any run-up that it needs."""
    limits = {"most_hp": int(found["hp"])} if found["hp"] else read_description(found["described"])
    if limits is None or not reading.takes_effects:
        return False
    if found["run_up"] and not reading.is_granted(f"if {found['run_up']}"):
        reading.is_skipping = True
    reading.limits |= limits
    return True


@lead(r"(?:it )?otherwise,?")
def otherwise(reading: Reading, found: re.Match[str]) -> bool:
    """Read what befalls those with too many hit points for the effect before."""
    riders = reading.gate.get("then", [])
    before = riders[-1] if riders else {}
    if not (reading.takes_effects and "most_hp" in before):
        return False
    if before.get("fate") == "dead":
        reading.limits = {"name": "Otherwise"}  # The dead meet no more riders.
    elif "condition" in before:
        reading.limits = {"name": "Otherwise", "spares": [before["condition"]]}
    else:
        return False
    return True


@lead(
    rf"while (?:it has the |{OWNER} is )?(?P<condition>{CONDITION}|wounded|attached)"
    r"(?: condition| in this way)?,"
    r"|until (?:this|the) (?P<noun>grapple|poison|curse|effect) ends,"
    r"|until (?:a \w+|someone) takes an action to douse the (?P<flames>fire),"
    r"|(?:an?|the) (?P<victim>swallowed|engulfed|cursed) (?:creature|target)"
    r"(?= (?:is|has|can't|takes) )"
)
def while_it_lasts(reading: Reading, found: re.Match[str]) -> bool:
    """Read "While poisoned in this way,", or "Until the grapple ends,"."""
    if not reading.lasting or reading.has_lost_the_thread or reading.limits:
        return False
    lasting = reading.lasting["condition"]
    word = (found["condition"] or found["noun"] or found["flames"] or found["victim"]).lower()
    meant = CONDITION_BY_NOUN.get(word) or next(iter(conditions_in(word)), word)
    if meant not in (lasting, "effect"):
        return False
    reading.during = lasting
    return True


@lead(rf"(?:instead, )?(?P<timing>{EACH_TURN}),")
def on_each_turn(reading: Reading, found: re.Match[str]) -> bool:
    """Read "At the start of each of its turns,"."""
    reading.timing = found["timing"]
    return True


@clause(
    r"(?:(?:must|has to|is forced to) (?:then |also )?)?"
    r"(?:(?:succeeds?(?: on| at)?|makes?(?: on)?|pass(?:es)?|rolls?) )?(?:an? )?"
    rf"(?P<save>{SAVE})(?: against [a-z ]{{1,30}}?)?",
    ending=r"(?:,? or(?: else)? |(?=$|[,;:]| taking | and | for half| \(| \d+d\d))"
    r"(?!,? ?(?:if|unless|with) )",
)
def save(reading: Reading, found: re.Match[str]) -> bool:
    """Read "must succeed on a DC 13 Constitution saving throw or"."""
    if not reading.takes_effects:
        return False
    reading.open_save(found["save"])
    reading.has_an_inline_save = reading.ends_the_outcome = found.end() < len(found.string)
    return True


@clause(r"(?:is subjected to|must make) the following (?:effect|saving throw)", ending="$")
def save_to_come(reading: Reading, found: re.Match[str]) -> bool:
    """Carry this sentence's limits over to the save in the next."""
    reading.limits_to_come = reading.limits
    return reading.takes_effects


@clause(r"is immune to .{1,90} for (?:the next )?24 hours")
def immunity(reading: Reading, found: re.Match[str]) -> bool:
    """Read that whoever passes the save need not make it again."""
    if reading.outcome is not Outcome.PASSES:
        return False
    reading.gate["once"] = True
    return True


@clause(
    r"(?:isn't|is not|aren't|(?:takes?|suffers?) no|no|the effect ends)\b"
    r"(?:(?!\b(?:but|except|unless|if)\b)[a-z ]){0,40}?"
    r"(?=$|,| and )"
)
def nothing_on_a_pass(reading: Reading, found: re.Match[str]) -> bool:
    """Pass over what does not happen after a save that is passed."""
    return reading.outcome is Outcome.PASSES


@clause(rf"{OWNER} {NOT_AGAIN_THIS_ROUND}")
def once_a_round(reading: Reading, found: re.Match[str]) -> bool:
    """Read the limit that many legendary actions have."""
    reading.ability["once_a_round"] = True
    return True


@clause(
    rf"(?:(?:is|be|are) (?:pushed|pulled|flung|thrown)|{OWNER} (?:pushes|pulls|moves) the target)"
    rf"(?: back| away)?(?: up to| up)? \d{{1,3}} {FEET}(?: straight)?(?: away| back)?"
    r"(?: (?:from|toward) (?:the )?[\w-]+(?: [\w-]+)??)?(?: in a random direction)?"
    r"|(?:its|the target's) speed (?:is halved|is 0|decreases by \d+ feet)"
    r"(?: until the (?:start|end) of (?:its|the [\w ]{1,30}'s) next turn)?"
    r"|is (?:suffocating(?: unless it can breathe water)?|pulled into [\w ]{1,30}'s space)"
    r"|can't (?:teleport|breathe)|begins to turn to stone"
)
def movement(reading: Reading, found: re.Match[str]) -> bool:
    """Remind the GM of what Affray has no map for, and go on to the next clause."""
    if not (reading.takes_effects or reading.during):
        return False
    if reading.limits:
        reading.part()
    reading.remind(found[0])
    return True


@clause(
    rf"(?:{OWNER} )?can't (?!regain)"
    r"(?:(?!\b(?:if|when|unless|until|while|or)\b)[a-z' ]){1,60}?(?=,| and )"
)
def other_hindrance(reading: Reading, found: re.Match[str]) -> bool:
    """Leave one item in a list of what a condition does, and go on to the next."""
    if reading.during:
        reading.leave(found[0])
    return bool(reading.during)


@clause(r"if the target is a flammable object [\w' ]{0,40}, it [a-z ]{1,20}", ending="$")
def objects(reading: Reading, found: re.Match[str]) -> bool:
    """Pass over what an attack does to things."""
    return True


LEADS = (
    on_a_failure,
    on_a_success,
    if_the_target_is,
    while_it_lasts,
    on_another_result,
    on_a_second_failure,
    on_a_bad_failure,
    on_a_hit,
    on_each_turn,
    otherwise,
)
CLAUSES = (
    *DAMAGE_CLAUSES,
    *LEADS,
    save,
    *CONDITION_CLAUSES,
    save_to_come,
    immunity,
    nothing_on_a_pass,
    once_a_round,
    movement,
    other_hindrance,
    objects,
)


def read_sentences(reading: Reading, text: str) -> None:
    """Add all that some prose says to an ability."""
    for sentence in sentences_in(text):
        reading.begin_sentence()
        _read_sentence(reading, sentence)
        if reading.is_done:
            return
        if reading.ends_the_outcome:
            reading.outcome = Outcome.UNCLEAR


def _read_sentence(reading: Reading, sentence: str) -> None:
    """Play a sentence's clauses, up to the first that is not understood, and leave the rest."""
    at = 0
    played_to = 0  # A lead counts as played only once a clause has followed it.
    while not reading.is_skipping:
        joiner = JOINER.match(sentence, at)
        assert joiner  # It can match nothing.
        if joiner.end() == len(sentence):
            return
        if joiner[0].strip().endswith("and") and _starts_afresh(reading, sentence, joiner.end()):
            reading.outcome = Outcome.UNCLEAR
        played = _play_a_clause(reading, sentence, joiner.end())
        if not played:
            _leave_the_rest(reading, sentence, played_to)
            return
        at = reading.resume_at
        if played.is_a_lead:
            reading.knows_the_target = True
        else:
            played_to = at


def _starts_afresh(reading: Reading, sentence: str, at: int) -> bool:
    """Say whether ", and the target is" follows "or be", so that it may not be behind the save."""
    subject = SUBJECT.match(sentence, at)
    return bool(reading.has_an_inline_save and subject and subject["target"])


def _play_a_clause(reading: Reading, sentence: str, at: int) -> Clause | None:
    """Play the clause that starts here, with or without its subject, and return it."""
    starts = [at]
    # In "The swallowed target is blinded", the subject says for how long.
    subject = not while_it_lasts.wording.match(sentence, at) and SUBJECT.match(sentence, at)
    if subject and (subject["target"] or reading.knows_the_target or "repeat" in sentence):
        starts.insert(0, subject.end())
    for start in starts:
        for candidate in CLAUSES:
            found = candidate.wording.match(sentence, start)
            if not found:
                continue
            reading.resume_at = found.end()
            if candidate.play(reading, found):
                reading.knows_the_target |= start > at
                return candidate
    return None


def _leave_the_rest(reading: Reading, sentence: str, start: int) -> None:
    """Leave the end of a sentence to the GM, and play nothing more that could depend on it."""
    rest = re.sub(r"^[\s,;:)—]*(?:and )?", "", sentence[start:])
    if start and reading.outcome is Outcome.PASSES:
        rest = f"on a pass: {rest}"
    matters = reading.leave(rest)
    if find_save(rest) or SPEAKS_OF_ANOTHER_ROLL.search(rest):
        reading.has_lost_the_thread = True
        reading.has_passed_a_labelled_save |= bool(LABELLED_SAVE.search(rest))
    is_of_this_outcome = reading.during or (start and not figures_in(rest))
    if reading.has_lost_the_thread or (matters and not is_of_this_outcome):
        reading.outcome = Outcome.UNCLEAR
