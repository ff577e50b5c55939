"""Running a forecast on every core, and putting its answer into words."""

import os
from collections.abc import Generator
from contextlib import closing
from functools import partial

from affray.draw.cells import Picture, centred
from affray.draw.charts import area_chart, blocks
from affray.draw.columns import columns
from affray.workers import share_out
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import Raw
from affray_rules.readers.forecast import MOST_ROUNDS, Forecast, play_batch
from affray_rules.text import Gauge, Line, Span, accent, dim, joined, line, percent, strong

BATCH = 25


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(
    fight: Fight, fights: int, seed: int, method: str | None = None, workers: int = 0
) -> Generator[Forecast]:
    """The running total, at least every tenth of a second. Closing it stops the workers."""
    batches = [range(n, min(n + BATCH, fights)) for n in range(0, fights, BATCH)]
    total, play = Forecast(), partial(play_batch, fight.copy(), seed)
    with closing(share_out(play, batches, workers or cores(), method)) as arriving:
        for results in arriving:
            total = sum(results, total)
            yield total


def assumed(fight: Fight) -> list[str]:
    return [*fight.game.left_out(fight), *fight.game.tactics]


def _sides(fight: Fight) -> list[str]:
    return list(dict.fromkeys(one.side for one in fight))


def _fate(forecast: Forecast, one: Combatant) -> Raw:
    def mean(what: str) -> float:
        return forecast.share(forecast.fates[one.tag, what])

    return {
        "name": one.name,
        "dies": mean("dead"),
        "flees": mean("fled"),
        "wounds": one.health - mean("health") if forecast.fights else 0.0,
        "health": mean("health"),
        "armor": mean("armor"),
    }


def as_json(fight: Fight, forecast: Forecast, seed: int) -> Raw:
    return {
        "fights": forecast.fights,
        "seed": seed,
        "wins": {side: forecast.share(forecast.wins[side]) for side in _sides(fight)},
        "margins": {side: forecast.margin(forecast.wins[side]) for side in _sides(fight)},
        "nobody_left": forecast.share(forecast.wins[""]),
        "cut_off": forecast.share(forecast.cut_off),
        "rounds": forecast.mean_rounds,
        "round_counts": {str(n): count for n, count in sorted(forecast.rounds.items())},
        "combatants": [_fate(forecast, one) for one in fight],
        "tactics": assumed(fight),
    }


def chances(fight: Fight, forecast: Forecast, width: int) -> Picture:
    counts = [(side, forecast.wins[side]) for side in _sides(fight)]
    others = {
        "nobody left": forecast.wins[""],
        f"cut off at {MOST_ROUNDS} rounds": forecast.cut_off,
    }
    rows = [
        (
            line(strong(label)),
            line(f"{forecast.share(count):.1%}"),
            line(dim(f"±{forecast.margin(count):.1%}")),
            line(Span(blocks(count, forecast.fights, width // 2), f"side{number % 4}")),
        )
        for number, (label, count) in enumerate(
            [*counts, *((k, n) for k, n in others.items() if n)]
        )
    ]
    return columns(rows, width, numbers={1, 2}, space=2)


def difficulty(fight: Fight, forecast: Forecast) -> Line:
    """How it goes for the player characters' side, in one line."""
    wins = forecast.wins[next((one.side for one in fight if one.sheet.player), "party")]
    return joined(
        [
            line(
                "win ", strong(f"{forecast.share(wins):.0%}"), dim(f" ±{forecast.margin(wins):.0%}")
            ),
            line("a death ", strong(f"{forecast.share(forecast.with_a_death):.0%}")),
            line(strong(f"{forecast.mean_rounds:.1f}"), " rounds"),
            dim(f"from {forecast.fights:,} fights"),
        ]
    )


def round_counts(forecast: Forecast, most_rows: int) -> dict[str, int]:
    """The long tail is gathered into the last entry."""
    shortest = min(forecast.rounds, default=0)
    longest = min(max(forecast.rounds, default=0), shortest + most_rows - 1)
    counts = {str(n): forecast.rounds[n] for n in range(shortest, longest)}
    tail = sum(count for n, count in forecast.rounds.items() if n >= longest)
    counts[f"{longest}{'+' * (tail > forecast.rounds[longest])}"] = tail
    return counts


def lengths(forecast: Forecast, width: int, most_rows: int) -> Picture:
    counts = round_counts(forecast, most_rows)
    rows = [
        (
            line(label),
            line(dim(percent(forecast.share(count)))),
            line(Span(blocks(count, max(counts.values()), width - 10), "accent")),
        )
        for label, count in counts.items()
    ]
    return columns(rows, width, numbers={0, 1}) if forecast.rounds else [line(dim("None ended."))]


FATES = ("", "dies", "flees", "wounds", "left", "armor")


def fates(fight: Fight, forecast: Forecast) -> list[tuple[list[Line], Gauge]]:
    """For each combatant, their cells under `FATES`, and the share of health that is left."""
    rows = []
    for one in (one for one in fight if not one.gone):
        fate = _fate(forecast, one)
        cells = [one.name, percent(fate["dies"]), percent(fate["flees"])]
        cells += [f"{fate[key]:.1f}" if fate[key] else "-" for key in ("wounds", "health", "armor")]
        rows.append(
            ([*map(line, cells)], Gauge(round(10 * fate["health"]), 10 * one.sheet.health_max))
        )
    return rows


def histogram(forecast: Forecast, width: int, height: int) -> Picture:
    """The lengths of the fights as standing bars, where there is height to fill."""
    counts = round_counts(forecast, max(1, min(16, width // 6)))
    size, tallest = width // len(counts), max(counts.values())
    bars = [
        [
            *(line(accent(row)) for row in area_chart([count], tallest, size - 2, height - 2)),
            line(strong(label)),
            line(dim(percent(forecast.share(count)))),
        ]
        for label, count in counts.items()
    ]
    rows = zip(*bars, strict=True) if forecast.rounds else ()
    return [line(*(centred(cell, size) for cell in row)) for row in rows]
