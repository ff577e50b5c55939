"""What holds for any amendment, in every game."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from affray_rules.amending.retaking import Retake
from affray_rules.dice.sources import TableDice, throw_at_random
from affray_rules.errors import Refusal
from affray_rules.games import TITLES
from affray_rules.readers.players.page_state import page_state
from affray_rules.readers.state import state_of
from affray_rules.text import plain
from affray_saves.fights import loading
from affray_saves.fights.following import Follower
from affray_saves.play import starting
from support.fights import LONG, Play, attack, new
from support.monkey import LINE_UPS, fight_of, random_command, random_correction

pytestmark = pytest.mark.slow

SEEDS = range(150 if LONG else 2)
every_game = pytest.mark.parametrize("rules", TITLES)
every_line_up = pytest.mark.parametrize("rules", LINE_UPS)
some_seeds = pytest.mark.parametrize("seed", SEEDS)


def wild(rules, random, commands=70):
    session = fight_of(rules, random)
    session.saved.header = session.saved.header.replace(seed=random.randrange(10**6))
    for _ in range(commands):
        with suppress(Refusal):
            session.run(random_command(session, random))
    return session


def log_of(history):
    return [plain(told.indented) for step in history.in_effect for told in step.log_lines]


def story(history):
    return history.now.copy(), history.position, [step.events for step in history.in_effect]


@every_line_up
@some_seeds
def test_amending_a_step_to_itself_changes_nothing(rules, seed):
    session = wild(rules, Random(seed), commands=45)
    history = session.history
    fight, log = history.now.copy(), log_of(history)
    for number in range(1, history.position + 1):
        report = session.run(f"amend {number}")
        assert [plain(words) for words in report[1:]] == ["Nothing else differs."], number
        assert history.now == fight and log_of(history) == log


@every_line_up
@some_seeds
def test_a_change_that_no_rule_heeds_leaves_every_later_step_as_it_was(rules, seed):
    """The two fights never become the same, so each later step is really decided again."""
    random = Random(seed)
    session = wild(rules, random)
    for _ in range(3):
        with suppress(Refusal):
            session.run(random_correction(session, random))
    history = session.history
    turn, log = history.now.turn, log_of(history)
    report = session.run("insert 1 set @a loot pebble")
    assert all("pebble" in plain(words) or "Nothing else" in plain(words) for words in report)
    assert history.now.turn == turn
    without_loot = [[row for row in rows if "pebble" not in row] for rows in (log, log_of(history))]
    assert without_loot[0] == without_loot[1]


@every_line_up
@some_seeds
def test_any_amendment_is_whole_undoes_whole_and_reopens_the_same(rules, seed):
    random = Random(seed)
    session = wild(rules, random)
    history, follower = session.history, Follower(session.file.path)
    for _ in range(12):
        before, size = story(history), session.file.size
        try:
            session.run(random_correction(session, random))
        except Refusal as refusal:
            assert (story(history), session.file.size) == (before, size)
            assert "cannot be decided again" not in str(refusal)
            continue
        after = story(history)
        if before[0].running and history.now.running and any(c.standing for c in history.now):
            assert history.now.round >= before[0].round
        session.run("undo")
        assert story(history) == before
        session.run("redo")
        assert story(history) == after
        for command in random.choices(["undo", "redo", "next", "next", "reroll"], k=2):
            with suppress(Refusal):
                session.run(command)
        follower.read_new_steps()
        assert story(follower.saved.history) == story(history)

    reopened = loading.load(session.file.path)
    assert story(reopened.history) == story(history) and not reopened.warnings
    turns, in_round = Counter(), 0
    for event in history.events_in_effect():
        in_round = event.round if event.kind == "round-began" else in_round
        turns[in_round, getattr(event, "who", "")] += event.kind == "turn-ended"
    assert max(turns.values()) <= 1
    for number, step in enumerate(history.in_effect[1:], 1):
        assert Retake(step, number, history.at(number - 1), session.library).basis()
    while history.position:
        assert reopened.history.undo() == history.undo()
        assert story(reopened.history) == story(history)


@every_game
@some_seeds
def test_no_hidden_thing_reaches_the_players(rules, seed):
    random = Random(seed)
    session = starting.demo(rules)
    foe = next(one for one in session.fight if not one.sheet.player)
    for command in ("undo", f"hide @{foe.tag}", f"rename @{foe.tag} Zzyzx", "start"):
        session.run(command)
    for _ in range(60):
        is_a_correction = random.random() < 0.3
        command = (random_correction if is_a_correction else random_command)(session, random)
        touches_the_secret = command.split()[0] in ("amend", "omit", "insert") and (
            int(command.split()[1]) <= 3
        )
        if touches_the_secret or any(word in command for word in ("reveal", "undo", "Zzyzx")):
            continue
        with suppress(Refusal):
            session.run(command)
        seen = json.dumps(page_state(session.history))
        assert not any(word in seen for word in ("Zzyzx", "mended", "omitted", "misses a turn"))


# A fight with a mistake, beside the same fight played rightly.

STURDY = {
    "terrisi": {"wounds": 900, "ws": 6},
    "tnt": {"con": 900},
    "freeform": {"hp": 900},
    "5e": {"hp": 900, "initiative": "1d20"} | attack(bonus=5),
    "old-school": {"hp": 900} | attack(),
}
FORGOTTEN = {"terrisi": "toughness +2", "tnt": "to_hit +30", "5e": "ac +4", "old-school": "ac +4"}
NAMES = "ABCD"


@pytest.fixture
def dice_by_purpose(monkeypatch):
    """Each roller's dice for one purpose fall alike all round, in whichever fight and step."""

    def throw(_, request):
        in_round = request.place.split("/")[1]
        key = f"{in_round}/{request.who}/{request.roll.label}"
        return throw_at_random(request.roll.pool, Random(key).random)

    monkeypatch.setattr(TableDice, "throw", throw)


