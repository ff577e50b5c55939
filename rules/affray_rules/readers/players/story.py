"""The story of a fight as someone at the table would tell it, in a paragraph for each beat."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from affray_rules.engine.event import Event
from affray_rules.engine.events.time import InitiativeSet, RoundBegan, TurnEnded, TurnPassed
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.history import History
from affray_rules.engine.news import Action, Aside, Cause, News, Swing
from affray_rules.engine.step import Step
from affray_rules.readers.players.sentences import Sentence
from affray_rules.readers.players.sight import is_plain_to_see, known_names, sightings_in

LATEST_PARAGRAPHS = 60
"""The page and `watch` go back only this far."""
CORRECTED = "The game master has put an earlier step right."


class Told(NamedTuple):
    """One sentence of the story, and the gravest of the events that it tells."""

    words: str
    event: Event


class Paragraph(NamedTuple):
    """The sentences of one beat or one command, and the round in which it was played."""

    round: int
    sentences: list[Told]

    def __str__(self) -> str:
        return " ".join(told.words for told in self.sentences)


class _Teller:
    """Goes through one step's news, and decides where each sentence and paragraph ends."""

    def __init__(self, names: Names, in_round: int) -> None:
        self._names = names
        self._paragraphs = [Paragraph(in_round, [])]
        self._sentence = Sentence(names, Cause())
        self._events: list[Event] = []  # Those that the sentence in hand tells.

    def tell(self, event: Event, news: News) -> None:
        if isinstance(news, Aside):
            self.end_sentence()
            self._paragraphs[-1].sentences.append(Told(f"{news.words}.", event))
            return
        if not isinstance(news, Action | Swing | Cause):
            self._sentence.add(news)
        elif not (isinstance(news, Swing) and self._sentence.takes_in(news)):
            self.end_sentence()
            self._sentence = Sentence(self._names, news)
        self._events.append(event)

    def end_sentence(self) -> None:
        if words := self._sentence.finish():
            gravest = max(self._events, key=lambda event: bool(event.turning_point()))
            self._paragraphs[-1].sentences.append(Told(words, gravest))
        self._sentence = Sentence(self._names, Cause())
        self._events = []

    def begin_paragraph(self, in_round: int) -> None:
        self.end_sentence()
        self._paragraphs.append(Paragraph(in_round, []))

    def finish(self) -> list[Paragraph]:
        self.end_sentence()
        return [paragraph for paragraph in self._paragraphs if paragraph.sentences]


def _with_roles_of_the_time(names: Names, step: Step) -> Names:
    """Return these names, in which anyone who was a foe at this step is still taken for one."""
    were_foes = [tag for tag, role in names.items() if role.player and not step.names[tag].player]
    return Names(names | {tag: names[tag]._replace(player=False) for tag in were_foes})


def _tell_step(fight: Fight, step: Step, before: Step, names: Names) -> list[Paragraph]:
    """Return the paragraphs of one step, oldest first. `fight` is the fight as it is now."""
    names = _with_roles_of_the_time(names, step)
    teller = _Teller(names, before.round)
    for event, in_round, is_in_sight in sightings_in(step, before, known_names(fight)):
        if isinstance(event, RoundBegan | TurnPassed):
            teller.begin_paragraph(in_round)
        elif isinstance(event, TurnEnded):
            teller.end_sentence()
        elif news := fight.game.panes.news(fight, step, event, names):
            if is_in_sight or (in_round and is_plain_to_see(event, step, names)):
                teller.tell(event, news)
            elif isinstance(news, Action | Swing | Cause):
                teller.end_sentence()  # What comes of it was not the last action's doing.
    return teller.finish()


def _tell_backwards(fight: Fight, steps: Sequence[Step], names: Names) -> Iterator[list[Paragraph]]:
    """Yield the paragraphs of each step after the first, starting from the last step."""
    for number in range(len(steps) - 1, 0, -1):
        yield _tell_step(fight, steps[number], steps[number - 1], names)


def _newest_first(fight: Fight, steps: Sequence[Step], names: Names) -> Iterator[Paragraph]:
    for paragraphs in _tell_backwards(fight, steps, names):
        yield from reversed(paragraphs)


def latest_paragraphs(history: History) -> list[Paragraph]:
    """Return the story's last paragraphs, newest first."""
    paragraphs = _newest_first(history.now, history.in_effect, known_names(history.now))
    return list(islice(paragraphs, LATEST_PARAGRAPHS))


def latest_sentences(history: History) -> list[str]:
    """Return the sentences of the last step that the players saw anything of, oldest first.

    Initiative is left out if there is more to tell, so that it never crowds out a last blow.
    """
    steps = _tell_backwards(history.now, history.in_effect, known_names(history.now))
    paragraphs: list[Paragraph] = next(filter(None, steps), [])
    sentences = [told for paragraph in paragraphs for told in paragraph.sentences]
    deeds = [told for told in sentences if not isinstance(told.event, InitiativeSet)]
    return [told.words for told in deeds or sentences]


def whole_story(history: History, names: Names | None = None) -> dict[int, list[Paragraph]]:
    """Return each round's paragraphs, oldest first, with people called by any `names` given."""
    newest_first = _newest_first(history.now, history.in_effect, names or known_names(history.now))
    rounds: dict[int, list[Paragraph]] = {}
    for paragraph in reversed(list(newest_first)):
        rounds.setdefault(paragraph.round, []).append(paragraph)
    return rounds


def was_just_corrected(history: History) -> bool:
    """Say whether the last thing that the GM did was an amendment that changed this story."""
    earlier = history.before_the_amendment
    if earlier is None:
        return False
    fight, names = history.now, known_names(history.now)
    pairs = zip(earlier, history.in_effect, strict=False)
    last_shared = sum(old is new for old, new in pairs) - 1
    old_story, new_story = (
        map(str, _newest_first(fight, steps[last_shared:], names))
        for steps in (earlier, history.in_effect)
    )
    return any(old != new for old, new in zip_longest(old_story, new_story))
