"""Speed, as ratios within one run (Linux): .venv/bin/python tests/bench/run.py [NAME ...]

Screens run in a real pseudo-terminal at 120x40. A paint is done when its last byte arrives.
The two sides of each ratio take turns, and the figures are medians.
"""

import os
import random
import shutil
import sys
import tempfile
import time
from functools import cache, partial
from itertools import cycle
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import icepool

import forecasts
import importable
from affray_rules.dice import pool
from affray_rules.dice.expression import parse_dice
from affray_rules.games.terrisi.counting import COMBAT
from affray_saves.content.config import Config
from affray_saves.files import places
from affray_saves.play import starting
from affray_saves.play.session import Session
from measuring import Running, command, cpu_seconds, floor, floors_start, in_turns, report, timed
from support import campaign
from support.page import Client, next_state
from support.shell import AFFRAY


@cache
def long_fight(combatants, steps):
    """Really played, by two sides with wounds enough to last."""
    session = starting.new_fight(starting.FightSetup(title=f"{combatants} by {steps}"), Config())
    session.save = lambda: None
    session.run("add orc 3 wounds 99999 player")
    session.run(f"add bandit {combatants // 2 - 3 or 1} wounds 99999 side party")
    session.run(f"add goblin {combatants - len(session.fight.lineup)} wounds 99999")
    while session.history.position < steps:
        session.run("next")
    Session.save(session)
    session.file.close()
    return session.file.path


def start_up():
    def started(opening):
        with opening() as running:
            return running.start

    for rules, limit in (("terrisi", 2.2), ("5e", 2.4)):
        demo = partial(started, partial(Running, "demo", rules))
        demo()
        report(
            f"Demo of {rules}, start to first paint / floor",
            *in_turns(21, demo, floors_start),
            limit,
        )


def adding():
    with floor() as bare, Running("demo", "5e") as app:
        app.key("+")
        typed = cycle("drag" + "\x7f" * 4)
        times = in_turns(24, lambda: app.key(next(typed)), lambda: bare.key(" "))
        report("A letter at + in 5e / floor's key", *times, 20)


def form():
    """Each is the first form of a new process, so what it imports is counted."""

    def opened(rules, quiet):
        with Running("demo", rules) as app:
            began, painted = time.perf_counter(), app.send("e").read(30)
            while b"As the log will show it" not in painted:
                painted += app.read(30)
            return app.painted(quiet) - began

    for rules in ("terrisi", "tnt", "5e"):
        # The first paint has every field. Textual then adds the scrollbar and paints again.
        first, last = partial(opened, rules, quiet=0.005), partial(opened, rules, quiet=0.2)
        shown, settled, bare = in_turns(11, first, last, floors_start)
        report(f"The sheet form in {rules}, first paint / floor's start", shown, bare, 1)
        report("The same, last repaint", settled, bare, 1)


def keys():
    big = shutil.copy(long_fight(100, 5_000), "big.toml")
    with floor() as bare, Running("demo") as small, Running(big) as large:
        steps = in_turns(30, *(lambda r=r: r.key(" ") for r in (small, bare, large)))
        undos = in_turns(30, lambda: large.key("u"), lambda: small.key("u"))
        report("A step, saved and painted / floor's key", steps[0], steps[1], 8)
        report("A step, 100 combatants and 5,000 steps / demo", steps[2], steps[0], 2.2)
        report("Undo, the same / demo", *undos, 2.2)
        report("Memory, demo / floor", small.megabytes(), bare.megabytes(), 2, "MB")


def fifth_edition():
    session = starting.new_fight(starting.FightSetup(rules="5e", seed=1), Config())
    for kind in ("Mage", "Priest", "Ghoul", "Troll"):
        session.run(f"add {kind} hp 9999")
        session.run(f"add {kind} hp 9999 side party")
    session.close()
    with floor() as bare, Running("demo", "5e") as demo, Running(session.file.path) as casters:
        demo.key(":set * max 9999\r")
        steps = in_turns(40, *(lambda r=r: r.key(" ") for r in (demo, casters, bare)))
        report("A step in the 5e demo / floor's key", steps[0], steps[2], 8)
        report("The same, with casters on both sides", steps[1], steps[2], 8)


def opening():
    short, long = long_fight(8, 1_000), long_fight(8, 10_000)
    parse = f"import tomllib; tomllib.load(open({str(long)!r}, 'rb'))"
    measures = command(*AFFRAY, "show", long), command(sys.executable, "-c", parse)
    report("show, 10,000 steps / tomllib's parse", *in_turns(3, *measures), 2)
    with Running(long) as ten_times, Running(short) as once:
        report("Opening 10,000 steps / 1,000, time", ten_times.start, once.start, 12)
        report("The same, memory", ten_times.megabytes(), once.megabytes(), 12, "MB")


