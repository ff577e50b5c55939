import json
from contextlib import suppress
from random import Random

import pytest

from affray.page.feed import Feed
from affray_rules.errors import Refusal
from affray_rules.games import SHIPPED
from affray_rules.readers.players.page_state import AwaitedRoll, page_state
from affray_saves.play import starting
from support.fights import LONG, freeform, terrisi

FOES = {
    "terrisi": "orc",
    "tnt": "goblin",
    "freeform": "bandit",
    "5e": "goblin",
    "old-school": "goblin",
}
COMMANDS = [
    *["next"] * 8,
    *("undo", "redo", "reroll", "hurt {foe} 317", "heal {foe} 213", "hurt {hero} 1"),
    *("attack {lurker} {hero}", "attack {hero} {lurker}", "attack {foe} {hero}", "hurt {lurker} 1"),
    *("note {hero} SECRET plan", "note {foe} SECRET weakness", "log SECRET door"),
    *("condition {foe} SECRET", "condition {hero} prone until {lurker} end", "init {lurker} 99"),
    *("roll 1d6+777 SECRET", "hide {foe}", "reveal {foe}", "remove {lurker}", "rejoin {lurker}"),
]


@pytest.mark.parametrize("seed", range(60 if LONG else 2))
@pytest.mark.parametrize("rules", SHIPPED)
def test_no_hidden_name_note_or_foes_number_is_ever_told(rules, seed):
    session, random = starting.demo(rules), Random(seed)
    session.run(f"add {FOES[rules]} 2")
    *_, foe, lurker = (f"@{tag}" for tag in session.fight.everyone)
    for command in (f"hide {lurker}", f"rename {lurker} SECRET", f"set {foe} max 987", "next"):
        session.run(command)
    heroes = [one for one in session.fight if one.sheet.player]
    feed, prepared = Feed(session.file.path), session.history.position
    for _ in range(50):
        command = random.choice(COMMANDS[:8] if session.history.position <= prepared else COMMANDS)
        with suppress(Refusal):
            session.run(
                command.format(foe=foe, lurker=lurker, hero=f"@{random.choice(heroes).tag}")
            )
        feed.read_changes()
        told, fight = feed.state.decode(), session.fight
        numbers = ("987", "317", "213", "777", fight[foe[1:]].health)
        assert "SECRET" not in told.upper()
        assert not [n for n in numbers if int(n) > 200 and str(n) in told], told
        state, names = json.loads(told), {one.name for one in heroes}
        assert {sheet["name"] for sheet in state["party"]} == names
        assert {
            one["name"] for one in state["order"] if one["health"] or one["conditions"]
        } == names


def test_dice_are_asked_only_of_a_player_in_sight():
    history = terrisi(C={"player": True, "hidden": True}).session.history
    asked = [page_state(history, AwaitedRoll(tag, "will", "5d6"))["asked"] for tag in "abcz"]
    assert asked == [{"name": "A", "purpose": "will", "dice": "5d6"}, None, None, None]


def test_no_dice_are_asked_on_the_page_while_someone_hidden_has_the_turn():
    history = freeform(B={"hidden": True}).do("next").session.history
    assert page_state(history, AwaitedRoll("a", "WIS save", "1d20"))["asked"] is None
