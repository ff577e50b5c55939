"""Earning experience, and choosing what a new level raises."""

from affray_rules import limits
from affray_rules.commands.overrule import rewrite
from affray_rules.errors import Refusal
from affray_rules.text import listed

from .delver import Delver, TntDraft, high_or_low
from .events import Earned, LevelReached
from .levels import EXPERIENCE, level_for, raise_at


def earn(draft: TntDraft, one: Delver, xp: int, why: str, slain: Delver | None = None) -> None:
    if one.sheet.mr or xp <= 0:
        return
    before = one.sheet.level
    level = max(before, level_for(one.sheet.xp + xp))
    draft.emit(Earned(who=one.tag, xp=xp, why=why, level=level, slain=slain.tag if slain else ""))
    if level > before:
        draft.emit(LevelReached(who=one.tag, level=level))


def note_new_levels(draft: TntDraft, one: Delver, before: Delver) -> None:
    """Levels reached by setting `xp` bring their raises. Setting `level` only corrects a sheet."""
    sheet = one.sheet
    if sheet.level > before.sheet.level and sheet.xp not in EXPERIENCE:
        raises = (*sheet.raises, *range(before.sheet.level + 1, sheet.level + 1))
        rewrite(
            draft, one, sheet.replace(raises=raises), f"level {sheet.level}, with a raise to choose"
        )


def raise_waiting(one: Delver) -> int:
    if one.sheet.raises:
        return one.sheet.raises[0]
    needs = EXPERIENCE[one.sheet.level : one.sheet.level + 1]
    more = f": level {one.sheet.level + 1} needs {needs[0]:,} xp" if needs else ""
    raise Refusal(f"{one.name} has no new level to choose a raise for{more}.")


def _gains(one: Delver, level: int, choice: str) -> dict[str, int]:
    """A rise in IQ moves MAG, as it does for a new character."""
    gains, iq = raise_at(level, choice), one.sheet.iq
    magic = high_or_low(iq + gains.get("iq", 0)) - high_or_low(iq)
    return gains | {"mag": magic} if magic else gains


def gains_shown(one: Delver, level: int, choice: str) -> str:
    return listed(f"{name.upper()} +{gain}" for name, gain in _gains(one, level, choice).items())


def choose_raise(draft: TntDraft, one: Delver, choice: str) -> None:
    level, sheet = raise_waiting(one), one.sheet
    scores = {
        name: min(getattr(sheet, name) + gain, limits.NUMBER)
        for name, gain in _gains(one, level, choice).items()
    }
    change = f"{gains_shown(one, level, choice)} for level {level}"
    rewrite(draft, one, sheet.replace(raises=sheet.raises[1:], **scores), change)
