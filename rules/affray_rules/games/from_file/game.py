"""The game that one file describes."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pkgutil import resolve_name

import tomli

from affray_rules.engine.events import defined_in
from affray_rules.engine.game import Game, NamedCondition
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal

from . import events
from .commands import commands_for
from .creature import Creature
from .panes import FilePanes
from .parts import FileForecasting, FileHealth, FileReports, FileRoster, FileRounds
from .reference import effects_of, reference
from .schema.formula import names_in
from .schema.game_file import GameFile
from .schema.game_models import BUILT_IN_STATS, make_settings_model, make_sheet_model
from .schema.sheet import Attack, Counter, FileSettings


class FileGame(Game[Creature, FileSettings]):
    combatant = Creature
    rounds = FileRounds()
    health = FileHealth()
    roster = FileRoster()
    panes = FilePanes()
    events = defined_in(events)

    def __init__(self, name: str, rules: GameFile, source: str, own_library: Raw) -> None:
        """`source` is empty for a game that ships with Affray."""
        self.name, self.title, self.rules, self.source = name, rules.title, rules, source
        self._own_library = own_library
        self.sheet, self.settings = sheet, settings = (
            make_sheet_model(rules),
            make_settings_model(rules),
        )
        sheet.GAME = settings.GAME = self
        self.commands = commands_for(rules)
        self.gear = (Attack, Counter) if rules.has_attacks else (Counter,)
        self.forecasting = FileForecasting(rules)
        self.reports = FileReports(rules)
        self.sustaining = rules.sustaining_condition
        self.conditions = {
            n: NamedCondition(effects_of(it), it.modifiers) for n, it in rules.condition.items()
        }
        numbers = [
            n
            for n, it in rules.stats.items()
            if n not in BUILT_IN_STATS and isinstance(it.default, int)
        ]
        to_hit = ["attack"] * ("bonus" in names_in(rules.attack.roll, rules.attack.need))
        self.modifiers = [*dict.fromkeys([*numbers, *[*to_hit, "damage"] * rules.has_attacks])]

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


def _shipped(game: str, file: str) -> str:
    return (files("affray_rules.games") / game / file).read_text(encoding="utf-8")


@cache
def _library_of(game: str) -> Raw:
    return tomli.loads(_shipped(game, "library.toml"))


def _found_again(name: str, source: str) -> object:
    find: Callable[..., object] = resolve_name(
        "affray_rules.games:game_from_text" if source else "affray_rules.games:game_named"
    )
    return find(name, source) if source else find(name)
