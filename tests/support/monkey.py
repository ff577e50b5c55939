"""Random commands, shaped by each command's own slots so that most of them are accepted."""

from affray_rules.errors import Refusal
from affray_rules.language.slots import Number, Who
from affray_rules.words import quote

OFF_THE_TABLE = {"keep", "prepare", "party", "saveas", "dice", "mode", "roll", "end"}
WORDS = ["0", "1", "2", "7", "-1", "true", "fled", "fighting", "x", "2 until", "until end @b"]
WORDS += ["until start @a", "1 ws -9", "2 ac 1", "Fists", "Mail", '"', "龍", "2d6", "999"]


def random_command(session, random):
    if random.random() < 0.45:
        return "end" if random.random() < 0.01 else "next"
    command = random.choice([c for c in session.commands.values() if c.name not in OFF_THE_TABLE])
    text = command.name
    for slot in command.slots:
        if slot.optional and random.random() < 0.5:
            break
        text += f" {_word(session, text, slot, random)}"
    return text


def _word(session, text, slot, random):
    if isinstance(slot, Who):
        return f"@{random.choice([*session.fight.everyone, 'a'])}"
    if isinstance(slot, Number):
        return random.choice([1, 1, 2, 3, 6, 12])
    try:
        options = slot.options(session.parse(text).scope)
    except Refusal:
        options = []
    return quote(random.choice(options).word) if options else random.choice(WORDS)
