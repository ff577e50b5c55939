"""`affray party` runs commands on a party between fights."""

import click

from affray.shell import output
from affray.shell.do import run_and_close
from affray.shell.options import encoding_option


@click.command()
@click.argument("name")
@click.option("--rules", default="", help="Makes the party, if there is none of that name.")
@click.option("--json", "as_json", is_flag=True, help="Print only the members, as JSON.")
@encoding_option
@click.argument("commands", nargs=-1)
def party(name: str, rules: str, as_json: bool, encoding: str, commands: tuple[str, ...]) -> None:
    """Run commands on a party between fights, such as add, set, heal, sleep and undo.

    Then print its members.
    """
    from affray.panes.members import member_rows
    from affray_rules.readers.state import members_state
    from affray_saves.fights.game_files import game_named
    from affray_saves.party import parties, records
    from affray_saves.play.party_session import PartySession

    game = game_named(rules) if rules else None
    if commands or (game and not parties.exists(name)):
        session = PartySession.of(name, game, encoding)
        run_and_close(session, commands, quietly=as_json)
        found = session.party
    else:
        found = records.read(name, game, encoding)
    output.complain(*found.warnings, *found.disputes())
    fight = found.saved.history.now
    if as_json:
        output.show_json(members_state(fight))
    else:
        output.say(found.origin())
        output.show(member_rows(fight, output.width()))
