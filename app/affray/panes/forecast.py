"""The results of a forecast, as words, tables, charts and JSON."""

from statistics import fmean

from affray.draw.cells import Picture, centred
from affray.draw.charts import area_chart, blocks
from affray.draw.columns import columns
from affray.panes.view import side_sign
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.joining import with_everyone_here
from affray_rules.engine.model import Raw
from affray_rules.engine.naming import kind_of
from affray_rules.tactics.forecast import MOST_ROUNDS, Forecast, most_at_risk, players_side
from affray_rules.tactics.left_out import cautions_for, unplayed_in
from affray_rules.text import (
    Gauge,
    Line,
    Span,
    accent,
    dim,
    joined,
    line,
    percent,
    sentence_case,
    strong,
    warn,
)

VERDICTS = {
    0.95: ("is all but sure to win", "good"),
    0.8: ("should win", "good"),
    0.6: ("is likelier to win than not", "warn"),
    0.4: ("may as easily lose as win", "warn"),
    0.1: ("will probably lose", "bad"),
    0.0: ("is all but sure to lose", "bad"),
}
"""The words and tone of each verdict, by the least chance of winning that earns it."""

FIGHTS_FOR_A_VERDICT = 50
"""With fewer than this, a forecast that goes on marks its verdict as only an early one."""
LIKELIER_TO_WIN = 0.6
DEATHS = {0.5: "A death is likely", 0.2: "A death is a real risk"}
"""How a verdict begins, by the least chance of a character's death that earns it."""

FATE_HEADINGS = ("", "dies", "down", "flees", "wounds", "left", "armor")
"""The headings of the table of what becomes of each combatant."""

MOST_ROWS = 30
"""With more combatants than this, copies share a row of that table."""

_MOST_BARS = 16  # In the histogram.
_NARROWEST_BAR = 6  # With its label, and the gap beside it.


def verdict(fight: Fight, forecast: Forecast) -> Span:
    """Say in a sentence how the players' side will fare, leading with any likely death.

    If a foe's main threat is not played, it gives no word on winning.
    """
    death = forecast.share(forecast.with_a_death)
    lead = next((words for least, words in DEATHS.items() if death >= least), "")
    if any(each.is_main_threat for each in unplayed_in(fight)):
        return _after_any_death(lead, "it is at least this hard", "warn", is_bad_news=True)
    if 2 * forecast.cut_off > forecast.fights:
        if 2 * forecast.stalemates > forecast.cut_off:
            words = "it is a stalemate: neither side can hurt the other"
        else:
            words = f"it is not over in {MOST_ROUNDS} rounds"
        return _after_any_death(lead, words, "warn", is_bad_news=True)
    side = players_side(fight)
    chance = forecast.share(forecast.wins[side])
    words, tone = next(VERDICTS[least] for least in VERDICTS if chance >= least)
    subject = "the party" if side == "party" else f"the side {side}"
    return _after_any_death(lead, f"{subject} {words}", tone, is_bad_news=chance < LIKELIER_TO_WIN)


def _after_any_death(lead: str, words: str, tone: str, is_bad_news: bool) -> Span:
    """Return a verdict as a sentence, which opens with the warning of a death if there is one."""
    if not lead:
        return Span(f"{sentence_case(words)}.", f"{tone} strong")
    return Span(f"{lead}, {'and' if is_bad_news else 'though'} {words}.", "bad strong")


def _who_is_at_risk(fight: Fight, forecast: Forecast) -> Line:
    """Name the character who is most at risk, and give their chance of the worst."""
    if not (risk := most_at_risk(fight, forecast)):
        return ()
    fate = "dies" if risk.fate == "dead" else "drops for a time"
    return line("Most at risk: ", strong(risk.name), f", who {fate} in {percent(risk.chance)}.")


