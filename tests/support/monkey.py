"""Random commands, shaped by each command's own slots so that most of them are accepted."""

from affray_rules.errors import Refusal
from affray_rules.games import TITLES
from affray_rules.language.slots import Number, Who
from affray_rules.words import quote
from affray_saves.play import starting
from affray_saves.play.corrections import CORRECTIONS
from affray_saves.play.moment import Moment
from support.fights import new

OFF_THE_TABLE = {"keep", "prepare", "party", "saveas", "dice", "mode", "roll", "end"}
WORDS = ["0", "1", "2", "7", "-1", "true", "fled", "fighting", "x", "2 until", "until end @b"]
WORDS += ["until start @a", "1 ws -9", "2 ac 1", "Fists", "Mail", '"', "龍", "2d6", "999"]

LINE_UPS = (*TITLES, "monsters")
CLASSES = "paladin rogue wizard monk warlock fighter barbarian bard"
MONSTERS = (
    "Mage Priest Ghoul Troll Wight Zombie Behir Lich Dryad Basilisk Magmin Crocodile Spy Knight"
)


def fight_of(line_up, random):
    """A game's demo, or a fight in fifth edition with spells, riders and traits on both sides."""
    if line_up in TITLES:
        return starting.demo(line_up)
    kinds = random.sample(MONSTERS.split(), 4)
    sheets = {kind: {"from": kind, "player": place < 1} for place, kind in enumerate(kinds)}
    session = new("5e", sheets)
    for name in random.sample(CLASSES.split(), 2):
        session.run(f"generate {name.title()} {name} 6")
    session.run("start")
    return session


def random_command(session, random):
    offers = session.history.in_effect[-1].offers
    if offers and random.random() < 0.6:
        return random.choice(offers).command
    if random.random() < 0.45:
        return "end" if random.random() < 0.01 else "next"
    command = random.choice([c for c in session.commands.values() if c.name not in OFF_THE_TABLE])
    if command.name in CORRECTIONS:
        return random_correction(session, random)
    return _filled_in(session, command, random)


def random_correction(session, random):
    """Half of these kill or spare someone, which is what makes later steps hard to keep."""
    step = random.randint(1, max(1, session.history.position))
    how = random.choice(["amend", "amend", "insert", "insert", "omit"])
    if how == "omit":
        return f"omit {step}"
    moment = Moment(session, step)
    if random.random() < 0.5:
        who = random.choice([*moment.fight.everyone, "a"])
        return f"{how} {step} {random.choice(['hurt', 'heal'])} @{who} {random.choice([1, 9, 99])}"
    command = random.choice([c for c in moment.commands.values() if c.name not in OFF_THE_TABLE])
    return f"{how} {step} {_filled_in(moment, command, random)}"


def _filled_in(session, command, random):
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
