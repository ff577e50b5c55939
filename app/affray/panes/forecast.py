"""A forecast in words, rows and charts."""

from statistics import fmean

from affray.draw.cells import Picture, centred
from affray.draw.charts import area_chart, blocks
from affray.draw.columns import columns
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import Raw
from affray_rules.engine.naming import kind_of
from affray_rules.tactics.forecast import MOST_ROUNDS, Forecast, players_side
from affray_rules.text import Gauge, Line, Span, accent, dim, joined, line, percent, strong, warn

VERDICTS = {
    0.95: ("is all but sure to win", "good"),
    0.8: ("should win", "good"),
    0.6: ("is likelier to win than not", "warn"),
    0.4: ("may as easily lose as win", "warn"),
    0.1: ("will probably lose", "bad"),
    0.0: ("is all but sure to lose", "bad"),
}
"""By the least chance of winning that each is for."""


def verdict(fight: Fight, forecast: Forecast) -> Span:
    if 2 * forecast.cut_off > forecast.fights:
        is_stuck = 2 * forecast.stalemates > forecast.cut_off
        stuck, long = (
            "It is a stalemate: neither side can hurt the other.",
            f"It is not over in {MOST_ROUNDS} rounds.",
        )
        return Span(stuck if is_stuck else long, "warn strong")
    side = players_side(fight)
    chance = forecast.share(forecast.wins[side])
    words, tone = next(said for least, said in VERDICTS.items() if chance >= least)
    return Span(
        f"{'The party' if side == 'party' else f'The side {side}'} {words}.", f"{tone} strong"
    )


def headline(fight: Fight, forecast: Forecast) -> Line:
    if not forecast.fights:
        return line(dim("Playing it out…"))
    deaths = strong(percent(forecast.share(forecast.with_a_death)))
    has_players = any(one.sheet.player for one in fight)
    death = line(" A character dies in ", deaths, " of fights.") if has_players else ()
    return line(verdict(fight, forecast), death)


def cautions(fight: Fight) -> list[Line]:
    """They go beside the verdict, since they can overturn it."""
    return [line(warn(each)) for each in fight.game.forecasting.left_out(fight)]


def _sides(fight: Fight) -> list[str]:
    return list(dict.fromkeys(one.side for one in fight))


def _fate(forecast: Forecast, one: Combatant, *alike: Combatant) -> Raw:
    def mean(what: str) -> float:
        total = sum(forecast.fates[each.tag, what] for each in (one, *alike))
        return forecast.share(total) / (1 + len(alike))

    hurt_now = fmean(min(each.sheet.hurt, each.sheet.health_max) for each in (one, *alike))
    return {
        "name": one.name,
        "dies": mean("dead"),
        "down": mean("down"),
        "flees": mean("fled"),
        "wounds": mean("hurt") - hurt_now if forecast.fights else 0.0,
        "health": mean("health"),
        "armor": mean("armor"),
    }


def as_json(fight: Fight, forecast: Forecast, seed: int) -> Raw:
    return {
        "fights": forecast.fights,
        "seed": seed,
        "verdict": verdict(fight, forecast).text,
        "death": forecast.share(forecast.with_a_death),
        "wins": {side: forecast.share(forecast.wins[side]) for side in _sides(fight)},
        "margins": {side: forecast.margin(forecast.wins[side]) for side in _sides(fight)},
        "nobody_left": forecast.share(forecast.wins[""]),
        "cut_off": forecast.share(forecast.cut_off),
        "stalemate": forecast.share(forecast.stalemates),
        "rounds": forecast.mean_rounds,
        "round_counts": {str(n): count for n, count in sorted(forecast.rounds.items())},
        "combatants": [_fate(forecast, one) for one in fight],
        "tactics": [*fight.game.forecasting.left_out(fight), *fight.game.forecasting.tactics],
    }


def chances(fight: Fight, forecast: Forecast, width: int) -> Picture:
    counts = [(side, forecast.wins[side]) for side in _sides(fight)]
    others = {
        "nobody left": forecast.wins[""],
        "stalemate": forecast.stalemates,
        f"cut off at {MOST_ROUNDS} rounds": forecast.cut_off - forecast.stalemates,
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


def difficulty(fight: Fight, forecast: Forecast) -> Picture:
    """How it goes for the player characters' side, in two lines and any cautions."""
    wins = forecast.wins[players_side(fight)]
    figures = joined(
        [
            line(
                "win ", strong(percent(forecast.share(wins))), dim(f" ±{forecast.margin(wins):.0%}")
            ),
            line("a death ", strong(percent(forecast.share(forecast.with_a_death)))),
            line(strong(f"{forecast.mean_rounds:.1f}"), " rounds"),
            dim(f"from {forecast.fights:,} fights"),
        ]
    )
    return [line(verdict(fight, forecast)), figures, *cautions(fight)]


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


FATES = ("", "dies", "down", "flees", "wounds", "left", "armor")


MOST_ROWS = 30


def _by_row(fight: Fight) -> list[list[Combatant]]:
    """In a horde, the copies on each side share a row."""
    here, rows = [one for one in fight if not one.gone], dict[object, list[Combatant]]()
    for one in here:
        key = (one.side, kind_of(one.name)) if len(here) > MOST_ROWS else one.tag
        rows.setdefault(key, []).append(one)
    return list(rows.values())


def fates(fight: Fight, forecast: Forecast) -> list[tuple[list[Line], Gauge]]:
    """For each combatant, their cells under `FATES`, and the share of health that is left."""
    rows = []
    for one, *alike in _by_row(fight):
        fate = _fate(forecast, one, *alike)
        name = f"{kind_of(one.name)} × {1 + len(alike)}" if alike else one.name
        cells = [name, *(percent(fate[key]) for key in ("dies", "down", "flees"))]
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
