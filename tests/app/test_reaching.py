"""The mouse, pasting, the palette, and keys for large fights."""

import pytest
from textual import events

from affray import keys, routes
from affray_rules.games import game_named
from affray_saves.content import themes
from affray_saves.content.config import Config
from affray_saves.fights import catalog
from affray_saves.files import places
from support.fights import Play, freeform, new, played_demo, terrisi
from support.screens import Screen, demo, live
from support.shell import affray

pytestmark = pytest.mark.slow


def test_the_mouse_selects_picks_and_presses_the_footer():
    screen = demo().click("next", last=True)
    assert "Sheet: Wight" in screen.click("◇ Wight")
    assert screen.press("a").click("◇ Goblin 1").last_command == 'attack Aria "Goblin 1"'
    assert screen.click("u undo", button=3).last_command == 'attack Aria "Goblin 1"'


def test_a_click_in_a_popup_takes_what_was_clicked():
    screen = demo().press(":add goblin 12\n \ta").click("Goblin 1 ", last=True)
    assert screen.last_command == 'attack Aria "Goblin 1"'
    assert screen.press("\x1b+").click("Wolf").press("\n").last_command == "add Wolf"
    assert screen.press(":he").click("heal ").press("aria 1\n").last_command == "heal aria 1"


def test_help_the_home_screen_and_the_pickers_can_be_clicked():
    affray("new", "Crypt", "--rules", "tnt")
    screen = Screen(routes.Home()).click("Demo").click("Freeform").click("? help")
    assert "Temporary HP goes first" in screen.click("Rules")
    screen.click("esc close").click("q quit")
    assert "crypt · Tunnels" in screen.click("crypt", last=True).rows[0]
    screen = demo().press("?").click("Settings").click("thrust_bonus")
    assert screen.last_command == "setting thrust_bonus against-block"


def test_the_wheel_scrolls_a_pane_until_the_next_step():
    screen = live(freeform().do("add goblin 30 init 1").session)
    screen.send(*[screen.mouse(events.MouseScrollDown, 9, 4, 0) for _ in range(20)])
    assert "◇ Goblin 30" in screen and "↑23" in screen
    assert "◇ Goblin 30" not in screen.press(" ")


def test_a_long_log_scrolls_back_to_its_first_line():
    screen = live(freeform().do(*["next"] * 400).session, (80, 50))
    assert "A joins" in screen.press("<pageup>" * 20)
    assert "▎B's turn" in screen.press("<pagedown>" * 20).rows[-5]


def test_the_logs_text_is_selected_and_copied():
    screen = demo(size=(120, 40)).press(" " * 5)
    x, y = screen.place_of("Orc loses 4")
    drag = (
        (events.MouseDown, x),
        (events.MouseMove, x + 5),
        (events.MouseMove, x + 10),
        (events.MouseUp, x + 10),
    )
    screen.send(*(screen.mouse(kind, at, y) for kind, at in drag))
    assert screen.app.clipboard == "Orc loses 4" and "Copied 1 line" in screen
    assert not screen.press("<ctrl+c>").has_left and screen.press("<ctrl+c>").has_left


@pytest.mark.parametrize(
    ("before", "pasted", "after", "command"),
    [
        ("d", "Wight", "\n5\n", "hurt Wight 5"),
        ("d", "Goblin 2\n", "\n5\n", 'hurt "Goblin 2" 5'),
        ("d", "e5", "\n", "hurt Wight 5"),
        ("+<down>", "wolf", "\n\n", "add Wolf"),
        ("N", "one\ntwo", "\n", "log one two"),
        ("", "dd5\n", "", "start"),
    ],
)
def test_a_paste_is_typing(before, pasted, after, command):
    assert demo().press(before).paste(pasted).press(after).last_command == command


def test_pasted_commands_run_one_a_line_and_stop_at_a_refusal():
    screen = demo().press(":").paste("hurt orc 1\r\nhurt wight 2").press("\n")
    assert [step.command for step in screen.session.history.steps[2:]] == [
        "hurt orc 1",
        "hurt wight 2",
    ]
    screen.press(":").paste("heal orc 1\nhurt nobody 1\nheal wight 2\n")
    assert screen.last_command == "heal orc 1" and ":hurt nobody 1↵heal wight 2" in screen


def test_pasted_commands_wait_for_typed_dice():
    screen = live(terrisi().session).press(":").paste("hurt B 1d6\nhurt A 2\n").press("4\n")
    assert [one.health for one in screen.session.fight] == [18, 16]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("save monster", "*         keep"),
        ("color", "theme"),
        ("copy", "drag over the log"),
        ("encounter", "#         prepare"),
        ("party", "&         party"),
    ],
)
def test_the_palette_finds_an_action_by_its_words_and_shows_its_key(typed, found):
    assert found in demo().press(f";{typed}")


