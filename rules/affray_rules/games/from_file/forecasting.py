"""What a forecast needs to know about a game from a file, and what it has to own up to."""

import re
from collections.abc import Iterator

from affray_rules.engine.naming import kind_of
from affray_rules.engine.parts import Forecasting
from affray_rules.engine.turns import update_turn
from affray_rules.text import listed

from . import rounds, tactics
from .creature import Creature, FileDraft, FileFight
from .schema.abilities import Action
from .schema.game_file import GameFile
from .schema.sheet import FileSettings, FileSheet

GREAT_POWERS = re.compile(
    r"Spellcasting|Regenerat(?:ion|es)|Pack Tactics|Swallow|Engulf|Petrifying \w+|Possession"
)
"""Words for what can decide a fight, on a sheet that has them only as text."""
MOST_NAMES_LISTED = 6


class FileForecasting(Forecasting[Creature, FileSettings]):
    """How a game from a file is forecast."""

    def __init__(self, rules: GameFile) -> None:
        self.tactics = tactics.TACTICS if rules.has_attacks else ()

    def why_not(self, fight: FileFight) -> str:
        """Say who is on a side that can deal no damage, or return an empty string if nobody is."""
        standing = [one for one in fight if one.standing]
        armed = {one.side for one in standing if _can_deal_damage(one.sheet)}
        unarmed = dict.fromkeys(kind_of(one.name) for one in standing if one.side not in armed)
        names = listed(unarmed, most=MOST_NAMES_LISTED)
        if not names:
            return ""
        reason = "A forecast needs an attack on each side"
        return f"{reason}, but these have none on their sheets: {names}."

    def left_out(self, fight: FileFight) -> list[str]:
        """Return warnings about those who are stronger than a forecast shows, or idle in it."""
        standing = [one for one in fight if one.standing]
        powers: dict[str, dict[str, None]] = {}
        for one in standing:
            powers.setdefault(kind_of(one.name), {}).update(dict.fromkeys(unplayed(one.sheet)))
        stronger = [f"{kind} ({', '.join(names)})" for kind, names in powers.items() if names]
        warnings = []
        if stronger:
            warnings.append(
                "These have powers that are not played, so may be stronger than this shows: "
                f"{listed(stronger, most=MOST_NAMES_LISTED)}."
            )
        if idle := [one.name for one in standing if not _actions_of(one.sheet)]:
            names = listed(idle, most=MOST_NAMES_LISTED)
            warnings.append(f"With no attack on their sheets, these do nothing: {names}.")
        return warnings

    def prepare(self, draft: FileDraft) -> None:
        """Roll the foes' hit points afresh, if this is an encounter and not yet a fight."""
        if not draft.fight.is_supposed:
            return
        for one in draft.fight:
            if one.sheet.rolled and one.sheet.hit_dice and not one.sheet.player:
                hp = max(1 + one.sheet.hurt, draft.amount(None, "HP", one.sheet.hit_dice))
                one.sheet = one.sheet.replace(hp=hp)

    def play_unasked(self, draft: FileDraft) -> None:
        for one in rounds.with_off_turn_uses(draft.fight):
            if not one.why_turn_is_lost and (plan := tactics.plan_off_turn(draft.fight, one)):
                rounds.carry_out(draft, one, plan)
                update_turn(draft)


def _actions_of(sheet: FileSheet) -> tuple[Action, ...]:
    return *sheet.attacks, *sheet.list_of_spells


def _can_deal_damage(sheet: FileSheet) -> bool:
    parts = (part for action in _actions_of(sheet) for part in action.parts())
    return any(part.damage is not None for part in parts)


def unplayed(sheet: FileSheet) -> Iterator[str]:
    """Yield the name of each ability of theirs that could change a fight, and is not played."""
    abilities = (*_actions_of(sheet), *sheet.list_of_traits)
    for ability in abilities:
        if any(part.unplayed for part in ability.parts()):
            yield ability.name
    names = {ability.name for ability in abilities}
    if sheet.list_of_spells:
        names.add("Spellcasting")
    yield from (power for power in GREAT_POWERS.findall(sheet.text) if power not in names)
