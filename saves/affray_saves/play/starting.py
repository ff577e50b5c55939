"""Making new saves: from an encounter and a party, from a demo, or from another save."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from affray_rules import games, limits
from affray_rules.commands.flow import start
from affray_rules.decide import decide
from affray_rules.dice.sources import TableDice
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Configured, Left
from affray_rules.engine.fight import Fight
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import Refusal
from affray_rules.party.joining import carry_over, join_unless_here
from affray_rules.party.members import chosen_settings, for_game, members_of
from affray_rules.party.plans import LINE_UP
from affray_rules.words import pick
from affray_saves.content import encounters
from affray_saves.content.config import Config
from affray_saves.content.encounters import Encounter
from affray_saves.fights import loading
from affray_saves.fights.game_files import as_it_now_is, game_named
from affray_saves.fights.recovery import salvage
from affray_saves.fights.replaying import Saved
from affray_saves.fights.save_format import MOST_BYTES, Header
from affray_saves.fights.savefile import SaveFile, whole_file
from affray_saves.files import disk, file_names, places
from affray_saves.files.disk import AlreadyThere
from affray_saves.files.locks import Lock
from affray_saves.party import identity, parties, records
from affray_saves.party.records import Party
from affray_saves.play.session import Session

DEFAULT_RULES = "terrisi"
DEMOS_KEPT = 10


@dataclass
class FightSetup:
    """What a new fight is made from. All of it is optional."""

    rules: str = ""
    encounter: Path | None = None
    after: Path | None = None
    party: str = ""
    has_no_party: bool = False  # Not even one that the encounter names.
    without: Sequence[str] = ()
    title: str = ""
    seed: int | None = None
    warnings: list[str] = field(default_factory=list)
    origin: str = ""  # Filled in: where the party came from, in a sentence.
    encoding: str = ""  # Of a roster or a party in CSV.
    foes: list[tuple[Sheet, int]] | None = None  # In place of those that the encounter lists.


def line_up(setup: FightSetup, config: Config, writes_the_record: bool = False) -> Saved:
    """The fight at step 0, in no file yet. Its party's record is written only if asked."""
    earlier = loading.load(setup.after) if setup.after else None
    game = as_it_now_is(earlier.history.game) if earlier else None
    if setup.rules:
        played = game or (parties.rules_of(setup.party) if setup.party else None)
        game = game_named(setup.rules, otherwise=played)
    party = records.read(setup.party, game, setup.encoding) if setup.party else None
    game = game or (party.game if party else None)
    if setup.encounter:
        encounter = encounters.load(setup.encounter, game, setup.encoding)
    else:
        encounter = Encounter(game or game_named(DEFAULT_RULES))
    game = encounter.game
    if earlier and earlier.history.game.name != game.name:
        raise Refusal(f"The earlier fight is for {earlier.header.rules}, not {game.name}.")
    followed = identity.party_of(earlier.header, earlier.party) if earlier else ""
    if not (party or setup.has_no_party) and (name := encounter.party or followed):
        party = records.read(name, game, setup.encoding)
    setup.warnings += [*encounter.warnings, *(earlier.warnings if earlier else ())]

    # A fight that its party has not moved on from gives just what the party would.
    source = (
        earlier if earlier and not (party and _agrees(earlier, party)) else party and party.saved
    )
    starting_sheets = party.file if party else None
    before = source.history.now if source else None
    seed = encounter.seed if setup.seed is None else setup.seed
    header = Header.new(game, setup.title or encounter.title or "Untitled fight", seed)
    defaults = config.settings.get(game.name, {})
    draft = _first_draft(encounter, header.seed, defaults, starting_sheets, before)
    join_unless_here(draft, starting_sheets.combatants if starting_sheets else [])
    setup.warnings += [
        f"{name} comes from the party, so the encounter's sheet of that name is not used."
        for name in join_unless_here(
            draft, encounter.combatants if setup.foes is None else setup.foes
        )
    ]
    here = {one.name: one for one in draft.fight.everyone.values() if not one.dismissed}
    for name in {pick(name, here, "party member") for name in setup.without}:
        if here[name].present:
            draft.emit(Left(who=here[name].tag))

    mode = (
        source.mode if source and (source is earlier or (party and party.fights)) else config.dice
    )
    if party is None:
        is_named = earlier and not (earlier.header.forked_from or earlier.header.party_id)
        named = earlier.party if earlier and is_named else ""
        return Saved(header, History.begun_with(LINE_UP, draft.events, draft.fight), mode, named)
    if writes_the_record:
        party = records.write_record(party)
    setup.warnings += party.warnings + party.disputes()
    is_current = source is not earlier
    setup.origin = party.origin() if is_current else ""
    if earlier and not is_current:
        setup.warnings.append(
            f"These are the characters of {earlier.header.title}, which is not how {party.name} "
            "now stands. The party will hold back what this fight does to any that differ."
        )
    history = History.begun_with(
        LINE_UP if is_current else f"{LINE_UP}, after an earlier fight", draft.events, draft.fight
    )
    return Saved(header.replace(party_id=party.id), history, mode, party.title)


