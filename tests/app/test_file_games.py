"""Fifth edition and old school, by keys."""

import pytest

from support.fights import attack, lined_up
from support.screens import demo, live
from support.shell import Terminal

pytestmark = pytest.mark.slow


def fifth(*commands, **sheets):
    play = lined_up("5e", **sheets)
    play.session.mode = "app"
    return live(play.do(*commands).session)


@pytest.mark.parametrize("rules", ["5e", "old-school"])
def test_the_demo_plays_to_its_end_on_space(rules):
    assert demo(rules).press(" " * 60).session.fight.winner == "party"


def test_a_fireball_on_six_kobolds_takes_no_more_than_16_keys():
    keys = "yC\nd\n15\n8d6\nf\n\n"
    screen = fifth("add Kobold 6 hp 5 init 1", "start").press(keys)
    assert len(keys) <= 16
    assert screen.last_command == "save @c,@d,@e,@f,@g,@h dex 15 8d6 fire half"


def test_a_monsters_fireball_on_three_takes_no_more_than_12_keys():
    mage, player = {"from": "Mage", "initiative": 20}, {"player": True}
    screen = fifth("start", B=mage, C=player, D=player)
    assert "c cast" in screen and "B casts Cone of Cold" in screen.status
    keys = "cfi\nacd\n\n"
    assert len(keys) <= 12 and screen.press(keys).last_command == "cast B Fireball @a,@c,@d 3"
    assert "L3 2/3" in screen


def test_a_spell_asks_only_for_what_it_needs():
    screen = fifth("start", B={"from": "Mage", "initiative": 20})
    assert screen.press("cmisty\n").last_command == 'cast B "Misty Step"'
    assert screen.press("cbolt\na").last_command == 'cast B "Fire Bolt" A'
    assert screen.press("cfireba\na4\n").last_command == "cast B Fireball A 4"


def test_an_attack_out_of_turn_offers_one_swing_first():
    screen = fifth("start", B={"from": "Troll", "initiative": 1})
    assert screen.press("gbaa\n").last_command == "attack B A Bite"


def test_space_shows_its_attack_and_one_key_ends_the_turn_without_it():
    screen = fifth("start", B=attack(bonus=4) | {"initiative": 20})
    assert "B attacks A: Axe" in screen.status and "hits 50%" in screen.status
    assert "End A's turn" in screen.press("p").status and screen.session.fight["a"].health == 30
    assert screen.press(" >a").last_command == "advantage B A"


def test_a_type_is_asked_for_only_where_it_matters():
    screen = fifth("start", B={"resist": "fire"})
    assert screen.press("Da7\n").last_command == "hit A 7"
    assert screen.press("Db7\nfi\n").last_command == "hit B 7 fire"


def test_a_character_needs_only_a_name_hp_and_ac():
    screen = fifth("start").press("PPip\t\t21\t16<ctrl+s>")
    pip = screen.session.fight["c"]
    assert (pip.name, pip.health, pip.sheet.ac, pip.sheet.player) == ("Pip", 21, 16, True)


def test_in_a_real_terminal():
    with Terminal("demo", "5e") as terminal:
        terminal.sees("Roll log", "attacks").send(" " * 60).sees("next fight")


def test_a_spell_in_a_real_terminal():
    play = lined_up("5e", B={"from": "Mage", "initiative": 20}).do("start")
    play.session.close()
    with Terminal(play.session.file.path) as terminal:
        terminal.sees("casts Cone of Cold").send("cmissile\ra\r\r").sees("level 1 slots 4 → 3")


def test_the_very_first_cell_of_a_pane_takes_a_click():
    screen = demo("5e").press(" " * 6)
    assert "Sheet: Kobold 2" not in screen and "Sheet: Kobold 2" in screen.click("f ✓ 19")


def test_a_monster_with_a_poisoned_bite_and_a_spell_is_made_in_the_form():
    play = lined_up("5e")
    screen = live(play.session, (120, 70)).press("+Fen witch\n")
    screen.click("+ add attack").press("Bite\n").click("Damage  ").press("4 piercing")
    screen.click("+ add rider").press("pois\n")
    screen.click("Spells").click("Caster level").press("5").click("+ add spell").press("fire b")
    assert "cantrip: 2d10 fire" in screen  # As it is for her, and not as a formula.
    screen.press("\n").click("Save")
    play.do("attack Fen A Bite", Fen="15 3,3", A="2").do("cast Fen Fire Bolt A", Fen="15 2,2")
    assert play["A"].health == 30 - 4 - 6 - 4


def test_the_librarys_spells_are_offered_with_the_casters_figures():
    assert "cantrip: DEX save 2d6 acid" in fifth("start", A={"caster_level": 5}).press("c")
