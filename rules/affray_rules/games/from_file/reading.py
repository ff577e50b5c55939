"""Reading a game file, and saying all that is wrong with it at once."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, cast

from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum
from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.library import Library, written_entries
from affray_rules.language.reading import Place, Problem, Problems, keyed, read
from affray_rules.words import plain_key

from .attacks import with_edge
from .checks import OF_A_SIDE
from .game import FileGame
from .schema.formula import Value, fill_in, names_in
from .schema.game_file import GameFile, RollRule
from .schema.game_models import BUILT_IN_STATS, problems_with_stats
from .schema.sheet import Attack, faults_of_attack
from .schema.vocabulary import Vocabulary
from .trial import Trial

MORE = Problem((), "More problems may follow once these are mended.")
MOST_TAKEN_OUT = 40
STANDING_ALONE = {
    *("title", "about", "label", "sleep_heals", "foes", "players", "killed_by", "by"),
    *("every_round", "lowest_first", "always_hits", "always_misses", "critical"),
    *("critical_damage", "adds", "least_damage", "uses", "refill", "who", "off_turn", "resists"),
}
"""Keys without which the rest of a file can still be judged."""
NOT_FOR_SHEETS = {"check", "condition", "zero", "armor", "initiative"}


def _rules_and_library(document: Raw) -> tuple[Raw, Raw]:
    raw = keyed(GameFile, document)
    # `attack` is the table of the attack roll, so the library's attacks go by another word.
    shelves = {"combatant": "combatant", "weapon": "attack"}
    return raw, {shelf: raw.pop(key) for key, shelf in shelves.items() if key in raw}


def read_game(name: str, document: Raw, source: str) -> Game:
    """Read a file that was once found sound. A save's copy must open whatever is judged today."""
    raw, own_library = _rules_and_library(document)
    rules = read(GameFile, {"title": name} | raw, context=Vocabulary.of(raw))
    return cast("Game", FileGame(name, rules, source, own_library))


def judge_game(name: str, document: Raw, source: str, libraries: Sequence[str]) -> None:
    """Raise all of a file's problems. `libraries` are the games whose monsters it may use."""
    raw, own_library = _rules_and_library(document)
    words = Vocabulary.of(raw)
    problems = list(problems_with_stats([n for n in words.stats[2:] if n not in BUILT_IN_STATS]))
    if "library" in raw and raw["library"] not in libraries:
        near = hint(str(raw["library"]), libraries)
        problems.append(
            Problem(("library",), f"{quoted(raw['library'])} is no built-in game file. {near}")
        )
    lost = [problem.place for problem in problems]
    rules = _what_can_be_read(name, deepcopy(raw), words, problems, lost)
    spoilt = {place[0] for place in lost if place[-1] not in STANDING_ALONE}
    problems += [
        problem
        for problem in _contradictions(rules, words, spoilt)
        if problem.place[0] not in spoilt - {"check", "condition"}
    ]
    if "attack" in own_library and not rules.has_attacks:
        problems.append(Problem(("weapon",), "does nothing while has_attacks is false."))
        del own_library["attack"]
    cannot_wear = any(problem.place == ("armor", "wears") for problem in problems)
    if spoilt - NOT_FOR_SHEETS or ("initiative", "lair") in lost or cannot_wear:
        raise Problems([*problems, MORE])
    game = cast("Game", FileGame(name, rules, source, own_library))
    problems += _problems_of_sheets(game, rules, own_library)
    if problems:
        raise Problems(dict.fromkeys([*problems, *[MORE] * bool(spoilt)]))


def _what_can_be_read(
    name: str, raw: Raw, words: Vocabulary, problems: list[Problem], lost: list[Place]
) -> GameFile:
    """The rules without their faulty parts, which are added to `problems` and to `lost`."""
    for attempt in range(MOST_TAKEN_OUT):
        try:
            return read(GameFile, {"title": name} | raw, context=words)
        except Problems as found:
            problems += [] if attempt else found.problems  # Later ones come of taking parts out.
            if not (place := _take_out(raw, found.problems[0].place)):
                break
            lost.append(place)
    raise Problems([*problems, MORE])


def _take_out(raw: Raw, place: Place) -> Place:
    """Remove the innermost key on the way to this place, and say where that was."""
    if place[1:] and place[0] == "check" and isinstance(raw["check"], list):
        # A harmless one stands in, so that the others keep their numbers.
        raw["check"][int(place[1])] = {"name": f"#{place[1]}", "roll": 1, "at_least": 1}
        return place[:2]
    value: Any = raw
    way = []
    for part in place:
        keys = value if isinstance(value, dict) else ()
        if (key := next((k for k in keys if plain_key(k) == plain_key(part)), None)) is None:
            break
        way.append((value, key))
        value = value[key]
    for table, key in way[-1:]:
        del table[key]
    return place[: len(way)]


def _worked_out(formula: str, rules: GameFile, number: int | None = None) -> Sum:
    """For a sheet of defaults, or else with `number` for every name that does not hold dice."""

    def value_of(name: str) -> Value:
        stat = rules.stats.get(name.removeprefix("target."))
        usual = stat.default if stat else 0 if name in ("rolls", "failures", "margin") else 7
        is_dice = isinstance(usual, str) and not name.endswith(".hp") and name != "hp"
        return usual if is_dice or (number is None and isinstance(usual, int)) else number or 7

    return fill_in(formula, value_of)


def _has_dice(formula: str, rules: GameFile) -> bool:
    with suppress(Refusal):
        return bool(_worked_out(formula, rules).terms)
    return False