def headline(fight: Fight, forecast: Forecast) -> Line:
    """Return the verdict, followed by the chance that a player character dies."""
    if not forecast.fights:
        return line(dim("Playing it out…"))
    deaths = strong(percent(forecast.share(forecast.with_a_death)))
    has_players = any(one.sheet.player for one in fight)
    death = line(" A character dies in ", deaths, " of fights.") if has_players else ()
    return line(verdict(fight, forecast), death)


def _early_verdict(fight: Fight, forecast: Forecast) -> Line:
    """Return the verdict marked as early, or nothing if there are no fights or enough of them."""
    is_early = 0 < forecast.fights < FIGHTS_FOR_A_VERDICT
    return line(dim(f"So far: {verdict(fight, forecast).text}")) if is_early else ()


def heading(fight: Fight, forecast: Forecast, goes_on: bool = False) -> list[Line]:
    """Return the headline, who is most at risk, what the book says, and any cautions."""
    early = _early_verdict(fight, forecast) if goes_on else ()
    lines = [early] if early else [headline(fight, forecast), _who_is_at_risk(fight, forecast)]
    lines.append(fight.game.forecasting.by_the_book(with_everyone_here(fight)))
    return [*filter(None, lines), *cautions(fight)]


def cautions(fight: Fight) -> list[Line]:
    """Return a warning for each thing that a forecast of this fight leaves out.

    They go beside the verdict, since they can overturn it.
    """
    return [line(warn(caution)) for caution in cautions_for(fight)]


def _sides(fight: Fight) -> list[str]:
    return list(dict.fromkeys(one.side for one in with_everyone_here(fight)))


def _mean_fate(forecast: Forecast, group: list[Combatant]) -> Raw:
    """Return what becomes of a member of the group on average, under the name of its first."""

    def mean(what: str) -> float:
        total = sum(forecast.fates[one.tag, what] for one in group)
        return forecast.share(total) / len(group)

    hurt_now = fmean(min(one.sheet.hurt, one.sheet.health_max) for one in group)
    return {
        "name": group[0].name,
        "dies": mean("dead"),
        "down": mean("down"),
        "flees": mean("fled"),
        "wounds": mean("hurt") - hurt_now if forecast.fights else 0.0,
        "health": mean("health"),
        "armor": mean("armor"),
    }


def as_json(fight: Fight, forecast: Forecast, seed: int) -> Raw:
    risk = most_at_risk(fight, forecast)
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
        "combatants": [_mean_fate(forecast, [one]) for one in with_everyone_here(fight)],
        "tactics": [*cautions_for(fight), *fight.game.forecasting.tactics],
        "unplayed": [{"name": each.name, "what": each.what} for each in unplayed_in(fight)],
        "xp": fight.game.forecasting.xp_of(with_everyone_here(fight)),
        "most_at_risk": risk.name if risk else None,
    }


