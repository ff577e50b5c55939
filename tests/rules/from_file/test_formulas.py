"""Formulas and abilities in a game of the user's own, and what is said of faulty ones."""

import pytest

from affray_rules.errors import Refusal
from affray_rules.games import SHIPPED
from affray_rules.tactics.forecast import check_playable
from affray_saves.files import places
from support.fights import attack, coming, lined_up, write
from support.shell import affray

D20 = 'attack = { roll = "1d20", at_least = 10 }\n'


def own(text, **sheets):
    write(places.games() / "own.toml", text)
    return lined_up("own", **sheets)


def checked(text, status=0):
    done = affray("check", write("own.toml", text).resolve(), status=status)
    return done.out + done.err


def test_a_formula_goes_wherever_a_number_does():
    game = """
        stats = { hp = 30, skill = 50, db = "1d4" }
        condition.bleeding = { damage = "skill / 25", modifiers = { skill = "0 - skill / 2" } }
        [attack]
        roll = "d%"
        at_most = "skill"
        critical = "skill / 5"
        least_damage = "skill / 10"
    """
    play = own(game, A=attack("1d6 + db")).do("attack A B", A="10 11 44")
    assert play.do("attack A B", A="11 1 1")["B"].health == 30 - 10 - 5
    assert play.do("condition B bleeding").stats("B")["skill"] == 25


def test_a_bracket_counts_dice():
    game = 'stats = { str = 2, melee = 1 }\nattack = { roll = "(str + melee) d6>=6", at_least = 1 }'
    assert own(game, A=attack(3)).do("attack A B", A="116")["B"].health == 7


def test_a_condition_in_a_file_adds_to_attacks_and_damage():
    game = (
        D20.replace("1d20", "1d20 + bonus")
        + "condition.keen.modifiers = { attack = 1, damage = '1d4' }"
    )
    assert own(game, A=attack(3)).do("condition A keen").do("attack A B", A="9 2")["B"].health == 5


def test_damage_that_is_all_adds():
    play = own('stats.might = 3\nattack.adds = "might"', A=attack("0"), B=attack("0"))
    check_playable(play.fight)
    assert "damage 3.0" in coming(play.do("init A 9", "init B 1", "start"))


def test_dividing_by_a_stat_of_0_says_whose():
    game = 'stats.mail = 2\nattack = { roll = "1d20", at_least = "20 / target.mail" }'
    own(game, A=attack(), B={"mail": 0}).refuses("attack A B", "attack.at_least.*B's mail is 0")
    assert "sound" in checked('stats.load = 1\ninitiative.roll = "1d6 + 10 / load"')


def test_no_dice_have_no_natural_roll():
    game = 'stats.wits = 2\nattack = { roll = "wits d6 + 3", at_least = 3, always_misses = 1 }'
    assert own(game, A=attack(3) | {"wits": 0}).do("attack A B")["B"].health == 7


def test_an_edge_with_no_attack_roll_is_refused_by_check_and_never_announced():
    game = 'stats.hp = 9\ncondition.dazed.attacks = "disadvantage"'
    assert "needs an attack roll" in checked(game, status=1)
    play = own(game, A=attack(3)).do("condition A dazed", "attack A B")
    assert "disadvantage" not in play.log
    play.refuses("attack A B dis", "no disadvantage")


def test_a_stat_can_say_that_sleep_does_not_restore_it():
    game = """
        stats = { sanity = { default = 50, restored = false }, vigour = 9 }
        check = [{ name = "dread", roll = "1", at_least = 2, loses = { sanity = 5, vigour = 5 } }]
    """
    stats = own(game).do("test A dread", "sleep").stats("A")
    assert (stats["sanity"], stats["vigour"]) == (45, 9)


@pytest.mark.parametrize("rule", ["[counter.Bullets]\nuses = 6", "[attack]\nleast_damage = 1"])
def test_a_game_file_is_known_by_its_path(rule):
    assert "a sound game file" in checked(f'{rule}\n[[weapon]]\nname = "Pistol"\ndamage = "1d8"')


def test_a_game_with_stats_of_the_new_names_keeps_them_and_the_librarys_monsters():
    game = SHIPPED["5e"].text.replace("[stats]", "[stats]\nspells = 2\nspell_dc = 8")
    game = "\n".join(line for line in game.splitlines() if not line.startswith("proficiency"))
    play = own(game, A={"spells": 3, "hp": 30}).do("add mage")
    assert (play.stats("A")["spells"], play.stats("Mage")["spell_dc"]) == (3, 8)
    assert play.do("cast Mage Fireball A", Mage="11111111", A="13")["A"].health == 22


def test_spells_and_traits_are_open_to_any_game():
    game = """
        save = { roll = "2d6", at_least = "dc" }
        spell = [{ name = "Hex", save = "save", dc = 8, damage = "slot d4" }]
        trait = [{ name = "Mend", when = "turn end", heal = 2 }]
    """
    play = own(game, A={"spells": "Hex", "slots": "0, 1"}, B={"traits": "Mend"})
    play.do("cast A Hex B", A="44", B="34").do("init B 9", "init A 1", "start", "pass B")
    assert (play["B"].health, play.stats("A")["slots_2"]) == (4, 0)


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        (
            attack(then=[{"damage": "1d6 posion"}]),
            r'attacks.1.then.1: Axe: .*Did you mean "poison"',
        ),
        (attack(then=[{"conditon": "prone"}]), r'attacks.1.then.1.conditon: .*mean "condition"'),
        (attack("1d6 + dxe"), r'"dxe" is no stat. Did you mean "dex"'),
        (attack(condition="prone", until="my turn end"), 'Did you mean "my turn ends"'),
        (attack(save_ends=True, condition="prone"), "save_ends does nothing without a save"),
        (attack(dc="1d4"), "dc should be a number"),
        (attack(condition="x", modifiers="atack 1d4"), 'Did you mean "attack"'),
        ({"traits": [{"name": "T", "heal": 1}]}, "needs a when"),
        ({"traits": [{"name": "T", "save_advantage": "magik"}]}, 'Did you mean "magic"'),
        ({"spells": "Firebal"}, 'Did you mean "Fireball"'),
        ({"condition_immunities": "poison"}, 'Did you mean "poisoned"'),
    ],
)
def test_a_bad_ability_gets_its_place_and_the_nearest_spelling(sheet, said):
    with pytest.raises(Refusal, match=said):
        lined_up("5e", B=sheet)