def short_steps():
    session = starting.new_fight(starting.FightSetup(title="short steps"), Config())
    session.save = lambda: None
    session.run("add orc 2")
    for number in range(10_000):
        session.run("heal @a 1" if number % 2 else "hurt @a 1")
    Session.save(session)
    session.file.close()
    parse = f"import tomllib; tomllib.load(open({str(session.file.path)!r}, 'rb'))"
    measures = command(*AFFRAY, "show", session.file.path), command(sys.executable, "-c", parse)
    report("show, 10,000 short steps / tomllib's parse", *in_turns(7, *measures), 2)


def review():
    short = HERE.parents[1] / "saves/examples/terrisi.toml"
    with Running("review", long_fight(8, 10_000)) as far, Running("review", short) as near:
        columns = iter(range(10**6))

        def jump():
            return far.key(f"\x1b[<0;{next(columns) * 47 % 115 + 3};39M")

        times = in_turns(30, jump, lambda: near.key("\x1b[C"))
        report("Review, any step of 10,000 / one step of 32", *times, 3)


def amending():
    """The demo's line-up, with health enough to last. Each amendment changes every later state."""

    def played(rules, steps):
        with starting.demo(rules) as session:
            session.save = lambda: None
            session.run("set * max 99999")
            session.run("hurt @a 1")
            for _ in range(steps):
                session.run("next")
            Session.save(session)
        return shutil.copy(session.file.path, f"{rules}-{steps}.toml")

    def on_the_screen(path):
        with Running(shutil.copy(path, "amended.toml")) as app:
            app.key(":amend 3 hurt @b 1")
            began, painted = time.perf_counter(), app.send("\r").read(30)
            while b"Step 3 is now" not in painted:
                painted += app.read(30)
            return app.painted(quiet=0.02) - began

    def in_a_session(path):
        with Session.open(Path(shutil.copy(path, "amended.toml"))) as session:
            return timed(lambda: session.run("amend 3 hurt @b 1"))()

    for rules in ("terrisi", "tnt", "5e"):
        near, far = played(rules, 100), played(rules, 1_000)
        times = in_turns(9, partial(on_the_screen, near), floors_start)
        report(f"Amending 100 steps back in {rules} / floor's start", *times, 0.5)
        times = in_turns(5, partial(in_a_session, far), partial(in_a_session, near))
        report("Amending 1,000 steps back / 100", *times, 12)


def idle():
    path = long_fight(8, 1_000)
    with Running("demo") as live, Running("watch", path, ready=b"Order") as watch:
        before = live.cpu_seconds(), watch.cpu_seconds()
        time.sleep(10)
        for name, running, was in zip(("live", "watch"), (live, watch), before, strict=True):
            report(f"Idle, {name}: CPU / time", running.cpu_seconds() - was, 10, 0.01)
        with Session.open(path) as session:
            delays = []
            for _ in range(9):
                time.sleep(0.33)
                session.run("hurt @a 1")
                began = time.perf_counter()
                watch.read(5)
                delays.append(watch.painted() - began)
        report("Watch follows, slowest of 9 / half a second", max(delays), 0.5, 1)


def page():
    """Twenty pages are open, as streams of events, while the GM plays."""
    with floor() as bare, Running("demo") as app:
        app.feed(app.raw)
        words = app.send("Q").sees("http://").text.split()
        client = Client(next(word for word in words if word.startswith("http://")))
        app.key("q")
        streams = [client.get("events") for _ in range(20)]
        (server,) = (
            int(child)
            for child in Path(f"/proc/{app.child.pid}/task/{app.child.pid}/children")
            .read_text()
            .split()
        )

        def reach(keys=cycle(" u")):  # noqa: B008
            time.sleep(random.uniform(0.1, 0.2))
            began = time.perf_counter()
            app.send(next(keys))
            assert all(map(next_state, streams))
            took = time.perf_counter() - began
            app.painted()
            return took

        assert all(map(next_state, streams))
        slowest = max(reach() for _ in range(30))
        report("A key reaches 20 pages, slowest of 30 / 200 ms", slowest, 0.2, 1)
        steps = in_turns(30, lambda: app.key(" "), lambda: bare.key(" "))
        report("A step while 20 pages follow / floor's key", *steps, 8)
        before = app.cpu_seconds() + cpu_seconds(server)
        time.sleep(20)
        used = app.cpu_seconds() + cpu_seconds(server) - before
        report("Idle, app and server with 20 pages: CPU / time", used, 20, 0.01)


def listing():
    example = HERE.parents[1] / "saves/examples/terrisi.toml"
    shutil.rmtree(places.fights(), ignore_errors=True)
    long_fight.cache_clear()
    places.fights().mkdir(parents=True)
    for number in range(1_000):
        shutil.copy(example, places.fights() / f"{number}.toml")
    times = in_turns(5, command(*AFFRAY, "list"), command(*AFFRAY, "show", example))
    report("list, 1,000 fights / show, one fight", *times, 3)


