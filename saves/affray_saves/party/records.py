"""A party's record: a save whose steps are returns from fights, and edits between them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from random import randrange

from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.party import Founded, Returned
from affray_rules.engine.events.roster import Configured
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game
from affray_rules.engine.history import History
from affray_rules.engine.stored import from_save
from affray_rules.errors import Refusal
from affray_rules.party import disputes, members
from affray_rules.party.joining import carry_over, join_unless_here
from affray_rules.party.members import Member
from affray_rules.words import folded, quote
from affray_saves.content.encounters import Encounter
from affray_saves.fights import catalog, loading, save_format
from affray_saves.fights.catalog import Listed
from affray_saves.fights.replaying import Saved
from affray_saves.fights.save_format import Header, SaveSummary
from affray_saves.fights.savefile import SaveFile, whole_file
from affray_saves.files import disk, file_names, places
from affray_saves.party import notes, parties
from affray_saves.party.notes import Stored, Waiting

FROM_THE_FILE = "the party's file"


@dataclass
class Party:
    name: str
    path: Path  # Of its record, which may not have been written yet.
    saved: Saved
    file: Encounter | None  # The starting sheets and the settings that the user wrote.
    warnings: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.saved.header.identity

    @cached_property
    def title(self) -> str:
        return parties.title_of(self.name)

    @property
    def game(self) -> Game:
        return self.saved.history.game

    @property
    def fights(self) -> list[Returned]:
        """In the order that they began, each as it was last heard of."""
        events = (event for step in self.saved.history.in_effect for event in step.events)
        return list({e.fight: e for e in events if isinstance(e, Returned)}.values())

    def origin(self) -> str:
        """Where the party comes from, in a sentence."""
        steps = self.saved.history.in_effect
        heard = [
            (n, e) for n, step in enumerate(steps) for e in step.events if isinstance(e, Returned)
        ]
        if not heard:
            return f"The party {self.title} has not fought yet."
        number, last = heard[-1]
        since = ", and with what has been done since" if number < len(steps) - 1 else ""
        return f"The party {self.title} comes as it stood after {last.title}{since}."

    def disputes(self) -> list[str]:
        return [
            f"{each.title} changed {each.name} ({each.change}), who had changed elsewhere since. "
            f"The party's {each.name} stands. {how_to_settle(self.name, each.name)}"
            for each in disputes.held_back(self.saved.history)
        ]


def how_to_settle(party: str, name: str) -> str:
    call = f"affray party {disk.shell_quoted(Path(party))}"
    accept, decline = (
        disk.shell_quoted(Path(f"{verb} {quote(name)}")) for verb in ("accept", "decline")
    )
    return f"To take that change too, run: {call} {accept}. To drop it: {decline}."


def read(name: str, game: Game | None = None, encoding: str = "") -> Party:
    """The party as it stands, with all that is on its way to the record. Nothing is written."""
    file = parties.file_of(name)
    name = file.stem if file else name
    record = parties.record_of(name)
    if not (file or record):
        raise parties.no_such(name)
    saved = loading.load(record) if record else None
    played = saved.history.game if saved else None
    sheets = parties.load(file, game or played, encoding) if file else None
    warnings = [*sheets.warnings] if sheets else []
    if sheets and not record and (record := _record_left_behind(sheets)):
        saved = loading.load(record)
        warnings.append(f"{name} is taken to be the party {record.stem}, with its file renamed.")
    if saved is None:
        assert sheets is not None
        saved = first_record(name, sheets, _earlier_fights(name, sheets, warnings), warnings)
    for wanted in (game, sheets and sheets.game):
        if wanted and wanted.name != saved.history.game.name:
            raise Refusal(
                f"The party {name} plays {saved.header.rules}, not {wanted and wanted.name}."
            )
    path = record or next(file_names.names_in(places.parties(), name)).with_suffix(places.RECORD)
    party = Party(name if file else path.stem, path, saved, sheets, warnings + saved.warnings)
    catch_up(party, lambda entry: None)
    return party


def brought_up_to_date(party: Party) -> Party:
    """Write the record, if no other Affray has it open. If one has, the notes can wait."""
    if not places.is_file(party.path):
        SaveFile.create(party.path, whole_file(party.saved)).close()
    wanted = party.path.with_stem(file_names.slug(party.name))
    with suppress(Refusal, OSError):
        file = SaveFile(party.path)
        on_disk = Party(party.name, party.path, file.open(), party.file, party.warnings)
        try:
            take_in(on_disk, file)
        finally:
            file.close()
        if not parties.record_of(party.name):
            party.path = party.path.rename(wanted)
    return party


def take_in(party: Party, file: SaveFile) -> None:
    """Add what is waiting to a record that is open, and only then throw the notes away."""
    taken = catch_up(party, file.add)
    if file.unsaved:
        file.save(SaveSummary.of(party.saved.history.now, party.saved.party))
    for each in taken if not file.unsaved else ():
        disk.remove(each.file)


def catch_up(party: Party, write: Callable[[str], None]) -> list[Waiting]:
    """Make a step of each fight's notes, and one of any newcomers in the user's file."""
    saved, waiting = party.saved, notes.waiting(party.id)
    history = saved.history
    events = (event for step in history.steps for event in step.events)
    had = [e.notes for e in events if isinstance(e, Returned) and e.notes]
    new = (
        each for each in waiting if not any(first <= each.file.stem <= last for first, last in had)
    )

    def step(command: str, decide: Callable[[Draft], object]) -> None:
        decide(draft := Draft(history.now.copy(), RandomDice()))
        if draft.events:
            history.add(command, draft.events, draft.fight)
            write(save_format.entry_text(command, draft.events))

    for _, sitting in groupby(new, key=lambda each: each.sitting):
        batch = list(sitting)
        step(f"back from {batch[-1].note.title}", partial(_take_notes, notes=batch, record=history))
        if mode := next((each.note.mode for each in reversed(batch) if each.note.mode), None):
            saved.mode = mode
            write(save_format.entry_text("mode", dice=mode))
    if party.file and history.position == len(history.steps) - 1:  # A step would end any redo.
        is_untouched = not party.fights and {s.command for s in history.steps[1:]} <= {
            FROM_THE_FILE
        }
        step(FROM_THE_FILE, partial(_take_sheets, sheets=party.file, afresh=is_untouched))
    return waiting


def _take_sheets(draft: Draft, sheets: Encounter, afresh: bool) -> None:
    """Until something has happened to a party, it is just what its file says."""
    if not afresh:
        join_unless_here(draft, sheets.combatants)
        return
    # The same dice each time, so that rolled hit points hold still.
    written: Draft = Draft(Fight(sheets.game, draft.fight.settings), RandomDice(sheets.title))
    join_unless_here(written, sheets.combatants)
    wanted = members.members_of(written.fight)
    for key in members.members_of(draft.fight) | wanted:
        members.make_like(draft, key, wanted.get(key))


def _take_notes(draft: Draft, notes: list[Waiting], record: History) -> None:
    game, last = draft.fight.game, notes[-1].note

    def member(stored: Stored) -> Member | None:
        return Member(from_save(game.sheet, stored[0]), stored[1]) if stored else None

    span = (notes[0].file.stem, notes[-1].file.stem)
    draft.emit(Returned(fight=last.fight, title=last.title, path=last.path, notes=span))
    changes: dict[str, tuple[Stored, Stored]] = {}
    for key, (before, after) in (change for each in notes for change in each.note.members.items()):
        changes[key] = (changes.get(key, (before,))[0], after)
    for key, (before, after) in changes.items():
        old, new = member(before), member(after)
        if old != new and disputes.is_disputed(record, last.fight, key, old, new):
            disputes.hold_back(draft, key, old, new, last.title)
        elif old != new:
            members.make_like(draft, key, new)
    if settings := {key: value for each in notes for key, value in each.note.settings.items()}:
        draft.emit(
            Configured(settings=draft.fight.settings.to_dict() | settings, chosen=tuple(settings))
        )


def name_for(saved: Saved) -> str:
    """What a fight's party is now called. Empty if it has none, or the party is gone."""
    header = saved.header
    if not saved.party or header.forked_from:
        return ""
    records = {path: catalog.describe(path).header for path in parties.records()}
    if header.party_id:
        found = [
            path for path, each in records.items() if each and each.identity == header.party_id
        ]
    else:
        found = [path for path in records if header.identity in _fights_in(path)]
    if found:
        return found[0].stem
    # A damaged record is named, so that reading it says what is wrong.
    if parties.exists(saved.party) and (not header.party_id or None in records.values()):
        return saved.party
    # A record's title is the name that the party first had.
    titles = {file_names.slug(each.title): path.stem for path, each in records.items() if each}
    return "" if header.party_id else titles.get(file_names.slug(saved.party), "")


