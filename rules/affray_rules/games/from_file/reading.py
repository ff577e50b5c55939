"""Reading a game file, and saying all that is wrong with it at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.library import Library, written_entries
from affray_rules.language.reading import Problem, Problems, keyed, read

from .checks import OF_A_SIDE
from .formula import filled, names_in
from .game import FileGame
from .menu import GameFile
from .models import OWN, problems_with_stats
from .vocabulary import Vocabulary


def read_game(name: str, document: Raw, source: str, libraries: Sequence[str]) -> Game:
    """`libraries` are the games whose monsters it may use."""
    raw = keyed(GameFile, document)
    own_library = {"combatant": raw.pop("combatant", [])}
    words = Vocabulary.of(raw)
    problems = list(problems_with_stats([n for n in words.stats[2:] if n not in OWN]))
    if "library" in raw and raw["library"] not in libraries:
        near = hint(str(raw["library"]), libraries)
        problems.append(
            Problem(("library",), f"{quoted(raw['library'])} is no built-in game file. {near}")
        )
    try:
        rules = read(GameFile, {"title": name} | raw, context=words)
    except Problems as found:
        raise Problems(problems + found.problems) from None
    if problems := problems + list(_contradictions(rules, words)):
        raise Problems(problems)
    game = cast("Game", FileGame(name, rules, source, own_library))
    if source and (problems := list(_problems_of_sheets(game, own_library))):
        raise Problems(problems)
    return game


def _has_dice(formula: str, rules: GameFile) -> bool:
    with suppress(Refusal):
        return bool(
            filled(formula, lambda n: rules.stats[n].default if n in rules.stats else 7).terms
        )
    return False


def _contradictions(rules: GameFile, words: Vocabulary) -> Iterator[Problem]:
    """What could be read, but would never do what it seems to say."""
    attack, armor = rules.attack, rules.armor
    for key in ("always_hits", "always_misses", "critical"):
        if getattr(attack, key) is not None and not attack.roll:
            yield Problem(("attack", key), "needs a roll.")
    if attack.model_fields_set and not rules.has_attacks:
        yield Problem(("attack",), "does nothing while has_attacks is false.")
    if armor and armor.wearing and armor.wearing not in words.counted:
        yield Problem(
            ("armor", "wears"), "needs a durability: the stat that wears, which is a plain number."
        )
    if armor and armor.durability and not armor.wearing:
        yield Problem(("armor", "durability"), "does nothing until `wears` says when it falls.")
    if rules.zero.killed_by and _has_dice(rules.zero.killed_by, rules):
        yield Problem(("zero", "killed_by"), "cannot have dice in it.")
    if (
        rules.save
        and not rules.abilities
        and {"score", "bonus"} & {*names_in(rules.save.roll, rules.save.need)}
    ):
        yield Problem(("save", "abilities"), "is missing, and score and bonus come from it.")
    for place, check in enumerate(rules.check):
        if check.by == "side" and {*check.when} - OF_A_SIDE:
            yield Problem(
                ("check", place, "when"),
                "for a side can only be first death, half down or ally down.",
            )
        if "spilled" in check.when and not rules.zero.spills_into:
            yield Problem(("check", place, "when"), "spilled needs spills_into, under [zero].")
        if check.damage_fails and "dying" not in check.when:
            yield Problem(("check", place, "damage_fails"), 'needs when = "dying".')
        if check.name in (other.name for other in rules.check[:place]):
            yield Problem(("check", place, "name"), f"{quoted(check.name)} is there twice.")
    if sum(condition.sustains for condition in rules.condition.values()) > 1:
        yield Problem(("condition",), "only one condition can sustain others.")


def _problems_of_sheets(game: Game, own_library: Raw) -> Iterator[Problem]:
    library = Library(game)
    try:
        library.read(game.sheet, game.sheet.model_construct(name="?").written())
        entries = written_entries(game, own_library)
    except Refusal as refusal:
        yield from (
            Problem(("stats",) * isinstance(refusal, Problems), line)
            for line in str(refusal).splitlines()
        )
        return
    for place, entry in enumerate(entries):
        try:
            library.entry(entry.shelf, entry.name)
        except Refusal as refusal:
            for line in str(refusal).splitlines():
                yield Problem(("combatant", place), f"{entry.name[:60]}: {line}")
