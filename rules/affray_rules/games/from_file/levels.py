"""Applying what follows from a new level, class or score, and telling the GM of it."""

from collections.abc import Iterator

from affray_rules.engine.events.roster import Edited
from affray_rules.engine.model import named
from affray_rules.language.editing import describe_differences, keep_what_is_left
from affray_rules.text import listed

from . import advancing
from .creature import Creature, FileDraft
from .schema.counter import label_of
from .schema.experience import XP
from .schema.sheet import FileSheet, short_name

LISTS = ("attacks", "list_of_traits", "list_of_spells", "counters")
MOST_GAINS_LISTED = 12


def apply_what_follows(draft: FileDraft, one: Creature, before: FileSheet) -> None:
    """Move all that follows from an edit of their sheet, which was `before`, and log it."""
    edited = one.sheet
    followed = advancing.with_what_follows(edited, before)
    if followed is edited:
        return
    followed = keep_what_is_left(edited, followed)
    if followed != edited:
        draft.emit(Edited.of(draft.fight, one, followed, "; ".join(_describe(edited, followed))))
    increase = advancing.usual_increase(followed, before)
    if any(amount > 0 for amount in increase.values()):
        remark = (
            f"{one.name}'s scores are their own, so the increase is theirs to choose: edit them"
        )
        if not advancing.is_increase_their_own(followed, before):
            taken = listed(f"{short_name(score)} {amount:+}" for score, amount in increase.items())
            remark = f"{one.name}'s increase is taken as {taken}. To choose another, edit them"
        draft.remark(one, remark, "warn", depth=1)
    for key, change in advancing.figures_left_behind(followed, before).items():
        remark = (
            f"Their {short_name(key)} is their own, and stays. By the class it moves {change:+}"
        )
        draft.remark(one, remark, "warn", depth=1)


def _describe(before: FileSheet, after: FileSheet) -> Iterator[str]:
    """Yield in words the figures that have moved, and then what is gained and lost."""
    gained, lost, figures = [], [], []
    if before.hp != after.hp:
        figures.append(f"HP {before.hp} → {after.hp}")
    unchanged = {key: getattr(before, key) for key in (*LISTS, "multiattack", "hp", "hurt", XP)}
    if others := describe_differences(before, after.replace(**unchanged)):
        figures.append(others.replace("_", " "))
    for field in LISTS:
        old_items, new_items = getattr(before, field), getattr(after, field)
        lost += [label_of(item.name) for item in old_items if not named(new_items, item.name)]
        for item in new_items:
            if (old := named(old_items, item.name)) is None:
                gained.append(label_of(item.name))
            elif field == "counters" and old.uses != item.uses:
                figures.append(f"{label_of(item.name)} {old.uses} → {item.uses}")
            elif old != item:
                figures.append(f"{label_of(item.name)} changes")
    if len(after.routine()) != len(before.routine()):
        figures.append(f"attacks a turn {len(before.routine())} → {len(after.routine())}")
    if getattr(before, XP) != getattr(after, XP):
        figures.append(f"XP {getattr(before, XP):,} → {getattr(after, XP):,}")
    if figures:
        yield ", ".join(figures)
    for verb, names in (("gains", gained), ("loses", lost)):
        if names:
            yield f"{verb} {listed(dict.fromkeys(names), most=MOST_GAINS_LISTED)}"