def script(rules, random):
    """Yield commands for three rounds, each a function of the fight. No order is left to Affray."""

    def another(name):
        return random.choice([other for other in NAMES if other != name])

    for _ in range(3):
        if rules in ("terrisi", "tnt"):
            yield from (f"attack {name} {another(name)}" for name in NAMES)
            yield f"hurt {random.choice(NAMES)} {random.randint(1, 9)}"
            yield "round"
            continue
        for _ in NAMES:
            yield f"hurt {random.choice(NAMES)} {random.randint(1, 9)}"
            if rules != "freeform":
                yield f"attack ACTIVE {random.randrange(3)}"
            yield "next"


def played(rules, commands, beat_by_beat):
    """Return the fight, and each command as it was given with the number of its step."""
    play = Play(new(rules, dict.fromkeys(NAMES, STURDY[rules])), "app").do("start")
    given = []
    for command in commands:
        if "ACTIVE" in command:
            others = [name for name in NAMES if name != play.active]
            command = f"attack {play.active} {others[int(command[-1])]}"
        given.append((play.session.history.position + 1, command))
        in_round = play.fight.round
        if command != "round" or not beat_by_beat:
            play.do(command)
        while command == "round" and play.fight.round == in_round:
            play.do("next")
    return play, given


def outcome(play):
    history = play.session.history
    tallies = Counter()
    for tag, name, amount in (each for e in history.events_in_effect() for each in e.tally()):
        tallies[tag, name] += amount
    return state_of(history.now, 0), [one.sheet for one in history.now], tallies


@pytest.mark.parametrize("mistake", ["target", "amount", "never happened", "forgotten"])
@every_game
@some_seeds
@pytest.mark.usefixtures("dice_by_purpose")
def test_where_no_fate_changes_it_equals_the_fight_played_rightly(rules, seed, mistake):
    random = Random(seed)
    right = list(script(rules, random))
    verb = "attack" if mistake == "target" and rules != "freeform" else "hurt"
    place = random.choice([n for n, command in enumerate(right[:-3]) if command.startswith(verb)])
    wrong, words = list(right), right[place].split()
    if mistake == "never happened":
        del right[place]
    elif mistake == "forgotten":
        right.insert(place, f"condition {words[1]} odd 2 {FORGOTTEN.get(rules, '')}")
    elif mistake == "amount":
        wrong[place] = f"hurt {words[1]} 20"
    elif words[1] == "ACTIVE":
        wrong[place] = f"attack ACTIVE {(int(words[2]) + 1) % 3}"
    else:
        other = next(name for name in NAMES if name not in words)
        wrong[place] = (
            f"hurt {other} {words[2]}" if verb == "hurt" else f"attack {words[1]} {other}"
        )

    rightly, meant = played(rules, right, beat_by_beat=seed % 2)
    play, given = played(rules, wrong, beat_by_beat=seed % 2)
    step, command = given[place][0], meant[place][1]
    corrections = {"never happened": f"omit {step}", "forgotten": f"insert {step} {command}"}
    play.do(corrections.get(mistake, f"amend {step} {command}"))
    assert outcome(play) == outcome(rightly)
    assert sorted(play.log.splitlines()) == sorted(rightly.log.splitlines())
