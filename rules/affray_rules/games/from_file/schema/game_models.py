"""Making the sheet and the settings of one game, from its file."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, TypeVar, cast

from pydantic import Field, create_model

from affray_rules.engine.model import PURSE, Amount, Bonus, Count, IsBonus, Model, Name
from affray_rules.errors import quoted
from affray_rules.language.reading import Problem

from .formula import NAME, fill_in, names_in
from .game_file import AtZero, GameFile, Rollers, Stat
from .sheet import Attack, FileSettings, FileSheet, HitPoints, short_name

M = TypeVar("M", bound=Model)
Fields = dict[str, tuple[object, object]]
"""By name, each field's type and its default."""
BUILT_IN_STATS = ("hp", "initiative")
"""Fields of every sheet, whose defaults a file can give among its stats."""
FEATURES = ("attacks", "multiattack", "saves", "resist", "immune", "vulnerable", "lair")
RESERVED = {
    *FEATURES,
    *("health", "max", "min", "status", "from", "count", "until", "while", "target"),
    *("bonus", "damage", "margin", "dc", "score", "rolls", "failures"),
}
SYNONYMS = {
    "init": "initiative",
    "hit_points": "hp",
    "armor_class": "ac",
    "temp": "temp_hp",
    "note": "notes",
    "attack": "attacks",
    "counter": "counters",
    "resistances": "resist",
    "immunities": "immune",
    "vulnerabilities": "vulnerable",
}


def problems_with_stats(names: list[str]) -> Iterator[Problem]:
    for name in names:
        if not (NAME.fullmatch(name) and name.isidentifier()) or name.startswith(("_", "model_")):
            reason = "cannot be told from dice or arithmetic. Use letters, digits and _."
        elif (
            name in RESERVED
            or name in FileSheet.model_fields
            or hasattr(FileSheet, name)
            or name.endswith("_lost")
        ):
            reason = f"already means something on a sheet. Try {quoted(f'{name}_rating')}."
        else:
            continue
        yield Problem(("stats", name[:60]), reason)


def _make_model(base: type[M], fields: Fields, constants: dict[str, object]) -> type[M]:
    given: dict[str, Any] = fields | {name: (ClassVar, it) for name, it in constants.items()}
    return create_model(base.__name__, __base__=base, __module__=__name__, **given)


def _stat_field(name: str, stat: Stat, is_lowered: bool) -> tuple[object, object]:
    field = Field(
        default=stat.default, title=stat.label or short_name(name), description=stat.about
    )
    if isinstance(stat.default, str):
        return Amount, field
    usual = -stat.most if stat.default <= 0 and not is_lowered else 0
    return Annotated[
        int, Field(ge=usual if stat.least is None else stat.least, le=stat.most)
    ], field


def _initiative_field(rules: GameFile) -> tuple[object, object]:
    """A signed number on a sheet is added to the dice of the game's roll."""
    roll = rules.initiative.dice or "0"
    dice = fill_in(roll, lambda name: 0)._replace(bonus=0)
    is_plain = dice.terms and dice == fill_in(roll, lambda name: 7)._replace(bonus=0)
    about = f"Dice, +2 for {dice} plus 2, or a fixed number" if is_plain else "Dice or a number"
    kind: Any = Annotated[Amount, IsBonus(str(dice) if is_plain else "")]
    if own := rules.stats.get("initiative"):
        return kind, Field(default=own.default, description=about)
    return kind | None, Field(default=None, description=f"{about}. If empty, as the game says")


