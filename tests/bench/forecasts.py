"""Forecasts and hordes."""

import gc
import re
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from statistics import fmean, median

from affray.forecasting import runner
from affray.forecasting.workers import Workers
from affray_rules.commands.flow import whole_round
from affray_rules.decide import decide
from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.games import game_named
from affray_rules.tactics.forecast import play_batch
from affray_saves.content.config import Config
from affray_saves.files import places
from affray_saves.play import starting
from affray_saves.play.party_session import PartySession
from measuring import Running, floors_start, in_turns, report, timed
from support import book
from support.fights import new, write

COST_LIMITS = {"terrisi": 1.25, "tnt": 0.95, "5e": 2.1}
ROWS_BELOW = (b"Priest", b"Mage", b"Ghoul", b"Giant Spider", b"Aboleth", b"Acolyte")
BOOK_LEVELS, BOOK_ENCOUNTERS, BOOK_FIGHTS = (1, 3, 5, 9, 13, 17), 60, 10
HORDES = {"tnt": "goblin", "terrisi": "goblin", "5e": "goblin"}


def yardstick():
    """A fixed piece of plain Python, of calls, attributes and small lists. Never change it."""

    class Counter:
        def __init__(self, start):
            self.value = start

        def step(self, by):
            self.value = (self.value * 31 + by) % 1009
            return self.value

    counters, seen = [Counter(n) for n in range(10)], {}
    for number in range(1_000):
        values = sorted(counter.step(number) for counter in counters)
        seen[values[0], number % 7] = tuple(values[1:4])


def cpu_of(work, times):
    began = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - began) / times


def forecast_cost():
    """In this process, set up as a worker is, and once 300 fights have filled the caches."""
    for rules, limit in COST_LIMITS.items():
        fight, numbers = starting.demo(rules).fight, count(300)
        play_batch(fight, 1, range(300))
        gc.freeze()
        gc.set_threshold(50_000)

        def one_fight(fight=fight, numbers=numbers):
            number = next(numbers)
            play_batch(fight, 1, range(number, number + 1))

        times = in_turns(41, partial(cpu_of, one_fight, 25), partial(cpu_of, yardstick, 25))
        report(f"A forecast fight of the {rules} demo / the yardstick", *times, limit)


def casters():
    """A round of a forecast, with mages and priests against one with knights and veterans."""

    def cpu_of_a_round(kinds):
        session = starting.new_fight(starting.FightSetup("5e"), Config())
        for side in ("player", ""):
            for kind in kinds:
                session.run(f"add {kind} 2 {side}")
        fight, batches = session.fight, count(12)
        play_batch(fight, 1, range(300))

        def measure():
            first, began = 25 * next(batches), time.process_time()
            rounds = play_batch(fight, 1, range(first, first + 25)).rounds
            return (time.process_time() - began) / sum(n * times for n, times in rounds.items())

        return measure

    sides = map(cpu_of_a_round, (("mage", "priest"), ("knight", "veteran")))
    report("A forecast round with casters on both sides / without", *in_turns(21, *sides), 2)


def two_cores():
    fight = starting.demo("terrisi").fight
    runs = (timed(lambda n=n: list(runner.run(fight, 1_000, 1, Workers(n)))) for n in (2, 1))
    report("Forecast, 1,000 demo fights, two cores / one", *in_turns(3, *runs), 1 / 1.6)


def first_answer():
    def answered():
        with Running("demo") as app:
            began, painted = time.perf_counter(), b""
            app.send("F")
            while not re.search(r"±([0-4]\.\d|5\.0)%".encode(), painted):
                painted += app.read(30)
            return time.perf_counter() - began

    report(
        "F to an answer within 5 points / floor's start", *in_turns(7, answered, floors_start), 3
    )


