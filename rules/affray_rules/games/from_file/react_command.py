"""The command `react`, which has the last step decided again with a reaction in it."""

from contextlib import suppress
from typing import NamedTuple

from affray_rules.engine.draft import StepToRevise
from affray_rules.engine.events.action import Offered
from affray_rules.engine.model import named
from affray_rules.errors import Refusal, quoted
from affray_rules.language.command import Command
from affray_rules.language.library import Library
from affray_rules.language.slots import Choice, Option, Scope, Slot, Who
from affray_rules.words import folded, matches, pick, whole_number

from .abilities.reactions import BLOW, cost_of_reacting, is_promised_elsewhere, reactions_of
from .abilities.use import as_used_by
from .creature import Creature, FileDraft
from .events import Reacting
from .schema.abilities import Action, Spell
from .schema.counter import HIGHEST_SLOT

OCCASIONS = {
    "a hit": "a hit on them that it could meet",
    "their own hit": "a hit of theirs that it could add to",
    "damage": "damage to them that it could answer",
    "a spell": "a foe's spell",
}


def _reactions_in(library: Library) -> list[Action]:
    """Return the library's attacks and spells that answer something, and that can be read."""
    found = []
    for shelf in ("spell", "attack"):
        for name in library.names(shelf):
            if "answers" in library.fields_of(shelf, name):
                with suppress(Refusal):
                    found.append(library.entry(shelf, name))
    return [entry for entry in found if isinstance(entry, Action) and entry.answers]


def _reaction_options(scope: Scope) -> list[Option]:
    """Return their reactions, or the library's if their sheet has none."""
    one: Creature = scope.subject
    return [
        Option(action.name, as_used_by(one, action, getattr(action, "level", 0)).summary())
        for action in reactions_of(one) or _reactions_in(scope.library)
    ]


class WhichReaction(Choice):
    """The name of one of their reactions, or of any in the library."""

    def take(self, scope: Scope, spare: int) -> str:
        own = [action.name for action in reactions_of(scope.subject)]
        first = scope.words[0].text
        names = own
        if not (matches(first, own) or _by_a_later_word(first, own)):
            names = list(dict.fromkeys([*own, *(a.name for a in _reactions_in(scope.library))]))
        if not names:
            raise Refusal(f"{scope.subject.name} has no reactions. The sheet form gives some.")
        text = scope.take_name(names, spare).text
        if not matches(text, names) and len(found := _by_a_later_word(text, names)) == 1:
            return found[0]
        return pick(text, names, "reaction")


def _by_a_later_word(text: str, names: list[str]) -> list[str]:
    """Return the names in which this is a word, as "smite" is in Divine Smite."""
    return [name for name in names if folded(text) in folded(name).split()]


class Particulars(NamedTuple):
    """The level of the slot, and which of the step's attacks is answered. 0 leaves it open."""

    level: int = 0
    blow: int = 0


class WhichParticulars(Slot):
    """Any level of a slot, and then any words such as `blow 2`."""

    def take(self, scope: Scope, spare: int) -> Particulars:
        words = [folded(word.text) for word in scope.words]
        scope.words = []
        level = whole_number(words.pop(0)) if words[0] != BLOW else 0
        blow = whole_number(words[1]) if words[:1] == [BLOW] and len(words) == 2 else None
        if level is None or not 0 <= level <= HIGHEST_SLOT or (words and (blow or 0) < 1):
            raise Refusal(
                f"After the reaction, give a level from 1 to {HIGHEST_SLOT}, or which of the "
                f"step's attacks it answers, as in: {BLOW} 2."
            )
        return Particulars(level, blow or 0)

    def __str__(self) -> str:
        return f"[LEVEL] [{BLOW} N]"


def _best_blow(step: StepToRevise, one: Creature, name: str) -> int:
    """Return the attack at which this reaction was worth most, or 0 if it was never offered."""
    offers = [
        e for e in step.events if isinstance(e, Offered) and (e.who, e.ability) == (one.tag, name)
    ]
    return max(offers, key=lambda offer: offer.worth).blow if offers else 0


def _react(
    draft: FileDraft, library: Library, who: Creature, name: str, particulars: Particulars
) -> None:
    step = draft.step_to_revise
    if step is None or who.tag not in draft.fight.everyone:
        raise Refusal(f"That step has nothing for {who.name} to react to.")
    one = draft.fight[who.tag]
    own = named(reactions_of(one), name)
    action = own or named(_reactions_in(library), name)
    if action is None:
        raise Refusal(f"{one.name} had no reaction {quoted(name)} before that step.")
    if is_promised_elsewhere(one, action):
        raise Refusal(f"{one.name} has already used their reaction in that step.")
    choice = Reacting(
        who=one.tag,
        ability=name,
        level=particulars.level,
        blow=particulars.blow or _best_blow(step, one, name),
        spell=action.to_short_dict() if not own and isinstance(action, Spell) else {},
        attack=action.to_short_dict() if not (own or isinstance(action, Spell)) else {},
    )
    before = one.copy()
    draft.emit(choice)
    step.decide(draft)
    if choice.withdrawal(draft.fight):
        cost_of_reacting(before, action, particulars.level)  # It may refuse, with the reason.
        raise Refusal(
            f"{name} needs {OCCASIONS[action.answers or 'a hit']}, and that step has none left. "
            "For an earlier step, amend it with this command."
        )
    if not own:
        draft.remark(one, f"{name} is not on {one.name}'s sheet, so it is the library's", "dim")


react = Command(
    "react",
    (
        Who("who"),
        WhichReaction("ability", _reaction_options),
        WhichParticulars("particulars", optional=True, default=Particulars()),
    ),
    _react,
    "Take the last step again with the same dice, and a reaction such as Shield in it",
    "Rolls",
    uses_library=True,
    revises=True,
)
