"""The game that one file describes."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pkgutil import resolve_name

from affray_rules.commands.overrule import rewrite
from affray_rules.engine.census import census
from affray_rules.engine.columns import DEALT, TAKEN
from affray_rules.engine.draft import Draft
from affray_rules.engine.events import defined_in
from affray_rules.engine.events.action import Struck
from affray_rules.engine.events.time import InitiativeSet
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game, NamedCondition
from affray_rules.engine.model import Raw, Sheet, named
from affray_rules.engine.turns import get_under_way, settle
from affray_rules.errors import Refusal
from affray_rules.games.shared.columns import HITS, MISSES, NERVE, STOPPED
from affray_rules.text import Line, joined, percent
from affray_rules.words import plain_key

from . import checks, damage, events, initiative, rounds, tactics
from .commands import commands_for
from .counters import lower, refill, set_uses_left
from .creature import Creature, house_rules
from .panes import FilePanes
from .reference import effects_of, reference
from .schema.formula import names_in
from .schema.menu import GameFile
from .schema.models import OWN, settings_for, sheet_for
from .schema.sheet import Attack, Counter, FileSheet, short_name


class FileGame(Game[Creature]):
    combatant = Creature
    panes = FilePanes()
    events = defined_in(events)
    announces_turns = True

    def __init__(self, name: str, rules: GameFile, source: str, own_library: Raw) -> None:
        """`source` is empty for a game that ships with Affray."""
        self.name, self.title, self.rules, self.source = name, rules.title, rules, source
        self._own_library = own_library
        self.sheet, self.settings = sheet, settings = sheet_for(rules), settings_for(rules)
        sheet.GAME = settings.GAME = self
        self.commands = commands_for(rules)
        self.gear = (Attack, Counter) if rules.has_attacks else (Counter,)
        self.tactics = tactics.TACTICS if rules.has_attacks else ()
        self.sustaining = rules.sustaining
        self.conditions = {
            n: NamedCondition(effects_of(it), it.modifiers) for n, it in rules.condition.items()
        }
        numbers = [
            n for n, it in rules.stats.items() if n not in OWN and isinstance(it.default, int)
        ]
        to_hit = ["attack"] * ("bonus" in names_in(rules.attack.roll, rules.attack.need))
        self.modifiers = [*dict.fromkeys([*numbers, *[*to_hit, "damage"] * rules.has_attacks])]
        has_nerve = any(check.when and check.fail in ("fled", "frozen") for check in rules.check)
        self.summary_columns = (
            *(DEALT, TAKEN),
            *(STOPPED,) * bool(rules.armor),
            *(HITS, MISSES) * rules.has_attacks,
            *(NERVE,) * has_nerve,
        )

    def __reduce__(self) -> tuple[object, tuple[str, ...]]:
        return _found_again, (self.name, self.source)

    def data(self, file: str) -> str:
        if self.source:
            raise Refusal(
                f"{self.title} has no demo. To play it: affray new FIGHT --rules {self.name}"
            )
        return _shipped(self.name, file)

    def built_in(self) -> list[Raw]:
        counters = [
            {"name": name} | rule.model_dump(exclude={"who"})
            for name, rule in self.rules.counter.items()
        ]
        borrowed = [_library_of(self.rules.library)] if self.rules.library else []
        return [{"counter": counters}, *borrowed, self._own_library]

    def reference(self) -> str:
        return reference(self.rules)

    # The round.

    turn_order = staticmethod(initiative.in_order)
    pending = staticmethod(rounds.beats)
    is_due = staticmethod(rounds.is_due)
    play = staticmethod(rounds.play)
    turn_began = staticmethod(rounds.open_turn)

    def takes_turns(self, one: Creature) -> bool:
        return not one.gone

    def open_round(self, draft: Draft[Creature]) -> None:
        if draft.fight.winner is None or house_rules(draft.fight).initiative_rolled == "once":
            initiative.give_numbers(draft, list(draft.fight))
        for one in draft.fight:
            refill(draft, one, "round")
        get_under_way(draft)

    def after_change(self, draft: Draft[Creature]) -> None:
        checks.face_losses(draft)
        rounds.end_what_is_not_sustained(draft)

    def play_unasked(self, draft: Draft[Creature]) -> None:
        for one in rounds.with_off_turn_uses(draft.fight):
            if plan := tactics.plan_for(draft.fight, one, off_turn=True):
                rounds.carry_out(draft, one, plan)
                settle(draft)

    def aimed_at(self, fight: Fight[Creature], one: Creature) -> str:
        return next((foe.tag for foe in census(fight).foes_of(one)), "")

    def stalemate(self, fight: Fight[Creature]) -> str:
        """Someone with no attacks on their sheet has ways that only the GM knows of."""
        stuck = all(
            one.sheet.attacks and not (one.conditions or tactics.may_harm(fight, one))
            for one in fight
            if one.standing
        )
        return "with these attacks, nobody can be hurt" if stuck else ""

    def for_forecast(self, draft: Draft[Creature]) -> None:
        """In an encounter that is not yet a fight, foes' hit points are still to be rolled."""
        for one in draft.fight if draft.fight.is_supposed else ():
            if one.sheet.rolled and one.sheet.hit_dice and not one.sheet.player:
                hp = max(1 + one.sheet.hurt, draft.amount(None, "HP", one.sheet.hit_dice))
                one.sheet = one.sheet.replace(hp=hp)

    def armor_left(self, one: Creature) -> int:
        return int(one.stat(self.rules.wearing)) if self.rules.wearing else 0

    cannot_forecast = staticmethod(tactics.cannot_forecast)
    left_out = staticmethod(tactics.left_out)

    # What the GM does to people.

    def on_arrival(self, draft: Draft[Creature], sheet: Sheet) -> Sheet:
        assert isinstance(sheet, FileSheet)
        among = ("everyone", "players" if sheet.player else "foes")
        usual = (
            Counter(name=name, **rule.model_dump(exclude={"who"}))
            for name, rule in self.rules.counter.items()
            if rule.who in among and not named(sheet.counters, name)
        )
        sheet = sheet.replace(counters=(*sheet.counters, *usual))
        by_setting = house_rules(draft.fight).hit_points == "rolled" and not (
            sheet.player or sheet.rolled
        )
        dice = sheet.hp if isinstance(sheet.hp, str) else sheet.hit_dice if by_setting else None
        if dice is None:
            return sheet
        hp = max(1, draft.amount(None, f"HP of {sheet.name}", dice))
        return sheet.replace(hp=hp, hit_dice=dice, rolled=True)

    def welcome(self, draft: Draft[Creature], one: Creature) -> None:
        initiative.welcome(draft, one)

    def hurt(self, draft: Draft[Creature], one: Creature, amount: int) -> None:
        if amount > max(0, one.health) or (amount and one.sheet.temp_hp):
            draft.emit(Struck(who=one.tag, working={"damage": amount}, wounds=amount))
        damage.lose(draft, one, amount, damage.Source())

    def hurt_odds(self, fight: Fight[Creature], one: Creature, amount: int, armor: bool) -> Line:
        due = (
            checks.called_for(one, "damaged") if 0 < amount < one.health + one.sheet.temp_hp else []
        )
        chances = ((c.name, checks.trial_of(one, c, amount).chance()) for c in due)
        return joined(f"{one.name}: {name} {percent(chance)}" for name, chance in chances)

    def heal(self, draft: Draft[Creature], one: Creature, amount: int) -> None:
        damage.heal(draft, one, amount)

    def after_edit(self, draft: Draft[Creature], one: Creature, before: Creature) -> None:
        if isinstance(one.sheet.hp, str):
            rewrite(draft, one, self.on_arrival(draft, one.sheet))
        damage.follow_health(draft, one, before)
        self.after_catching_up(draft, one, before)

    def after_catching_up(self, draft: Draft[Creature], one: Creature, before: Creature) -> None:
        if one.sheet.initiative != before.sheet.initiative and not draft.fight.ended:
            # The number came from what the sheet used to say.
            draft.emit(InitiativeSet(who=one.tag, number=None, round=draft.fight.round))
            self.welcome(draft, one)

    def rest(self, draft: Draft[Creature], one: Creature, turns: int) -> None:
        for counter in one.sheet.counters:
            if counter.recharge or counter.refill not in ("sleep", "never"):
                set_uses_left(draft, one, counter, counter.uses)

    def sleep(self, draft: Draft[Creature], one: Creature) -> None:
        self.rest(draft, one, 1)
        refill(draft, one, "sleep")
        for stat in self.rules.lowered:
            if stat != self.rules.wearing:
                lower(draft, one, stat, -getattr(one.sheet, stat))
        if one.sheet.hurt:
            dice = one.works_out(self.rules.sleep_heals)
            in_full = self.rules.sleep_heals == "hp"
            self.heal(
                draft, one, one.sheet.hurt if in_full else draft.total(one, "healing", dice).amount
            )

    def facts(self, fight: Fight[Creature], one: Creature) -> Raw:
        stats = {name: one.stat(name) for name in self.rules.stats if name not in OWN}
        counters = {plain_key(counter.name): counter.left for counter in one.sheet.counters}
        wearing = self.rules.wearing
        own = {"hp": one.health} | stats | {"temp_hp": one.sheet.temp_hp}
        return {
            "stats": own | {name: left for name, left in counters.items() if name not in own},
            "armor": [{"name": short_name(wearing), "hp": stats[wearing]}] if wearing else [],
        }


def _shipped(game: str, file: str) -> str:
    return (files("affray_rules.games") / game / file).read_text(encoding="utf-8")


@cache
def _library_of(game: str) -> Raw:
    import rtoml  # Quicker than tomli, which tells on 5e's hundreds of monsters.

    return rtoml.loads(_shipped(game, "library.toml"))


def _found_again(name: str, source: str) -> object:
    find: Callable[..., object] = resolve_name(
        "affray_rules.games:game_from_text" if source else "affray_rules.games:game_named"
    )
    return find(name, source) if source else find(name)