def supposed(setup: FightSetup, config: Config) -> Saved:
    """A line-up to ask questions about, of which no fight will be made."""
    saved = line_up(setup, config)
    saved.history.now.is_supposed = True
    return saved


def varying(
    setup: FightSetup, config: Config, rows: list[tuple[Sheet, int]], place: int
) -> tuple[Callable[[int], Fight], int]:
    """A way to line up these rows with any number in one of them, and the most that will fit."""

    def with_copies(copies: int) -> Fight:
        foes = [(sheet, copies if n == place else count) for n, (sheet, count) in enumerate(rows)]
        return supposed(replace(setup, foes=foes, warnings=[]), config).history.now

    without, sheet = with_copies(0), rows[place][0]
    sides = {one.side for one in without if one.sheet.player}
    if sheet.player or sheet.side in sides:
        raise Refusal(f"{sheet.name} is on the players' side. Choose a foe.")
    if not sides:
        raise Refusal("There are no player characters to balance it for. Choose a party.")
    return with_copies, limits.COMBATANTS - len(without.everyone)


def _agrees(earlier: Saved, party: Party) -> bool:
    now = members_of(party.saved.history.now)
    then = members_of(earlier.history.now)
    return all(now.get(key) == for_game(member, party.game) for key, member in then.items())


def _first_draft(
    encounter: Encounter, seed: int, defaults: Raw, party: Encounter | None, before: Fight | None
) -> Draft:
    """With the settings, and whoever comes from the party or the fight before."""
    game = encounter.game
    draft: Draft = Draft(Fight(game, game.settings()), TableDice(seed, "app", {}))
    chosen = chosen_settings(before) if before else {}
    settings = defaults | (party.settings if party else {}) | chosen | encounter.settings
    kept = tuple(key for key in chosen if key not in encounter.settings)
    draft.emit(Configured(settings=game.settings().to_dict() | settings, chosen=kept))
    if before:
        carry_over(draft, before)
    return draft


def _create(saved: Saved, paths: Iterable[Path]) -> Session:
    data = whole_file(saved)
    for path in paths:
        with suppress(AlreadyThere):
            session = Session(SaveFile.create(path, data), saved)
            session.register()
            return session
    raise AlreadyThere(path)


def new_fight(setup: FightSetup, config: Config, path: Path | None = None) -> Session:
    saved = line_up(setup, config, writes_the_record=True)
    return _create(
        saved, [path] if path else file_names.names_in(places.fights(), saved.header.title)
    )


def demo(rules: str) -> Session:
    """Always the same dice, whatever the user's library and config say."""
    shipped = games.shipped_name(rules)
    encounter = encounters.demo(games.game_named(shipped) if shipped else game_named(rules))
    header = Header.new(encounter.game, encounter.title, encounter.seed)
    draft = _first_draft(encounter, header.seed, {}, None, None)
    join_unless_here(draft, encounter.combatants)
    history = History.begun_with(LINE_UP, draft.events, draft.fight)
    draft = Draft(history.now.copy(), TableDice(header.seed, "app", {}))
    decide(draft, start.run)
    history.add("start", draft.events, draft.fight)
    _clear_old_demos()
    name = f"{encounter.game.name} {header.created:%Y%m%d %H%M%S}"
    return _create(Saved(header, history, "app", ""), file_names.names_in(places.demos(), name))


def _clear_old_demos() -> None:
    with suppress(OSError):
        by_age = sorted(places.files_in(places.demos()), key=lambda path: path.stat().st_mtime)
        for path in by_age[: 1 - DEMOS_KEPT]:
            path.unlink()
            Lock(path).path.unlink(missing_ok=True)


def _up_to(history: History, step: int) -> History:
    shorter = History(history.game)
    for each in history.steps[: step + 1]:
        shorter.replay(each.command, each.events)
    return shorter


def fork(original: Saved, step: int) -> Session:
    """The same fight up to a step, and other dice from there on."""
    game, title = original.history.game, original.header.title
    header = Header.new(game, f"{title} (what if)").replace(forked_from=f"{title}, step {step}")
    saved = Saved(header, _up_to(original.history, step), original.mode, original.party)
    return _create(saved, file_names.names_in(places.fights(), header.title))


def recover(damaged: Path) -> Session:
    saved = salvage(damaged)
    saved.history = _up_to(saved.history, saved.history.position)
    if not saved.history.now.is_party or damaged.suffix != places.RECORD:
        return _create(saved, file_names.names_in(damaged.parent, f"{damaged.stem[:36]} recovered"))
    # A party is found by its record's name, so here it is the damaged file that takes a new one.
    names = file_names.names_in(damaged.parent, f"{damaged.stem[:36]} damaged")
    kept = disk.create_first_free(
        (n.with_suffix(".bak") for n in names), disk.read(damaged, MOST_BYTES)
    )
    disk.replace(damaged, whole_file(saved))
    saved.warnings.append(f"The damaged record is kept as {kept}")
    session = Session.open(damaged)
    session.saved.warnings += saved.warnings
    return session