def win_chances(fight: Fight, forecast: Forecast, width: int) -> Picture:
    """Draw each side's chance to win, and the chance of each way in which nobody does."""
    counts = [(side, forecast.wins[side]) for side in _sides(fight)]
    unwon = {
        "nobody left": forecast.wins[""],
        "stalemate": forecast.stalemates,
        f"cut off at {MOST_ROUNDS} rounds": forecast.cut_off - forecast.stalemates,
    }
    counts += [(label, count) for label, count in unwon.items() if count]
    rows = [
        (
            line(strong(label)),
            line(f"{forecast.share(count):.1%}"),
            line(dim(f"±{forecast.margin(count):.1%}")),
            line(Span(blocks(count, forecast.fights, width // 2), side_sign(number).tone)),
        )
        for number, (label, count) in enumerate(counts)
    ]
    return columns(rows, width, numbers={1, 2}, space=2)


def difficulty(fight: Fight, forecast: Forecast) -> Picture:
    """Say how the fight goes for the players' side, what the book says, and any cautions."""
    notes = [
        *filter(None, [fight.game.forecasting.by_the_book(with_everyone_here(fight))]),
        *cautions(fight),
    ]
    if not forecast.fights:
        return [headline(fight, forecast), (), *notes]
    wins = forecast.wins[players_side(fight)]
    margin = dim(f" ±{forecast.margin(wins):.0%}")
    figures = joined(
        [
            line("win ", strong(percent(forecast.share(wins))), margin),
            line("a death ", strong(percent(forecast.share(forecast.with_a_death)))),
            line(strong(f"{forecast.mean_rounds:.1f}"), " rounds"),
            dim(f"from {forecast.fights:,} fights"),
        ]
    )
    words = joined([verdict(fight, forecast), _who_is_at_risk(fight, forecast)], " ")
    return [
        _early_verdict(fight, forecast) or words,
        figures,
        *notes,
    ]


def round_counts(forecast: Forecast, most_rows: int) -> dict[str, int]:
    """Count the fights by how many rounds they lasted. The last entry gathers the long tail."""
    shortest = min(forecast.rounds, default=0)
    longest = min(max(forecast.rounds, default=0), shortest + most_rows - 1)
    counts = {str(n): forecast.rounds[n] for n in range(shortest, longest)}
    tail = sum(count for n, count in forecast.rounds.items() if n >= longest)
    tail_label = f"{longest}+" if tail > forecast.rounds[longest] else str(longest)
    counts[tail_label] = tail
    return counts


def round_bars(forecast: Forecast, width: int, most_rows: int) -> Picture:
    """Draw how long the fights lasted, with a row and a bar for each number of rounds."""
    if not forecast.rounds:
        return [line(dim("None ended."))]
    counts = round_counts(forecast, most_rows)
    bar_width = width - 10  # The rest is for the two columns of figures.
    rows = [
        (
            line(label),
            line(dim(percent(forecast.share(count)))),
            line(Span(blocks(count, max(counts.values()), bar_width), "accent")),
        )
        for label, count in counts.items()
    ]
    return columns(rows, width, numbers={0, 1})


def _group_into_rows(fight: Fight) -> list[list[Combatant]]:
    """Return who is on each row of the table of fates. In a horde, a side's copies share one."""
    remaining = [one for one in with_everyone_here(fight) if not one.gone]
    if len(remaining) <= MOST_ROWS:
        return [[one] for one in remaining]
    groups: dict[tuple[str, str], list[Combatant]] = {}
    for one in remaining:
        groups.setdefault((one.side, kind_of(one.name)), []).append(one)
    return list(groups.values())


def fate_rows(fight: Fight, forecast: Forecast) -> list[tuple[list[Line], Gauge]]:
    """Return each combatant's cells under `FATES`, with a gauge of the health that is left."""
    rows = []
    for group in _group_into_rows(fight):
        first = group[0]
        fate = _mean_fate(forecast, group)
        name = f"{kind_of(first.name)} × {len(group)}" if len(group) > 1 else first.name
        cells = [name]
        cells += [percent(fate[key]) for key in ("dies", "down", "flees")]
        cells += [f"{fate[key]:.1f}" if fate[key] else "-" for key in ("wounds", "health", "armor")]
        # A gauge holds whole numbers, so it counts in tenths of a point.
        health_left = Gauge(round(10 * fate["health"]), 10 * first.sheet.health_max)
        rows.append(([line(cell) for cell in cells], health_left))
    return rows


def histogram(forecast: Forecast, width: int, height: int) -> Picture:
    """Draw how long the fights lasted as standing bars, for a screen with height to fill."""
    if not forecast.rounds:
        return []
    counts = round_counts(forecast, max(1, min(_MOST_BARS, width // _NARROWEST_BAR)))
    bar_width = width // len(counts)
    tallest = max(counts.values())

    def labelled_bar(label: str, count: int) -> Picture:
        bar = area_chart([count], tallest, bar_width - 2, height - 2)
        share = percent(forecast.share(count))
        return [*(line(accent(row)) for row in bar), line(strong(label)), line(dim(share))]

    bars = [labelled_bar(label, count) for label, count in counts.items()]
    return [line(*(centred(cell, bar_width) for cell in row)) for row in zip(*bars, strict=True)]