def builder():
    """A ready party against six foes. The first answer is timed from the key that opens it."""
    with PartySession.of("Ready", game_named("5e")) as party:
        for name in ("fighter", "rogue", "wizard", "cleric"):
            party.run(f"generate {name} {name} 5")
    foes = ["Cult Fanatic", "Priest", "Mage", {"from": "Ghoul", "count": 2}, "Giant Spider"]
    write(places.encounters() / "cult.toml", {"rules": "5e", "party": "Ready", "combatant": foes})
    waits = []

    def answered():
        with Running(ready=b"Encounters") as app:
            app.key("e")
            began, painted = time.perf_counter(), b""
            app.send("\r")
            while b"a death" not in painted:
                painted += app.read(30)
            taken = time.perf_counter() - began
            waits.append(max(app.wait_for_paint("\x1b[B", name) for name in ROWS_BELOW))
            return taken

    report("The builder's first answer / floor's start", *in_turns(7, answered, floors_start), 4)
    report("The slowest key while it works / 200 ms", median(waits), 0.2, 1)


def against_the_book():
    """Print the manual's tables of how ready parties fare at the book's budgets."""

    def means(trials):
        figures = zip(*((t.harm, t.death, 1 - t.win) for t in trials), strict=True)
        return " | ".join(f"{fmean(each):.0%}" for each in figures)

    by_budget = {name: [] for name in book.BUDGETS}
    with ProcessPoolExecutor() as pool:
        for level in BOOK_LEVELS:
            for name in book.BUDGETS:
                one = partial(book.trial, level, name, fights=BOOK_FIGHTS)
                trials = list(pool.map(one, range(BOOK_ENCOUNTERS)))
                by_budget[name] += trials
                print(f"| {level} | {name} | {means(trials)} |", flush=True)
    for name, trials in by_budget.items():
        for sizes in ((1, 2), (3, 4), (5, 6, 7, 8)):
            of_that_size = [trial for trial in trials if len(trial.foes) in sizes]
            print(name, f"{sizes} foes, {len(of_that_size)} encounters:", means(of_that_size))
        safe, deadly = (sum(t.death == share for t in trials) for share in (0, 1))
        print(name, f"of {len(trials)}: {safe} never had a death, and {deadly} always")


def horde(rules, size):
    """Half are player characters, who declare one by one."""
    session = starting.new_fight(starting.FightSetup(rules), Config())
    for side in ("player", ""):
        session.run(f"add {HORDES[rules]} {size // 2} {side}")
    session.close()
    return session


def scaling():
    for rules in HORDES:
        large, small = (horde(rules, size).fight for size in (400, 40))

        def play(fight, times):
            return timed(lambda: play_batch(fight, 1, range(times)))() / times

        def one_round(fight, times):
            drafts = [Draft(fight.copy(), RandomDice(n)) for n in range(times)]
            return timed(lambda: [decide(draft, whole_round.run) for draft in drafts])() / times

        for what, measure in (("forecast fight", play), ("round", one_round)):
            times = in_turns(5, partial(measure, large, 2), partial(measure, small, 20))
            report(f"A {what} in {rules}, 400 combatants / 40", *times, 15)


def stalemate():
    def ten(toughness):
        sheets = {
            f"F{n}": {"toughness": toughness, "player": n < 5, "wounds": 10} for n in range(10)
        }
        return timed(partial(play_batch, new("terrisi", sheets).fight, 1, range(100)))

    report("Forecast, ten of toughness 30 / of toughness 4", *in_turns(5, ten(30), ten(4)), 3)


def deafness():
    """With 500 combatants, the longest wait from a key to a paint, or between paints."""
    for rules in HORDES:
        session = starting.new_fight(starting.FightSetup(rules), Config())
        session.run(f"add {HORDES[rules]} 4 player")
        session.run(f"add {HORDES[rules]} 246 side party")
        session.close()
        waits = {}
        with Running(session.file.path) as app:
            adding = f":add {HORDES[rules]} 250\r"
            for keys in (adding, *"        .u", "db3\r", "r", ":round\r", *"uUvqF"):
                app.send(keys[:-1]).painted(quiet=0.3)
                waits[keys] = max(app.longest_silence(keys[-1]), waits.get(keys, 0))
        slowest = max(waits, key=waits.get)
        report(f"Longest silence in {rules} ({slowest!r}) / 200 ms", waits[slowest], 0.2, 1)


MEASURES = (
    forecast_cost,
    casters,
    two_cores,
    first_answer,
    builder,
    scaling,
    stalemate,
    deafness,
)
