"""What the live screen says around its panes."""

from affray.draw.cells import wrap
from affray.keys import Keymap, key_label
from affray_rules.engine.fight import DECLARE, Combatant, Fight
from affray_rules.engine.history import History, Step
from affray_rules.engine.memo import cached_until_event
from affray_rules.engine.orders import DeclaringRounds
from affray_rules.engine.panes import Preview
from affray_rules.engine.turns import ROUND_END, anyone_left, can_still_be_saved
from affray_rules.errors import Refusal
from affray_rules.readers.changes import what_changed
from affray_rules.text import Gauge, Line, Span, bad, counted, dim, good, joined, line, strong, warn
from affray_saves.play.session import Session


def next_command(fight: Fight) -> str:
    """What Space does. A won fight goes on while one of the winners can still be saved."""
    if not fight.round:
        return "start"
    is_decided = fight.winner is not None and not can_still_be_saved(fight)
    return "end" if is_decided and not fight.ended else "next"


@cached_until_event
def preview(fight: Fight) -> Preview:
    if next_command(fight) == "end":
        return Preview(line("End the fight"), line(Span(fight.verdict, "heading")))
    if not fight.running:
        return Preview(line("Start round 1"))
    if fight.turn == ROUND_END:
        return Preview(line("End the round" if anyone_left(fight) else "Nobody is left to act"))
    try:
        return fight.game.panes.preview(fight)
    except Refusal as no_odds:
        return Preview(line("Next"), line(dim(str(no_odds))))


def header(session: Session, width: int, half_done: bool) -> tuple[Line, Line]:
    saved, unsaved = session.saved, session.file.unsaved
    title = joined([strong(saved.header.title), saved.history.game.title, saved.party])
    held = sum(map(len, session.held.values()))
    state = warn("this beat is not saved yet") if half_done else good("saved")
    state = bad(f"{counted(unsaved, 'step')} NOT SAVED") if unsaved else state
    dice = f"dice: {session.mode}" + (f" ({held} held)" if held else "")
    return title, joined([dice if width >= 50 else "", state])


def unsaved_warning(session: Session, width: int) -> list[Line]:
    if not session.file.unsaved:
        return []
    words = f"Not saved: {session.file.path.name} {session.file.problem} Try :saveas FILE"
    return [*wrap(line(bad(words)), width - 2)]


def offer(keymap: Keymap, action: str, words: str) -> Line:
    key = keymap.key(action)
    return line(Span(key_label(key), "key"), f" {words}") if key else ()


def _moves_in_a_line(choices: Preview) -> Line:
    heading, *rows = ([c for c in row if not isinstance(c, Gauge)] for row in choices.choices)
    moves = joined((line(dim(row[0][0].text + " "), row[2]) for row in rows), "  ")
    return line(heading[2], dim(": "), moves)


def status(session: Session, keymap: Keymap, moves_in_view: bool) -> tuple[Line, Line]:
    fight = session.fight
    if fight.ended:
        offers = [offer(keymap, action, word) for action, word in _afterwards(session)]
        return line(Span(fight.verdict or "The fight is over", "heading")), joined(offers, "  ")
    if not fight.lineup:
        offers = [
            offer(keymap, "add", "adds from the library"),
            offer(keymap, "create", "makes a character"),
        ]
        return (), joined(offers)
    coming = preview(fight)
    what = line(Span(key_label(keymap.key("next")), "key"), " ", coming.what)
    if fight.verdict and fight.winner is None:
        return line(warn(fight.verdict)), what
    if coming.choices and not (moves_in_view or coming.odds_first):
        return _moves_in_a_line(coming), joined([what, coming.odds])
    return coming.odds, what


def _afterwards(session: Session) -> list[tuple[str, str]]:
    words = {"levelup": "level up", "rune": "runecraft", "award": "award xp"}
    offers = [c for c in session.commands.values() if c.topic == "Afterwards"]
    return [*((c.name, words.get(c.name, c.name)) for c in offers), ("next_fight", "next fight")]


def hints(session: Session) -> list[tuple[str, str]]:
    fight = session.fight
    last = [("undo", "undo"), ("command", "command")]
    harm = [("hurt", "damage"), ("heal", "heal")]
    more = [("add", "add"), ("condition", "condition"), ("edit", "edit"), ("review", "review")]
    if fight.ended:
        first = [
            ("review", "review"),
            *last,
            *harm,
            ("repair", "repair"),
            ("palette", "find"),
            ("edit", "edit"),
        ]
    elif not fight.round:
        first = [
            ("next", "start"),
            ("add", "add"),
            ("create", "character"),
            ("generate", "roll up"),
            ("edit", "edit"),
            ("palette", "find"),
            *last,
        ]
        first += [("remove", "remove"), ("forecast", "forecast")]
    elif fight.turn.phase == DECLARE:
        orders = [(c.name, c.name) for c in session.commands.values() if c.topic == "Orders"]
        common = [order for order in orders if order[0] in ("attack", "block", "cast")]
        first = [("next", "next"), *common[:2], harm[0], *last, ("palette", "find"), *common[2:]]
        first += [order for order in orders if order not in common]
    elif fight.game.forecasting.tactics and not isinstance(fight.game.rounds, DeclaringRounds):
        acts = [("attack", "attack"), ("pass", "end turn"), ("hit", "hit"), ("save", "save")]
        first = [("next", "next"), *acts, *last, ("palette", "find"), *harm[1:], *more]
        first += [("play_on", "to next player"), ("use", "use"), ("forecast", "forecast")]
    else:
        first = [("next", "next"), ("round", "round"), *harm, *last, ("palette", "find"), *more]
        first += [("play_on", "to next player")]
        first += [("delay", "delay"), ("mode", "dice"), ("forecast", "forecast"), ("end", "end")]
    return [*first, ("help", "help"), ("quit", "quit")]


def _changes_shown(one: Combatant, changes: list[str]) -> Line:
    fate = bad(f" {one.status}" if one.present and not one.standing else "")
    return line(strong(one.name), fate, ": ", ", ".join(changes) or dim("unchanged"))


class ChangeReport:
    """What the fight changed for each character, worked out once for each step."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._as_of: Step | None = None
        self._paragraphs: list[list[Line]] = []

    def paragraphs(self) -> list[list[Line]] | None:
        history = self._history
        if not history.now.ended:
            return None
        if self._as_of is not history.steps[history.position]:
            self._as_of = history.steps[history.position]
            self._paragraphs = [[_changes_shown(*each)] for each in what_changed(history)]
        return self._paragraphs
