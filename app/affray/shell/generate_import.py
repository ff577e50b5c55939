"""`generate` and `import`: new sheets, and sheets for the library."""

import click

from affray.shell import output
from affray.shell.common import (
    encoding_option,
)
from affray_rules.text import plain


@click.command()
@click.argument("name", default="Delver")
@click.option("--class", "calling", default="warrior", help="warrior, rogue or mage.")
@click.option("--kindred", default="human", help="human, dwarf, elf, fairy, hobbit or leprechaun.")
@click.option("--seed", type=int)
def generate(name: str, calling: str, kindred: str, seed: int | None) -> None:
    """Roll up a Tunnels & Trolls character, as TOML for an encounter or a party."""
    from affray_rules.decide import decide, decision_of
    from affray_rules.dice.sources import RandomDice
    from affray_rules.engine.draft import Draft
    from affray_rules.engine.fight import Fight
    from affray_rules.language.library import Library
    from affray_rules.words import quote
    from affray_saves.fights.game_files import game_named
    from affray_saves.files.decoding import storable
    from affray_saves.files.toml_writer import hand_style

    game = game_named("tnt")
    draft = Draft(Fight(game, game.settings()), RandomDice(seed))
    words = " ".join(quote(storable(word)) for word in (name, calling, kindred))
    decide(draft, decision_of(f"generate {words}", Library(game)))
    (one,) = draft.fight
    rolls = [
        plain(event.tell(draft.fight.names)).removeprefix("GM ") for event in draft.events[:-1]
    ]
    sheet = {
        k: v for k, v in one.sheet.written().items() if k in one.sheet.model_fields_set | {"class"}
    }
    text = hand_style({"rules": game.name}, [("combatant", sheet)])
    output.say(*(f"# {roll}" for roll in rolls), *text.split("\n")[:-1])


@click.command(name="import")
@click.argument("file", metavar="FILE|FOLDER")
@click.option("--rules", default="", help="The game. Needed unless the file is an encounter.")
@encoding_option
def import_file(file: str, rules: str, encoding: str) -> None:
    """Copy monsters from a file or a folder into your library.

    It reads encounters, spreadsheets, Improved Initiative exports, 5e-bits and Open5e JSON, and
    Obsidian notes with Fantasy Statblocks.
    """
    from affray_saves.fights.game_files import game_named
    from affray_saves.importing.run import import_combatants, located

    imported = import_combatants(located(file), game_named(rules) if rules else None, encoding)
    output.complain(*imported.warnings)
    output.say(*imported.lines)
