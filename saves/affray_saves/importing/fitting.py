"""Making the monsters of many blocks, some of which may start from others."""

from collections import deque
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache, partial

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, quoted
from affray_rules.language.library import Library
from affray_rules.words import squashed
from affray_saves.content import encounters
from affray_saves.content.libraries import UserLibrary
from affray_saves.importing.block import Block
from affray_saves.importing.report import ImportReport
from affray_saves.importing.sheets import Monster, SheetFitter

FEWEST_TO_SHARE = 800
"""With fewer blocks than this, starting other processes would cost more than it saves."""
BLOCKS_IN_A_BATCH = 100

Batch = dict[int, Block]
"""Some blocks, by their places in the whole list."""
Fitted = Monster | tuple[str, str]
"""A monster, or else the name of a block and why it has none."""
Share = Callable[
    [Callable[[Batch], dict[int, Fitted]], list[Batch]], Iterable[list[dict[int, Fitted]]]
]
"""Has other processes do some work on each batch, and yields their results in any order."""


def make_monsters(
    blocks: list[tuple[str, Block]], library: Library, report: ImportReport, share: Share | None
) -> list[Monster]:
    """Fit each block to the game, and add to the report. Each block comes after its place."""
    plain = {number: block for number, (_, block) in enumerate(blocks) if not block.base}
    if share and len(plain) >= FEWEST_TO_SHARE:
        fitted = _fit_elsewhere(plain, library.game, share)
    else:
        fitted = {number: _fit(block, library) for number, block in plain.items()}
    based = {number: block for number, (_, block) in enumerate(blocks) if block.base}
    _fit_those_with_a_base(based, fitted, library)

    respell_side = encounters.side_speller()
    # Of namesakes the last is used, but a stat block says more than a spreadsheet's row.
    by_rank = sorted(fitted, key=lambda number: (not blocks[number][1].is_row, number))
    used = {
        squashed(each.sheet.name): number
        for number in by_rank
        if isinstance(each := fitted[number], Monster)
    }
    monsters = []
    for number, (place, block) in enumerate(blocks):
        result = fitted.get(number)
        if result is None:
            report.pointers.append(block.base)
        elif not isinstance(result, Monster):
            name, reason = result
            report.skip(f"{place} ({name})" if name else place, reason)
        elif (other := used[squashed(result.sheet.name)]) != number:
            reason = f"is given more than once, and the one in {blocks[other][0]} is used."
            report.skip(f"{place} ({result.sheet.name})", reason)
        else:
            monsters.append(result._replace(sheet=respell_side(result.sheet)))
            _add_to_the_report(result, place, report)
    return monsters


def _fit(block: Block, library: Library, base: Monster | None = None) -> Fitted:
    fitter = SheetFitter(block, library, base)
    try:
        return fitter.make_monster()
    except Refusal as refusal:
        return fitter.name, str(refusal)


def _fit_elsewhere(blocks: Batch, game: Game, share: Share) -> dict[int, Fitted]:
    items = list(blocks.items())
    starts = range(0, len(items), BLOCKS_IN_A_BATCH)
    batches = [dict(items[start : start + BLOCKS_IN_A_BATCH]) for start in starts]
    fitted: dict[int, Fitted] = {}
    for results in share(partial(_fit_a_batch, game), batches):
        for result in results:
            fitted |= result
    return fitted


@cache
def _library_of_a_worker(game: Game) -> Library:
    return UserLibrary(game)


def _fit_a_batch(game: Game, batch: Batch) -> dict[int, Fitted]:
    return {number: _fit(block, _library_of_a_worker(game)) for number, block in batch.items()}


def _fit_those_with_a_base(blocks: Batch, fitted: dict[int, Fitted], library: Library) -> None:
    """Add each of these to `fitted`, unless it only names a monster that there is.

    One that starts from another of them waits until that one is made.
    """
    made = {
        squashed(each.sheet.name): each for each in fitted.values() if isinstance(each, Monster)
    }
    to_come = {squashed(block.name) for block in blocks.values() if not block.is_a_pointer}
    waiting: dict[str, list[int]] = {}  # By the name of the one that they start from.
    ready: deque[int] = deque()
    for number, block in blocks.items():
        base = squashed(block.base)
        if base in to_come and (base != squashed(block.name) or block.is_a_pointer):
            waiting.setdefault(base, []).append(number)
        else:
            ready.append(number)
    while ready or waiting:
        if not ready:  # What they wait for was skipped, so the library's has to do.
            ready += waiting.pop(next(iter(waiting)))
        number = ready.popleft()
        block = blocks[number]
        base_here = made.get(squashed(block.base))
        if not (base_here or library.has("combatant", block.base)):
            meant = _name_meant_by(block.base, library)
            if not _could_stand_alone(block, meant):
                fitted[number] = "", _why_it_has_no_base(block, meant)
                continue
            block.guesses.append(f"The library has no {quoted(block.base)}, so it stands alone.")
            block.base = ""
        if not block.is_a_pointer:
            fitted[number] = result = _fit(block, library, base_here)
            if isinstance(result, Monster):
                made[squashed(result.sheet.name)] = result
                ready += waiting.pop(squashed(result.sheet.name), ())


def _name_meant_by(name: str, library: Library) -> str:
    """Return the library's monster that this name may be a misspelling of, or an empty string."""
    as_long = [each for each in library.names("combatant") if abs(len(each) - len(name)) <= 1]
    return next(iter(get_close_matches(name.title(), as_long, n=1, cutoff=0.7)), "")


def _could_stand_alone(block: Block, meant: str) -> bool:
    """Say whether a block can be imported without the monster that it says it starts from.

    It needs hit points. If that monster's name looks misspelt, it needs its own abilities too.
    """
    has_hit_points = block.values.keys() & {"hp", "hit_points", "hit_dice", "hd"}
    return bool(has_hit_points and (block.sections or not meant))


def _why_it_has_no_base(block: Block, meant: str) -> str:
    advice = f"Did you mean {quoted(meant)}?" if meant else "Import that one first."
    return f"starts from {quoted(block.base)}, which is not in the library. {advice}"


def _add_to_the_report(monster: Monster, place: str, report: ImportReport) -> None:
    name = monster.sheet.name
    report.kept |= dict.fromkeys(map(str.lower, monster.kept))
    for guess in monster.guesses:
        report.guesses.setdefault(guess, []).append(name)
    if monster.unplayed:
        report.unplayed[name] = list(monster.unplayed)
    if monster.is_laid_over:
        report.laid_over[name] = place
    if monster.can_fight is False:
        report.with_no_attack.append(name)