def _fights_in(record: Path) -> set[str]:
    with suppress(Refusal):
        steps = loading.load(record).history.steps
        return {e.fight for step in steps for e in step.events if isinstance(e, Returned)}
    return set()


def _starts_with(sheets: Encounter, fight: Fight) -> bool:
    """Whether all those in a file are in this fight or record, and there are some."""
    known = {
        folded(name)
        for one in members.everyone_known(fight).values()
        for name in (one.member, one.name)
    }
    names = {
        folded(sheet.name if count == 1 else f"{sheet.name} 1")
        for sheet, count in sheets.combatants
    }
    return fight.game.name == sheets.game.name and bool(names) and names <= known


def _record_left_behind(sheets: Encounter) -> Path | None:
    """The record of a party whose file has been renamed by hand."""
    for path in parties.records():
        with suppress(Refusal):
            if not parties.file_of(path.stem) and _starts_with(
                sheets, loading.load(path).history.now
            ):
                return path
    return None


def _earlier_fights(name: str, sheets: Encounter, warnings: list[str]) -> list[Listed]:
    taken = {fight for path in parties.records() for fight in _fights_in(path)}
    by_party = {
        party: free
        for party, fights in parties.fights_by_party().items()
        if (
            free := [each for each in fights if not (each.header and each.header.identity in taken)]
        )
    }
    if file_names.slug(name) in by_party:
        return by_party[file_names.slug(name)]
    for other, fights in by_party.items():
        with suppress(Refusal):
            if not parties.exists(other) and _starts_with(
                sheets, loading.load(fights[-1].path).history.now
            ):
                warnings.append(f"{name} is taken to be the party {other}, with its file renamed.")
                return fights
    return []


