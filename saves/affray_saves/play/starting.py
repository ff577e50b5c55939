"""Making new saves: from an encounter and a party, from a demo, or from another save."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from secrets import randbelow

from affray_rules import limits
from affray_rules.commands.flow import start
from affray_rules.commands.roster import enter, join, make_room
from affray_rules.decide import decide
from affray_rules.dice.sources import TableDice
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Configured, Left
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.naming import kind_of
from affray_rules.errors import Refusal
from affray_rules.games import game_named
from affray_rules.words import folded, pick
from affray_saves import encounters, loading, parties, places
from affray_saves.config import Config
from affray_saves.disk import AlreadyThere
from affray_saves.documents import storable
from affray_saves.encounters import Encounter
from affray_saves.layout import Header
from affray_saves.play.session import Session
from affray_saves.replaying import Saved
from affray_saves.salvaging import salvage
from affray_saves.savefile import SaveFile, whole_file

DEFAULT_RULES = "terrisi"
DEMOS_KEPT = 10


@dataclass
class FightSetup:
    """What a new fight is made from. All of it is optional."""

    rules: str = ""
    encounter: Path | None = None
    after: Path | None = None
    party: str = ""
    without: Sequence[str] = ()
    title: str = ""
    seed: int | None = None
    warnings: list[str] = field(default_factory=list)
    encoding: str = ""  # Of a roster or a party in CSV.


def _header(game: Game, title: str, seed: int | None) -> Header:
    seed = randbelow(10**9) if seed is None else seed
    title = storable(title)[: limits.TEXT]
    return Header(title=title, rules=game.name, seed=seed, created=datetime.now(UTC))


def line_up(setup: FightSetup, config: Config) -> Saved:
    """The fight at step 0, not yet in any file."""
    game = game_named(setup.rules) if setup.rules else None
    earlier = loading.load(setup.after) if setup.after else None
    game = game or (earlier.history.game if earlier else None)
    party = parties.load(setup.party, game, setup.encoding) if setup.party else None
    game = game or (party.game if party else None)
    if setup.encounter:
        encounter = encounters.load(setup.encounter, game, setup.encoding)
    else:
        encounter = Encounter(game or game_named(DEFAULT_RULES))
    game = encounter.game
    name = encounter.party or (earlier.party if earlier and not earlier.header.forked_from else "")
    if not party and (encounter.party or name in parties.names()):
        party = parties.load(name, game, setup.encoding)
    if party and not earlier and (latest := parties.latest_fight(party.party, setup.warnings)):
        earlier = loading.load(latest)
    if earlier and earlier.history.game is not game:
        raise Refusal(f"The earlier fight is for {earlier.header.rules}, not {game.name}.")

    setup.warnings += dict.fromkeys([*encounter.warnings, *(party.warnings if party else ())])
    setup.warnings += earlier.warnings if earlier else []
    before = earlier.history.now if earlier else None
    draft = _first_draft(encounter, config.settings.get(game.name, {}), party, before)
    _join_unless_here(draft, party.combatants if party else [])
    setup.warnings += [
        f"{name} comes from the party, so the encounter's sheet of that name is not used."
        for name in _join_unless_here(draft, encounter.combatants)
    ]
    here = {one.name: one.tag for one in draft.fight}
    for name in {pick(name, here, "party member") for name in setup.without}:
        draft.emit(Left(who=here[name]))
    seed = encounter.seed if setup.seed is None else setup.seed
    header = _header(game, setup.title or encounter.title or "Untitled fight", seed)
    mode = earlier.mode if earlier else config.dice
    return Saved(header, _begun_at(draft), mode, party.party if party else name)


def _first_draft(
    encounter: Encounter, defaults: Raw, party: Encounter | None, before: Fight | None
) -> Draft:
    """With the settings, and whoever comes from the fight before."""
    game = encounter.game
    draft: Draft = Draft(Fight(game, game.settings()), TableDice(0, "app", {}))
    chosen = before.settings.model_dump(include=set(before.chosen_settings)) if before else {}
    settings = defaults | (party.settings if party else {}) | chosen | encounter.settings
    kept = tuple(key for key in chosen if key not in encounter.settings)
    draft.emit(Configured(settings=game.settings(**settings).written(), chosen=kept))
    members = parties.survivors(before) if before else []
    make_room(draft.fight, sum(not member.for_the_record for member in members))
    for member in members:
        enter(draft, member)
    return draft


def _join_unless_here(draft: Draft, listed: list[tuple[Sheet, int]]) -> list[str]:
    """Player characters who are already here are not added again. Returns their names."""
    players = [one for one in draft.fight.everyone.values() if one.sheet.player]
    here = Counter(folded(one.member) for one in players)
    here += Counter(folded(one.name) for one in players if one.name != one.member)
    passed_over = []
    for sheet, count in listed:
        for _ in range(count if sheet.player else 0):
            copies = (name for name in +here if folded(sheet.name) in (name, kind_of(name)))
            if name := next(copies, None):
                here[name] -= 1
                count -= 1
                passed_over.append(sheet.name)
        join(draft, sheet, count)
    return passed_over


def _begun_at(draft: Draft) -> History:
    history = History(draft.fight.game)
    history.add("line-up", draft.events, draft.fight)
    return history


def _create(saved: Saved, paths: Iterable[Path]) -> Session:
    data = whole_file(saved, saved.history.position)
    for path in paths:
        with suppress(AlreadyThere):
            session = Session(SaveFile.create(path, data), saved)
            session.register()
            return session
    raise AlreadyThere(path)


def new_fight(setup: FightSetup, config: Config, path: Path | None = None) -> Session:
    saved = line_up(setup, config)
    return _create(saved, [path] if path else places.names_in(places.fights(), saved.header.title))


def demo(rules: str) -> Session:
    """Always the same dice, whatever the user's library and config say."""
    encounter = encounters.demo(game_named(rules))
    header = _header(encounter.game, encounter.title, encounter.seed)
    draft = _first_draft(encounter, {}, None, None)
    _join_unless_here(draft, encounter.combatants)
    history = _begun_at(draft)
    draft = Draft(history.now.copy(), TableDice(header.seed, "app", {}))
    decide(draft, start.run)
    history.add("start", draft.events, draft.fight)
    _clear_old_demos()
    name = f"{encounter.game.name} {header.created:%Y%m%d %H%M%S}"
    return _create(Saved(header, history, "app", ""), places.names_in(places.demos(), name))


def _clear_old_demos() -> None:
    with suppress(OSError):
        by_age = sorted(places.files_in(places.demos()), key=lambda path: path.stat().st_mtime)
        for path in by_age[: 1 - DEMOS_KEPT]:
            path.unlink()
            path.with_name(f".{path.name}.lock").unlink(missing_ok=True)


def _up_to(history: History, step: int) -> History:
    shorter = History(history.game)
    for each in history.steps[: step + 1]:
        shorter.replay(each.command, each.events)
    return shorter


def fork(original: Saved, step: int) -> Session:
    """The same fight up to a step, and other dice from there on."""
    game, title = original.history.game, original.header.title
    header = _header(game, f"{title} (what if)", None).replace(forked_from=f"{title}, step {step}")
    saved = Saved(header, _up_to(original.history, step), original.mode, original.party)
    return _create(saved, places.names_in(places.fights(), header.title))


def recover(damaged: Path) -> Session:
    saved = salvage(damaged)
    saved.history = _up_to(saved.history, saved.history.position)
    return _create(saved, places.names_in(damaged.parent, f"{damaged.stem[:36]} recovered"))