def _feature_fields(rules: GameFile) -> Fields:
    """Those of `FEATURES` that the game uses."""
    fields: Fields = {}
    if rules.has_attacks:
        routine = "Made together, as in: Bite, Claw, Claw"
        fields["attacks"] = (
            tuple[Attack, ...],
            Field(default=(), description="Weapons, claws and breath"),
        )
        fields["multiattack"] = tuple[Name, ...], Field(default=(), description=routine)
    if rules.abilities:
        ability = cast("Any", Literal)[rules.abilities]
        about = f"Whole bonuses, as in: {rules.abilities[0]} 6"
        fields["saves"] = dict[ability, Bonus], Field(default={}, description=about)  # type: ignore[valid-type]
    if rules.damage_types:
        takes = {"resist": "half", "immune": "none", "vulnerable": "double"}
        for key, share in takes.items():
            about = f"Types of which they take {share}, as in: {rules.damage_types[0]}"
            fields[key] = tuple[Name, ...], Field(default=(), description=about)
    if rules.initiative.lair:
        fields["lair"] = (
            bool,
            Field(default=False, description=f"Their lair acts on {rules.initiative.lair}"),
        )
    return fields


def defensive_stats(rules: GameFile) -> list[str]:
    """The stats that make someone harder to hit, or take something off a blow."""
    armor = (rules.armor.subtracts, rules.armor.wearing_stat) if rules.armor else ()
    targeted = [name.removeprefix("target.") for name in names_in(rules.attack.need) if "." in name]
    wanted = dict.fromkeys((*targeted, *names_in(*armor), "ac"))
    return [name for name in wanted if name in rules.stats and name not in BUILT_IN_STATS]


def make_sheet_model(rules: GameFile) -> type[FileSheet]:
    hp = rules.stats.get("hp") or Stat(default=10)
    about = hp.about or "Their full health, or dice to roll for each copy"
    stats = {
        n: _stat_field(n, it, n in rules.lowerable_stats)
        for n, it in rules.stats.items()
        if n not in BUILT_IN_STATS
    }
    fields: Fields = {
        "hp": (
            HitPoints,
            Field(default=hp.default, title=hp.label or "Hit points", description=about),
        ),
        **stats,
        "initiative": _initiative_field(rules),
        **_feature_fields(rules),
        **{
            f"{n}_lost": (Count, Field(default=0, title=f"{short_name(n)} lost"))
            for n in rules.lowerable_stats
        },
    }
    guards = defensive_stats(rules)
    groups = {
        "Who": "name initiative",
        "Health and armor": " ".join(["hp", *guards, "temp_hp", "hurt"]),
        "Stats": " ".join(name for name in stats if name not in guards),
        "Attacks": "attacks multiattack",
        "Defences…": "saves resist immune vulnerable",
        "At the table": "player hidden side notes",
        "Counters…": "counters",
        **PURSE,
    }
    known = {*fields, *FileSheet.model_fields}
    shown = {t: " ".join(key for key in keys.split() if key in known) for t, keys in groups.items()}
    absent: dict[str, object] = {
        key: {} if key == "saves" else () for key in FEATURES if key not in fields
    }
    constants = {
        "RULES": rules,
        "GROUPS": {title: keys for title, keys in shown.items() if keys},
        "SYNONYMS": {
            word: key for word, key in SYNONYMS.items() if word not in known and key in known
        },
        "SPENT": {name: f"{name}_lost" for name in rules.lowerable_stats},
        "LASTING": frozenset(rules.lowerable_stats),
        "GEAR": ("attacks",) * rules.has_attacks,
    }
    return _make_model(FileSheet, fields, constants | absent)


def make_settings_model(rules: GameFile) -> type[FileSettings]:
    """Every game from a file has the same settings, with the file's choices as their defaults."""
    how_often = "every round" if rules.initiative.every_round else "once"
    table: list[tuple[str, object, str, str]] = [
        (
            "initiative_by",
            Rollers,
            rules.initiative.by,
            "Who shares a roll. A group is the copies of one monster",
        ),
        (
            "initiative_rolled",
            Literal["once", "every round"],
            how_often,
            "When initiative is rolled",
        ),
        (
            "hit_points",
            Literal["as written", "rolled"],
            "as written",
            "Whether new foes roll their hit dice",
        ),
        (
            "players_at_zero",
            AtZero,
            rules.zero.players,
            "What becomes of a player character at 0 HP",
        ),
    ]
    fields: Fields = {
        n: (kind, Field(default=it, description=about)) for n, kind, it, about in table
    }
    return _make_model(FileSettings, fields, {"RULES": rules})