def first_record(name: str, sheets: Encounter, listed: list[Listed], warnings: list[str]) -> Saved:
    """A party with no record carries on from its last fight that was played, if it has one."""
    game, last = sheets.game, None
    for place in reversed(range(len(listed))):
        fight = loading.load(listed[place].path)
        if not members.is_a_plan(fight.history):
            last, listed = fight, listed[: place + 1]
            break
        last = last or fight
    draft: Draft = Draft(Fight(game, game.settings()), RandomDice(sheets.title))
    draft.emit(Founded())
    chosen = members.chosen_settings(last.history.now) if last else {}
    draft.emit(
        Configured(
            settings=game.settings().to_dict() | sheets.settings | chosen, chosen=tuple(chosen)
        )
    )
    for each in listed:
        if each.header and each.summary and (each.summary.rounds or each is listed[-1]):
            draft.emit(
                Returned(
                    fight=each.header.identity, title=each.title, path=str(each.path.resolve())
                )
            )
    if last and last.history.game.name != game.name:
        raise Refusal(f"The last fight of {name} is for {last.header.rules}, not {game.name}.")
    if last:
        carry_over(draft, last.history.now)
    join_unless_here(draft, sheets.combatants)
    since = last.header.created.astimezone(UTC).isoformat() if last else ""
    warnings += [
        f"A later fight of {name} is missing, and is not counted: {lost.path}"
        for lost in catalog.pointers()
        if lost.party == file_names.slug(name)
        and lost.created > since
        and not places.is_file(lost.path)
    ]
    history = History.begun_with(members.LINE_UP, draft.events, draft.fight)
    header = Header.new(game, last.party if last else name, randrange(2**53))
    return Saved(header, history, last.mode if last else "app", "")
