"""The manual's generated tables."""

from affray import keys
from affray_rules.decide import commands_of
from affray_rules.engine.events import COMMON
from affray_rules.games import TITLES, game_named
from affray_rules.games.from_file.schema import abilities, game_file
from affray_rules.language.shapes import shapes
from affray_saves.files.toml_writer import format_value
from affray_saves.play.corrections import NOT_STEPS
from affray_saves.play.party_session import PARTY_COMMANDS


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in lines)


def _key_rows(actions, commands):
    return [
        (
            f"`{commands[a.name].usage if a.name in commands else a.name}`",
            " ".join(f"`{key}`" for key in a.keys),
            a.about + " (key only)" * bool(commands and a.name not in commands),
            a.topic,
        )
        for a in actions
    ]


def keys_and_commands():
    by_game = {
        name: _key_rows(keys.live_actions(game), commands_of(game) | NOT_STEPS)
        for name in TITLES
        for game in [game_named(name)]
    }
    common = [row for row in by_game["freeform"] if all(row in rows for rows in by_game.values())]
    sections = {topic: [r for r in common if r[3] == topic] for *_, topic in common}
    sections |= {TITLES[g]: [r for r in rows if r not in common] for g, rows in by_game.items()}
    sections["Review"] = _key_rows(keys.REVIEW, {})
    own = {*keys.PARTY_KEYS, *(action.name for action in keys.PARTY)}
    between = (
        action
        for game in map(game_named, TITLES)
        for action in keys.party_actions(game, commands_of(game) | PARTY_COMMANDS)
        if action.name in own
    )
    sections["A party between fights"] = _key_rows(dict.fromkeys(between), {})
    return "\n\n".join(
        f"## {title}\n\n{table(('Command', 'Key', 'Does'), [row[:3] for row in rows])}"
        for title, rows in sections.items()
    )


def _holds(shape):
    match shape.kind:
        case "choice":
            return ", ".join(shape.choices)
        case "list":
            return f"list of {_holds(shape.item)}"
        case "table":
            return f"table of {_holds(shape.item)}"
        case "model":
            return getattr(shape.model, "SHELF", "{ name, rounds, modifiers }")
    return {"flag": "true or false", "amount": "number or dice"}.get(shape.kind, shape.kind)


def _fields(model, plain_only=False, without=()):
    def default(info):
        if info.is_required():
            return "needed"
        return f"`{format_value(info.default)}`" if info.default else ""

    fields = zip(shapes(model).items(), model.model_fields.values(), strict=True)
    rows = [
        (f"`{key}`", _holds(shape), default(info), shape.about)
        for (key, shape), info in fields
        if not plain_only or "model" not in (shape.kind, shape.item and shape.item.kind)
        if key not in (*model.BOOKKEEPING, *without)
    ]
    return table(("Field", "Holds", "Default", "Note"), rows)


def game_fields(name):
    game = game_named(name)
    parts = [f"## Settings\n\n{_fields(game.settings)}"] * bool(shapes(game.settings))
    stats = ", ".join(f"`{stat}`" for stat in game.modifiers)
    intro = f"With no default shown, a field is 0, false or empty. Conditions can change {stats}."
    parts.append(f"## Sheet\n\n{intro}\n\n{_fields(game.sheet)}")
    gear = [model for model in game.gear if not issubclass(model, abilities.Effects)]
    return "\n\n".join(parts + [f"### {m.SHELF.title()}\n\n{_fields(m)}" for m in gear])


def ability_fields():
    """Each kind of ability, with only the fields that it adds to those before it."""
    effects, ability, action = abilities.Effects, abilities.Ability, abilities.Action
    kinds = {
        "Every attack, spell, trait and rider": (effects, ()),
        "A rider also has": (abilities.Rider, shapes(effects)),
        "An attack, a spell or a trait also has": (ability, shapes(effects)),
        "An attack or a spell also has": (action, shapes(ability)),
        "An attack also has": (abilities.Attack, shapes(action)),
        "A spell also has": (abilities.Spell, shapes(action)),
        "A trait also has": (abilities.Trait, shapes(ability)),
    }
    return "\n\n".join(
        f"### {title}\n\n{_fields(model, without=shown)}" for title, (model, shown) in kinds.items()
    )


def menu():
    """Every table of a game file."""
    tables = {
        "The top of the file": game_file.GameFile,
        "[stats]": game_file.Stat,
        "[initiative]": game_file.InitiativeRule,
        "[attack]": game_file.AttackRule,
        "[armor]": game_file.ArmorRule,
        "[zero]": game_file.ZeroRule,
        "[sleep]": game_file.SleepRule,
        "[save]": game_file.SaveRule,
        "[experience]": game_file.ExperienceRule,
        "[[check]]": game_file.Check,
        "[counter.NAME]": game_file.CounterRule,
        "[condition.NAME]": game_file.ConditionRule,
    }
    return "\n\n".join(
        f"### {title if title[0] != '[' else f'`{title}`'}\n\n{_fields(model, plain_only=True)}"
        for title, model in tables.items()
    )


def events():
    groups = {"all": COMMON} | {name: game_named(name).events for name in ("terrisi", "tnt")}
    groups["from files"] = game_named("5e").events
    rows = [
        (f"`{fields['kind'].default}`", game, ", ".join(key for key in fields if key != "kind"))
        for game, group in groups.items()
        for fields in (event.model_fields for event in group)
    ]
    return table(("Event", "Game", "Fields"), rows)


def generated(name):
    return {
        "keys": keys_and_commands,
        "events": events,
        "menu": menu,
        "abilities": ability_fields,
    }.get(name, lambda: game_fields(name))()