def test_the_palette_runs_what_it_finds_and_has_every_action():
    screen = demo().press(";damage straight\nd7\n<ctrl+p>flee\ne\n")
    assert [step.command for step in screen.session.history.steps[2:]] == [
        "hurt Orc 7",
        "flee Wight",
    ]
    offered = {action.name for action, _ in screen.top.palette_entries()}
    assert offered == {action.name for action in keys.live_actions(game_named("terrisi"))} - {
        "palette"
    }
    assert "Which game?" in Screen(routes.Home()).press(";new\n")


def test_a_theme_is_remembered_until_the_config_names_another():
    assert demo().press(";theme\nnord\n").app.theme == "nord"
    assert demo().app.theme == "nord" and not places.config().exists()
    assert themes.current_theme(Config(theme="gruvbox")) == "gruvbox"


def test_a_config_keeps_keys_that_newer_actions_have_by_default():
    config = Config(keys={"hurt": ";", "undo": "ctrl+z", "heal": "."})
    assert demo(config=config).press(";d1\n.d1\n<ctrl+z>").last_command == "hurt Orc 1"
    assert not config.warnings


def test_help_closes_on_its_rebound_keys_and_is_searched():
    screen = demo(config=Config(keys={"help": "f1", "quit": "Q"}))
    assert all("Roll log" in screen.press(f"<f1>{key}") for key in ("<f1>", "Q"))
    assert "Heal, up to" in screen.press("<f1>/heal") and "Type a command" not in screen
    assert "Sleep heals" in screen.press("\n\t\t") and "Both roll" not in screen


def test_one_key_plays_a_horde_on_to_the_next_player():
    screen = live(freeform(C={"player": True}).do("add goblin 30 init 15", "round").session)
    assert screen.press(".").session.fight.active.name == "C"
    assert (screen.press(".").session.fight.round, screen.session.fight.active.name) == (3, "A")
    alone = live(freeform(A={"player": False}).session).press(".")
    assert alone.session.fight.round == 2


def test_the_fallen_give_up_their_rows_when_room_is_short():
    screen = live(
        freeform().do("add goblin 12 init 1", "hurt Goblin* 99", "add ogre init 0").session
    )
    assert "12 fallen: d Goblin 1" in screen and "◇ Ogre" in screen and "◇ Goblin" not in screen
    assert "◇ Goblin 12" in screen.press("\t")


def test_seven_damage_is_four_keys_for_anyone_on_the_screen():
    screen = live(freeform().do("add goblin 60 init 1").session, (200, 50)).press("k")
    in_view = [one.name for one in screen.top.board.in_view()]
    screen.press("d")
    shown = {name: screen.row(f"◇ {name} ").split()[1] for name in in_view}
    assert len(in_view) == 21 and {len(key) for key in shown.values()} == {1}
    assert screen.press(f"{shown['Goblin 58']}7\n").last_command == 'hurt "Goblin 58" 7'


def test_dice_and_their_total_stay_on_one_line():
    assert "6 6 6 3 2 1 = 4," in demo().press(" " * 9)
    assert "2d6+6: 3 1 +6 = 10" in live(terrisi().do("hurt B 2d6+6", gm="31").session)


def test_the_summarys_chart_has_a_scale():
    screen = Screen(routes.Summary(played_demo().saved), (120, 40))
    assert "41 ┤" in screen.row("◆ party") and "14 ┤" in screen.row("  Aria ")


def test_a_long_list_of_fights_can_be_walked_to_its_end(monkeypatch):
    path = Play(new("freeform", {"A": {}})).session.file.path
    listed = [catalog.describe(path)._replace(path=path.with_name(f"{n}.toml")) for n in range(150)]
    monkeypatch.setattr(catalog, "saved_fights", lambda: listed)
    assert "149.toml" in Screen(routes.Fights(), (200, 40)).press("<pagedown>" * 15)


def test_the_panes_are_laid_out_anew_for_another_size():
    screen = demo().press("\t")
    assert "Roll log" not in screen.resize(200, 50) and "Turn order" in screen
    assert "Armor" in screen.press("\x1b").rows[1] and "Armor" not in screen.resize(80, 24).rows[1]
    assert "Sheet" not in screen.resize(40, 12) and "Aria" in screen


@pytest.mark.parametrize("keys", ["vs", "?", "+", "?;theme\ntextual-light\n"])
def test_a_screen_that_is_resized_looks_as_if_opened_at_that_size(keys):
    resized = demo(size=(200, 50)).press(f"r{keys}").resize(80, 24)
    assert resized.text == demo().press(f"r{keys}").text


def test_the_palette_says_why_the_next_fight_cannot_start():
    assert "has not ended" in demo().press(";next fight\n")
