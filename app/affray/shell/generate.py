"""`affray generate` rolls up a Tunnels & Trolls character."""

import click

from affray.shell import output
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
    from affray_saves.files.toml_writer import format_document

    game = game_named("tnt")
    draft = Draft(Fight(game, game.settings()), RandomDice(seed))
    words = " ".join(quote(storable(word)) for word in (name, calling, kindred))
    decide(draft, decision_of(f"generate {words}", Library(game)))
    (one,) = draft.fight
    before_joining = draft.events[:-1]
    rolls = [plain(event.tell(draft.fight.names)).removeprefix("GM ") for event in before_joining]
    keys = one.sheet.model_fields_set | {"class"}
    sheet = {key: value for key, value in one.sheet.to_dict().items() if key in keys}
    text = format_document({"rules": game.name}, [("combatant", sheet)])
    output.say(*(f"# {roll}" for roll in rolls), *text.split("\n")[:-1])
