"""Pasting a stat block in the Library, the builder and a fight."""

import pytest

from affray import routes
from affray_rules.games import game_named
from affray_saves.content.libraries import UserLibrary
from affray_saves.files import places
from support.fights import new, write
from support.imports import saved, sheet
from support.screens import Screen
from support.shell import Terminal, affray

NEWT = """Kiln Newt
Armor Class 14
Hit Points 45 (7d8 + 14)
Initiative +30
Actions
Tongue. Melee Weapon Attack: +5 to hit, reach 5 ft., one
target. Hit: 7 (1d8 + 3) bludgeoning damage.
Hatch (1/Day). The newt calls 1d4 efts.
"""
EFT = "Eft [/]\nAC 11\nHP 3\nNip +2 to hit, 1d4 piercing\n"


def library():
    return Screen(routes.Home(), (80, 24)).press("l")


def fight():
    return Screen(routes.Live(new("5e", {"Wren": {}})), (80, 24))


def is_kept(name):
    return UserLibrary(game_named("5e")).has("combatant", name)


def test_the_library_shows_what_was_read_and_keeps_it_only_on_enter():
    screen = library()
    assert "or paste a stat block" in screen
    screen.paste(NEWT)
    assert "Tongue +5 1d8+3 bludgeoning" in screen and "Not all played Hatch" in screen
    assert "It gives no str" in screen
    screen.press("<escape>")
    assert "Library" in screen.rows[0] and not is_kept("Kiln Newt")
    screen.paste(NEWT).press("\n")
    assert "Kept Kiln Newt" in screen and sheet("Kiln Newt").hp == 45
    screen.press("<ctrl+u>")
    assert not is_kept("Kiln Newt")


def test_a_name_is_searched_for_and_a_broken_block_says_why():
    screen = library().paste("goblin\n")
    assert "Goblin" in screen and "Bandit" not in screen
    assert "needs its AC" in screen.paste("Newt\nHit Points 9")


def test_several_blocks_are_paged_through_and_a_namesake_is_warned_of():
    screen = library().paste(NEWT + EFT.replace("Eft [/]", "Goblin"))
    assert "1 of 2" in screen.rows[0]
    assert "Scimitar, Shortbow" in screen.press("<right>")
    assert "Kept Kiln Newt and Goblin" in screen.press("\n")


def test_the_builder_adds_what_is_pasted():
    path = write(places.encounters() / "kiln.toml", {"rules": "5e"})
    screen = Screen(routes.OneEncounter(path), (80, 24))
    assert "paste a stat block" in screen
    screen.paste(EFT).press("3\n")
    assert "3 × Eft [/]" in screen and is_kept("Eft [/]")


def test_a_fight_takes_it_at_plus_or_with_no_prompt_as_one_step_to_undo():
    screen = fight().press("+")
    assert "paste a stat block" in screen
    screen.paste(NEWT).press("2\n")
    assert "Kiln Newt 2" in screen and is_kept("Kiln Newt")
    assert "Eft [/]" in screen.paste(EFT).press("\n")
    screen.press("uu")
    assert [one.name for one in screen.app.screen.session.fight] == ["Wren"]


@pytest.mark.parametrize(
    ("bonus", "order"),
    [("+90", "Newt Wren Rook"), ("+30", "Wren Rook Newt")],
    ids=["past", "ahead"],
)
def test_t_has_it_act_in_the_round_that_is_under_way(bonus, order):
    counts = {"Wren": 70, "Rook": 60, "Moth": 5}
    session = new("5e", {name: {"initiative": count, "hp": 500} for name, count in counts.items()})
    session.run("start")
    screen = Screen(routes.Live(session), (80, 24))
    assert "t add to this round" in screen.paste(NEWT.replace("Kiln ", "").replace("+30", bonus))
    screen.press("t")
    for name in (*order.split(), "Moth"):
        assert (session.fight.round, session.fight.active.name) == (1, name)
        screen.press(" ")


def test_those_who_cannot_be_added_are_kept_once_and_the_screen_says_why():
    screen = fight().paste("\n".join(EFT.replace("[/]", letter) for letter in "ABCDEFGHIJKL"))
    screen.press("99\n")
    assert "Pasted" in screen.rows[0] and "at most" in screen
    assert "Eft A" in screen.press("<backspace><backspace>\n")
    assert "no import, but: paste Eft A" in affray("import", "--undo", status=1).err
    assert len(list((places.library() / "5e").iterdir())) == 1


def test_a_game_with_no_hit_points_says_where_to_paste():
    path = write(places.encounters() / "kiln.toml", {"rules": "terrisi"})
    assert "Paste it in the Library" in Screen(routes.OneEncounter(path), (120, 24)).paste(EFT)


def test_one_line_of_shorthand_is_a_stat_block():
    assert "Sword +5 1d8+3" in fight().paste("Guard Capt AC 16 HP 40, sword +5 1d8+3")


def test_the_words_of_a_command_are_still_typed_at_plus():
    screen = fight().press("+").paste("Rook hp 30 ac 13").press("\n")
    assert "Rook" in screen and not is_kept("Rook")


def test_a_long_report_fits_the_screen_and_d_shows_the_rest():
    for number in range(40):
        saved(f"vault/{number}.md", NEWT.replace("Newt", f"Newt {number}"))
    screen = library().paste(EFT).press("\n<ctrl+l>vault\n")
    assert "40 can fight" in screen and "d shows every detail" in screen
    assert "Kiln Newt 0: not all played: Hatch." in screen.press("d")


def test_in_a_terminal_a_pasted_monster_takes_its_turn_in_a_few_keys():
    session = new("5e", {"Wren": {}})
    session.run("start")
    session.close()
    with Terminal(session.file.path) as terminal:
        terminal.sees("Wren")
        pasted = NEWT.replace("\n", "\r")
        terminal.send(f"+\x1b[200~{pasted}\x1b[201~").sees("Not all played Hatch")
        terminal.send("\r  ").sees("Wren with Tongue")