def preparing():
    """Each screen is opened from the home screen, in a home with 1,000 fights and 3,000 entries."""
    example = HERE.parents[1] / "saves/examples/terrisi.toml"
    shutil.rmtree(places.fights(), ignore_errors=True)
    long_fight.cache_clear()
    campaign.prepare()
    for number in range(1_000):
        shutil.copy(example, places.fights() / f"{number}.toml")
    entries = (
        f'[[combatant]]\nname = "Beast {n}"\nws = 5\nweapons = ["Axe"]\n' for n in range(3_000)
    )
    places.library().mkdir()
    (places.library() / "beasts.toml").write_text('rules = "terrisi"\n' + "".join(entries))
    # The keys that lead to each, and words that it paints only once it is filled.
    screens = {
        "Fights": ("s", b"Players: "),
        "Parties": ("p", b"Aria"),
        "Library": ("l", b"beasts.toml"),
        "Encounters": ("e", b"Axe +7"),
        "Settings": ("o", b"textual-dark"),
        "A party": ("p\r", b"Roll log"),
        "A party's fights": ("p\t", b"dealt"),
        "An encounter": ("e\r", b"Beast 1"),
    }

    def slowly(running, key, filled=b"\x1b"):
        began, painted = time.perf_counter(), running.send(key).read(30)
        while filled not in painted:
            painted += (more := running.read(10))
            assert more, f"{key!r} never painted {filled!r}"
        took = running.painted() - began
        running.painted(quiet=1)
        return took

    with Running(ready=b"Encounters") as running, floor() as bare:
        for name, (keys, filled) in screens.items():

            def opened(keys=keys, filled=filled):
                for key in keys[:-1]:
                    slowly(running, key)
                took = slowly(running, keys[-1], filled)
                for _ in keys:
                    slowly(running, "\x1b")
                return took

            report(f"{name}, opened / floor's start", *in_turns(3, opened, floors_start), 1)
        for name, letters in (("Fights", "ford"), ("Library", "be12"), ("An encounter", "be12")):
            for key in screens[name][0]:
                slowly(running, key)
            typed = cycle(letters + "\x7f" * 4)
            times = in_turns(
                16, lambda typed=typed: running.key(next(typed)), lambda: bare.key(" ")
            )
            report(f"{name}, a letter of a search / floor's key", *times, 20)
            for _ in screens[name][0]:
                slowly(running, "\x1b")
    for folder in (places.library(), places.parties(), places.encounters()):
        shutil.rmtree(folder)


def odds():
    for dice in (5, 13, 40):

        def ours(dice=dice):
            pool._distribution.cache_clear()
            margin = pool.Pool(dice, 6, COMBAT, 4).distribution()
            pool._distribution.cache_clear()
            margin -= pool.Pool(dice, 6, COMBAT, 4).distribution()
            return margin.chance(lambda lead: lead > 0)

        def theirs(dice=dice):
            first, second = (dice @ icepool.Die([-1, 0, 0, 1, 1, 2]) for _ in range(2))
            return (first - second).probability(">", 0)

        assert ours() == theirs()
        report(
            f"Odds, {dice} dice a side / icepool", *in_turns(21, timed(ours), timed(theirs)), 0.2
        )


def importing():
    for suffix, write in importable.WRITERS.items():
        small, large = (write(Path(f"{count}{suffix}"), count) for count in (500, 5_000))

        def imported(path):
            shutil.rmtree(places.library(), ignore_errors=True)
            return command(*AFFRAY, "import", path, "--rules", "5e")()

        few, many, bare = in_turns(
            3, partial(imported, small), partial(imported, large), floors_start
        )
        report(f"Importing 5,000 monsters, {suffix} / floor's start", many, bare, 20)
        report("The same / 500", many, few, 12)


def pool_odds():
    others = {
        "4d6kh3": lambda: icepool.d(6).highest(4, 3),
        "10d10kh5": lambda: icepool.d(10).highest(10, 5),
        "20d20kh10": lambda: icepool.d(20).highest(20, 10),
        "3d6!": lambda: 3 @ icepool.d(6).explode(depth=12),
        "10d10!": lambda: 10 @ icepool.d(10).explode(depth=9),
    }
    for text, work in others.items():
        (dice,) = parse_dice(text).whole.pools()

        def ours(dice=dice):
            pool._distribution.cache_clear()
            dice.distribution()

        def theirs(work=work):
            # icepool keeps what it has worked out on an evaluator, which is made anew here.
            icepool.evaluator.sum_evaluator.__dict__.clear()
            icepool.evaluator.sum_evaluator.__init__()
            work()

        report(f"Odds, {text} / icepool", *in_turns(9, timed(ours), timed(theirs)), 0.2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["AFFRAY_HOME"] = home
        os.chdir(home)
        screens = (
            start_up,
            adding,
            form,
            keys,
            fifth_edition,
            opening,
            short_steps,
            review,
            amending,
            idle,
            page,
            listing,
            preparing,
            importing,
        )
        for measure in (*screens, odds, pool_odds, *forecasts.MEASURES):
            if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
                measure()
        if "against_the_book" in sys.argv[1:]:  # It is no measure of speed, and is slow.
            forecasts.against_the_book()
