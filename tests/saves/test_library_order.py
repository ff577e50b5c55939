"""Which of two library entries of one name is used."""

import pytest

from affray_rules.games import game_named
from affray_saves.content.libraries import UserLibrary
from affray_saves.files import places
from support.fights import Play, new, write
from support.shell import affray


def kelpie():
    return UserLibrary(game_named("freeform")).entry("combatant", "kelpie").hp


def imported(name, rows):
    return affray("import", write(name, f"name,hp\n{rows}\n"), "--rules", "freeform").out


def by_hand(name, hp):
    document = {"rules": "freeform", "combatant": [{"name": "KELPIE", "hp": hp}]}
    return write(places.library() / name, document)


def test_the_last_import_or_keep_wins_and_says_what_it_replaced():
    assert "replaces" not in imported("swamp.csv", "Kelpie,5")
    assert "swamp.toml" in imported("fixes.csv", "Kelpie,8") and kelpie() == 8
    for hp in range(20, 32):
        imported(f"{99 - hp}.csv", f"Kelpie,{hp}")
        assert kelpie() == hp
    Play(new("freeform", {"Kelpie": {"hp": 3}})).do("keep Kelpie")
    assert kelpie() == 3
    assert "Kelpie replaces the one in" in imported("swamp.csv", "Kelpie,5") and kelpie() == 5


@pytest.mark.parametrize("name", ["zoo.toml", "freeform/zoo.toml", "zoo@7.toml"])
def test_an_import_wins_over_a_file_written_by_hand_and_leaves_it_alone(name):
    before = (path := by_hand(name, 5)).read_bytes()
    assert str(path) in imported("a.csv", "Kelpie,8")
    assert (kelpie(), path.read_bytes()) == (8, before)


def test_files_with_no_number_go_by_folder_and_name_whatever_their_age():
    for name, hp in (("freeform/b-10.toml", 1), ("freeform/b-2.toml", 2), ("z.toml", 3)):
        by_hand(name, hp)
    imported("other.csv", "Newt,1")
    assert kelpie() == 1


def test_a_built_in_entry_and_a_repeated_row_are_named():
    said = imported("a.csv", "Goblin,2\nKelpie,5\nKelpie,8")
    assert "Goblin replaces the built-in" in said and "(Kelpie): is given more than once" in said
    assert kelpie() == 8
