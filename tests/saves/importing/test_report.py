"""What an import does to entries that are there already, what it says, and taking it back."""

import textwrap

from affray_rules.games import game_named
from affray_rules.language.library import Library
from affray_saves.edits import library_edits
from support.imports import fenced, imported, saved, sheet
from support.shell import affray

CLUB = "Club. +3 to hit, 1d6 bludgeoning"


def built_in(name):
    return Library(game_named("5e")).entry("combatant", name)


def test_figures_are_laid_over_the_entry_of_the_same_name():
    said = imported("m.csv", "name,hp,ac\nTroll,99,16\nMage,40,12\nEel,3,10")
    assert said.startswith("3 combatants now in your library: 2 can fight, and 1 has no attack.")
    assert "Troll replaces the built-in one. Whatever the import does not give stays" in said
    assert sheet("Troll") == built_in("Troll").replace(hp=99, ac=16, hit_dice=None)
    assert sheet("Mage") == built_in("Mage").replace(ac=12)


def test_a_character_is_not_laid_over_a_monster():
    imported("m.csv", "name,hp,player\nScout,9,yes")
    assert not sheet("Scout").attacks


def test_a_whole_block_takes_the_place_of_an_entry_and_says_what_is_lost():
    said = imported("a.txt", f"Troll\nAC 12\nHP 30\n{CLUB}")
    assert "It no longer plays Multiattack, Bite, Claw and Regeneration." in said
    assert [each.name for each in sheet("Troll").attacks] == ["Club"]


def test_the_last_import_can_be_undone_but_no_other_change():
    assert "no import to undo" in affray("import", "--undo", status=1).err
    imported("m.csv", "name,hp\nTroll,99")
    assert affray("import", "--undo").out == "Undid: import m\n"
    assert sheet("Troll") == built_in("Troll")
    imported("m.csv")
    library_edits.delete(game_named("5e"), "combatant", "Troll")
    assert "no import, but: delete Troll" in affray("import", "--undo", status=1).err


def test_a_large_vault_is_reported_on_one_screen_with_details_on_request():
    notes = {
        "Good": f"Good {{}}\nAC 12\nHP 9\n{CLUB}",
        "Odd": f"Odd {{}}\nAC 12\nHP 9\n{CLUB}, and 1d4 eels drop out",
        "Meek": "Meek {}\nAC 12\nHP 9",
        "Broken": fenced("name: Broken {}\ndesc: Hit: 5"),
        "Lost": fenced("monster: Nobody {}"),
        "Diary": "It rained on day {}.",
    }
    for kind, text in notes.items():
        for number in range(30):
            saved(f"vault/{kind} {number}.md", text.format(number))
    said = imported("vault", flags=())
    rows = [row for line in said.splitlines() for row in textwrap.wrap(line, 80)]
    assert len(rows) <= 22 and rows[0].endswith("60 can fight, and 30 have no attack.")
    for words in (
        "Broken 0.md, and 29 like it",
        '"Nobody 0"',
        "Odd 0 (Club)",
        "Diary 0.md",
        "--undo",
    ):
        assert words in said
    details = affray("import", "--details").out
    assert details.count("Skipped") == 60 and "Odd 29: not all played: Club." in details
