"""Earning experience, and choosing what a new level raises."""

from affray_rules import limits
from affray_rules.commands.overrule import rewrite
from affray_rules.errors import Refusal
from affray_rules.text import listed

from .delver import Delver, TntDraft, adds_for
from .events import Earned, LevelReached
from .levels import EXPERIENCE, level_for, raise_at, xp_for_next_level


def earn(draft: TntDraft, one: Delver, xp: int, why: str, slain: Delver | None = None) -> None:
    """Give a delver experience, and any level that it brings. Monsters earn none."""
    if one.sheet.mr or xp <= 0:
        return
    old_level = one.sheet.level
    level = max(old_level, level_for(one.sheet.xp + xp))
    draft.emit(Earned(who=one.tag, xp=xp, why=why, level=level, slain=slain.tag if slain else ""))
    if level > old_level:
        draft.emit(LevelReached(who=one.tag, level=level))


def note_new_levels(draft: TntDraft, one: Delver, before: Delver) -> None:
    """After an edit of their sheet, give a raise to choose for each level that new `xp` reached.

    Setting `level` only corrects a sheet, and brings no raise. It is known by the `xp` that it
    leaves, which is exactly what the level needs.
    """
    sheet = one.sheet
    if sheet.level > before.sheet.level and sheet.xp not in EXPERIENCE:
        new_levels = range(before.sheet.level + 1, sheet.level + 1)
        change = f"level {sheet.level}, with a raise to choose"
        rewrite(draft, one, sheet.replace(raises=(*sheet.raises, *new_levels)), change)


def next_level_to_raise(one: Delver) -> int:
    """Return the first level whose raise they have still to choose, or refuse if there is none."""
    sheet = one.sheet
    if sheet.raises:
        return sheet.raises[0]
    reason = f"{one.name} has no new level to choose a raise for"
    if needed := xp_for_next_level(sheet.level):
        reason += f": level {sheet.level + 1} needs {needed:,} xp"
    raise Refusal(f"{reason}.")


def _gains_from(one: Delver, level: int, choice: str) -> dict[str, int]:
    """Return what a raise adds to each attribute. A rise in IQ moves MAG, as for a new delver."""
    gains = raise_at(level, choice)
    new_iq = one.sheet.iq + gains.get("iq", 0)
    if mag_gain := adds_for(new_iq) - adds_for(one.sheet.iq):
        gains["mag"] = mag_gain
    return gains


def format_gains(one: Delver, level: int, choice: str) -> str:
    """Put a raise into words, such as "ST +2 and CON +2"."""
    return listed(
        f"{name.upper()} +{gain}" for name, gain in _gains_from(one, level, choice).items()
    )


def choose_raise(draft: TntDraft, one: Delver, choice: str) -> None:
    """Spend the first raise that they have waiting on this choice."""
    sheet = one.sheet
    level = next_level_to_raise(one)
    scores = {
        name: min(getattr(sheet, name) + gain, limits.NUMBER)
        for name, gain in _gains_from(one, level, choice).items()
    }
    change = f"{format_gains(one, level, choice)} for level {level}"
    rewrite(draft, one, sheet.replace(raises=sheet.raises[1:], **scores), change)
