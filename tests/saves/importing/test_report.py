"""What an import does to entries that are there already, what it says, and taking it back."""

import textwrap

from affray_rules.games import game_named
from affray_rules.language.library import Library
from affray_saves.edits import library_edits
from affray_saves.files import places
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
    assert "in full: Multiattack, Bite, Claw, Regeneration, its size and type and its CR." in said
    assert [each.name for each in sheet("Troll").attacks] == ["Club"]


def test_a_lost_rider_or_defence_is_named_too():
    said = imported("a.txt", "Ghoul\nAC 12\nHP 22\nBite +2 to hit, 2d6\nClaws +4 to hit, 2d4")
    assert "in full: Claws, its immunities, its immunities to conditions" in said


def test_of_two_with_one_name_the_last_is_used_and_both_places_are_named():
    saved("vault/a.md", f"Eel\nAC 12\nHP 9\n{CLUB}, and 1d4 eels drop out")
    saved("vault/b.md", f"Eel\nAC 12\nHP 20\n{CLUB}")
    said = imported("vault")
    assert said.startswith("1 combatant now") and "not all played" not in said
    assert "a.md, line 1 (Eel): is given more than once, and the one in b.md, line 1" in said
    assert sheet("Eel").hp == 20


def test_a_block_with_no_name_takes_no_others_place():
    for hp in (5, 6):
        affray("import", "-", "--rules", "5e", stdin=f"AC 12\nHP {hp}\n{CLUB}")
    assert (sheet("Monster").hp, sheet("Monster 2").hp) == (5, 6)


def test_undoing_an_import_names_the_encounters_that_need_it_and_drops_its_report():
    imported("a.txt", f"Eel\nAC 12\nHP 9\n{CLUB}")
    saved(places.encounters() / "pool.toml", 'rules = "5e"\n[[combatant]]\nfrom = "Eel"\n')
    assert "once it is imported again: pool.toml." in affray("import", "--undo").out
    assert "no import to report on" in affray("import", "--details", status=1).err


def test_a_note_that_is_nearly_right_is_skipped_with_what_to_mend():
    saved("vault/a.md", f"Eel\nAC 12\n{CLUB}")
    saved("vault/b.md", fenced("name: Boss\nmonster: Gobiln"))
    saved("vault/c.md", fenced("name: Imp\nstats: [1, 2\nhp: 3\nac: 9"))
    said = imported("vault", status=1)
    assert "a.md: has no hit points" in said and 'Did you mean "Goblin"?' in said
    assert "at line 5. Check that each bracket" in said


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
        "Likewise Broken 1.md, Broken 10.md and 27 more.",
        '"Nobody 0"',
        "Odd 0 (Club)",
        "Diary 0.md",
        "--undo",
    ):
        assert words in said
    details = affray("import", "--details").out
    assert details.count("Skipped") == 60 and "Odd 29: not all played: Club." in details


def test_a_folders_odd_files_spoil_nothing():
    saved("vault/a.md", f"Eel\nAC 12\nHP 9\n{CLUB}")
    saved("vault/b.md", fenced("name: Big Wolf\nextends: Dier Wolf\nhp: 50"))
    saved("vault/c.md", fenced("name: Imp King\nhp: 50\nstats: [19, 8, 18, 3, 8]"))
    saved("vault/loot.csv", "Name,Value\nRing,5")
    saved("vault/z.csv", "name,hp\nEel,3\nOgre,12")
    said = imported("vault")
    assert said.startswith("3 combatants now") and sheet("Eel").hp == 9
    for words in ('"Dire Wolf"?', "5 figures and not 6", "loot.csv: has names", "It is in z.csv"):
        assert words in said


def test_likely_slips_are_named_and_a_second_import_claims_no_change():
    said = imported("m.csv", "name,hp,ac,immune\nEel,9,111,posion")
    assert "Its AC is over 30" in said and '"posion" is no plain type' in said
    assert "stays as it was" not in imported("m.csv")
