"""What the panes say about a creature."""

from affray_rules.engine.fight import Condition, Names
from affray_rules.engine.panes import Panes, Preview, Row
from affray_rules.errors import Refusal
from affray_rules.games.shared.purse import purse_shown
from affray_rules.tactics.cache import cached
from affray_rules.text import (
    Gauge,
    Line,
    Span,
    bad,
    carried,
    counted,
    dim,
    good,
    joined,
    line,
    percent,
    stat,
    strong,
    warn,
)

from . import checks
from .counters import stat_left
from .creature import Creature, FileFight
from .preview import preview
from .schema.formula import names_in
from .schema.game_file import Check
from .schema.game_models import BUILT_IN_STATS, defensive_stats
from .schema.sheet import Counter, FileSettings, short_name
from .tactics import likeness

MOST_LINES = 200


def _temporary(one: Creature) -> Line:
    return line(good(f"+{one.sheet.temp_hp} temp HP" if one.sheet.temp_hp else ""))


def _ending(fight: FileFight, condition: Condition) -> str:
    if condition.edge:
        in_round = f" in round {condition.last_round}" if condition.last_round else ""
        return f"to {fight.names(condition.of)}'s {condition.edge}{in_round}"
    return counted(condition.last_round - fight.round + 1, "round") if condition.last_round else ""


def _stat(one: Creature, name: str) -> Line:
    now = one.stat(name)
    if isinstance(now, str):
        return line(dim(f"{short_name(name)} "), strong(now))
    return stat(short_name(name), now, getattr(one.sheet, name))


def _listed(label: str, words: list[str] | tuple[str, ...]) -> Line:
    return line(dim(f"{label} "), ", ".join(words)) if words else ()


def _counter(counter: Counter) -> Line:
    if counter.recharge:
        return line(f"{counter.name} ", good("ready") if counter.left else dim(counter.summary()))
    return line(
        f"{counter.name} ",
        (strong if counter.left else dim)(str(counter.left)),
        dim(f"/{counter.uses}"),
    )


def _stat_block(text: str) -> list[list[Line]]:
    """What stands before a line's first full stop or colon is its heading, if it is short."""
    paragraphs = []
    for written in filter(str.strip, text.splitlines()[:MOST_LINES]):
        end = (
            min((written.find(mark) for mark in (". ", ": ") if mark in written[:48]), default=-1)
            + 1
        )
        paragraphs.append([line(written[:end], Span(written[end:], "dim"))])
    return paragraphs


def _check(one: Creature, check: Check) -> Line:
    """A check that they could be asked for next, with their chance of passing."""
    is_dying = "dying" in check.when
    if not checks.applies(one, check) or not (one.status == "dying" if is_dying else one.standing):
        return ()
    passes, failures = one.tallies.get(checks.title(check), (0, 0))
    if not (check.when or passes or failures):
        return ()  # Nothing calls for it but the GM, who may never use it.
    counts = check.failures > 1 or check.successes > 1
    tally = line(good(f" {passes}✓"), bad(f" {failures}✗")) if counts else ()
    try:
        chance = f" {percent(checks.trial_of(one, check).chance())}"
    except Refusal:
        chance = ""
    return line((bad if is_dying else dim)(check.name), tally, chance)


def _armor(one: Creature) -> list[Row]:
    wearing, sheet = one.rules.wearing_stat, one.sheet
    if wearing and not getattr(sheet, wearing) and not names_in(one.rules.attack.need):
        return []
    marks = [
        dim(f"{sign} {', '.join(types)}" if types else "")
        for sign, types in (
            ("immune", sheet.immune),
            ("½", sheet.resist),
            ("×2", sheet.vulnerable),
        )
    ]
    # The gauge is the wearing one's, and a narrow pane cuts off the last.
    guards = sorted(defensive_stats(one.rules), key=lambda name: name != wearing)
    figures = joined((_stat(one, name) for name in guards), " ")
    rest = joined([_temporary(one), *marks])
    if wearing:
        full = getattr(sheet, wearing)
        return [(figures, Gauge(stat_left(one, wearing), full) if full else (), rest)]
    return [(figures, rest)] if figures or rest else []


class FilePanes(Panes[Creature, FileSettings]):
    def order(self, fight: FileFight, one: Creature, names: Names) -> Line:
        if one.gone:
            return ()
        guards = (
            dim(f"{short_name(name)} {one.stat(name)}") for name in defensive_stats(one.rules)[:1]
        )
        aim = one.order.target if one.order and one.standing and fight.running else ""
        at = dim(f"at {names(aim)}" if aim and fight[aim].standing else "")
        return joined(
            [*guards, at, dim(f"lair on {one.rules.initiative.lair}" if one.sheet.lair else "")]
        )

    def sheet(self, fight: FileFight, one: Creature) -> list[list[Line]]:
        sheet, routine = one.sheet, one.sheet.routine()
        stats = [_stat(one, name) for name in one.rules.stats if name not in BUILT_IN_STATS]
        hp = (
            stat("HP", one.health, sheet.health_max)
            if isinstance(sheet.hp, int)
            else _listed("HP", [sheet.hp])
        )
        initiative = _listed(
            "Initiative", [] if sheet.initiative is None else [str(sheet.initiative)]
        )
        attacks = [carried(a.name, sheet.summary_of(a), a in routine) for a in sheet.attacks]
        defences = [
            _listed("Saves", [f"{name.upper()} {bonus:+}" for name, bonus in sheet.saves.items()]),
            *(
                _listed(key.title(), getattr(sheet, key))
                for key in ("resist", "immune", "vulnerable")
            ),
        ]
        return [
            [hp, *stats, initiative, _temporary(one)],
            [_listed("Multiattack", sheet.multiattack)],
            *([attack] for attack in attacks),
            list(map(_counter, sheet.counters)),
            defences,
            purse_shown(sheet),
            [_listed("Set aside", [f"{key} {value}" for key, value in sheet.set_aside.items()])],
            *_stat_block(sheet.text),
        ]

    def armor(self, fight: FileFight, one: Creature) -> list[Row]:
        return cached(likeness(one), fight, _armor, one)

    def nerve(self, fight: FileFight, one: Creature) -> Line:
        if one.gone:
            return line(warn("fled" if one.status == "fled" else ""))
        conditions = (
            line(warn(c.name), dim(f" {_ending(fight, c)}".rstrip())) for c in one.conditions
        )
        counters = (_counter(c) for c in one.sheet.counters if c.off_turn or c.recharge or c.spent)
        return joined([*conditions, *counters, *(_check(one, check) for check in one.rules.check)])

    def preview(self, fight: FileFight) -> Preview:
        return preview(fight)