def _formulas(rules: GameFile) -> Iterator[tuple[Place, str]]:
    yield ("sleep_heals",), rules.sleep_heals
    tables: list[tuple[Place, object]] = [
        *(
            ((key,), getattr(rules, key))
            for key in ("initiative", "attack", "armor", "zero", "save")
        ),
        *((("check", place), check) for place, check in enumerate(rules.check)),
    ]
    for place, table in tables:
        for key in ("roll", "at_least", "at_most", "adds", "subtracts", "killed_by", "bonus"):
            if formula := getattr(table, key, None):
                yield (*place, key), formula
        yield from (((*place, "loses"), each) for each in getattr(table, "loses", {}).values())


def _on_every_roll(rule: RollRule, place: Place, rules: GameFile) -> Iterator[Problem]:
    """Natural rolls that are set at the wrong end of the dice, and so take in all of them."""
    ends: list[int] = []
    for number in (1, 20) if rule.roll else ():  # A stat may be the number of dice.
        with suppress(Refusal):
            ends += next(_worked_out(rule.roll or "", rules, number).pools(), Pool(0)).bounds()
    trial = Trial(Sum(), Sum(), rule.low)
    good, bad = ("low", "high") if rule.low else ("high", "low")
    for keys, is_in in (
        (("always_hits", "critical", "revives_on"), trial.is_as_good),
        (("always_misses", "fails_twice_on"), trial.is_as_bad),
    ):
        for key in keys:
            if ends and all(is_in(end, getattr(rule, key, None)) for end in ends):
                reason = (
                    f"takes in every roll, since {good} rolls are good here and {bad} ones bad."
                )
                yield Problem((*place, key), reason)


def _unplayable(rules: GameFile, spoilt: Collection[object]) -> Iterator[Problem]:
    """What would be refused in the middle of a fight."""
    for place, formula in () if "stats" in spoilt else _formulas(rules):
        try:
            _worked_out(formula, rules)
        except Refusal as refusal:
            yield Problem(place, f"cannot be worked out with the defaults. {refusal}")
    with suppress(Refusal):
        roll = _worked_out(rules.attack.roll or "1d20", rules, 7)
        for name, condition in rules.condition.items() if with_edge(roll, 1) == roll else ():
            for key in ("attacks", "attacked"):
                if getattr(condition, key):
                    reason = "needs an attack roll with a single die to roll twice. Use modifiers."
                    yield Problem(("condition", name, key), reason)


def _contradictions(
    rules: GameFile, words: Vocabulary, spoilt: Collection[object]
) -> Iterator[Problem]:
    """What could be read, but would never do what it seems to say. `spoilt` tables lack parts."""
    yield from _unplayable(rules, spoilt)
    yield from _on_every_roll(rules.attack, ("attack",), rules)
    for name, stat in rules.stats.items():
        if name in BUILT_IN_STATS or isinstance(stat.default, str):
            for key in sorted({"least", "most"} & stat.model_fields_set):
                yield Problem(("stats", name, key), "does nothing for a stat that can hold dice.")
    attack, armor = rules.attack, rules.armor
    for key in ("always_hits", "always_misses", "critical"):
        if getattr(attack, key) is not None and not attack.roll:
            yield Problem(("attack", key), "needs a roll.")
    if attack.model_fields_set and not rules.has_attacks:
        yield Problem(("attack",), "does nothing while has_attacks is false.")
    if armor and armor.wearing_stat and armor.wearing_stat not in words.numbers:
        yield Problem(
            ("armor", "wears"), "needs a durability: the stat that wears, which is a plain number."
        )
    if armor and armor.durability and not armor.wearing_stat:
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
        yield from _on_every_roll(check, ("check", place), rules)
        if check.by == "side" and {*check.when} - OF_A_SIDE:
            yield Problem(
                ("check", place, "when"),
                "for a side can only be first death, half down or ally down.",
            )
        if "spilled" in check.when and not rules.zero.spills_into and "zero" not in spoilt:
            yield Problem(("check", place, "when"), "spilled needs spills_into, under [zero].")
        if check.damage_fails and "dying" not in check.when:
            yield Problem(("check", place, "damage_fails"), 'needs when = "dying".')
        if check.name in (other.name for other in rules.check[:place]):
            yield Problem(("check", place, "name"), f"{quoted(check.name)} is there twice.")
    if sum(condition.sustains for condition in rules.condition.values()) > 1:
        yield Problem(("condition",), "only one condition can sustain others.")


def _problems_of_sheets(game: Game, rules: GameFile, own_library: Raw) -> Iterator[Problem]:
    library = Library(game)
    try:
        library.read(game.sheet, game.sheet.model_construct(name="?").to_dict())
        entries = written_entries(game, own_library)
    except Refusal as refusal:
        yield from (
            Problem(("stats",) * isinstance(refusal, Problems), line)
            for line in str(refusal).splitlines()
        )
        yield MORE
        return
    for shelf, key in (("attack", "weapon"), ("combatant", "combatant")):
        for place, entry in enumerate(each for each in entries if each.shelf == shelf):
            try:
                found = library.entry(shelf, entry.name)
                faults = (
                    list(faults_of_attack(found, rules, ())) if isinstance(found, Attack) else []
                )
            except Refusal as refusal:
                faults = str(refusal).splitlines()
                # An attack that cannot be read is not held against the game's rules.
                if shelf == "attack" or any(f.startswith(("attacks.", "counters")) for f in faults):
                    yield MORE
            yield from (Problem((key, place), f"{entry.name[:60]}: {fault}") for fault in faults)
