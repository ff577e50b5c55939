"""What is particular to Obsidian: blocks that start from others, links, and the plugin's data."""

import pytest

from support.imports import PECK, abilities, fenced, imported, read, saved, sheet


def test_a_block_starts_from_another_monster_and_leaves_that_alone():
    notes = {
        "Ambush": "monster: Goblin\nhp: 30",
        "Big Goblin": "monster: Goblin\nac: 18",
        "Just one": "monster: Goblin",
        "A chief": "extends: Boss\nname: Chief\nactions-:\n  - name: Shortbow",
        "Boss": "extends: '[[Goblin]]'\nname: Boss\nactions+:\n  - name: Peck\n"
        f"    desc: '{PECK}'\n  - name: Multiattack\n    desc: One peck and one scimitar attack.",
        "Biter": f"monster: Goblin\nname: Biter\nactions:\n  - [Peck, '{PECK}']",
    }
    for name, text in notes.items():
        saved(f"vault/{name}.md", fenced(text))
    said = imported("vault")
    assert said.startswith("5 combatants") and "already in the library: Goblin" in said
    figures = {
        name: (it.hp, it.ac, [attack.name for attack in it.attacks])
        for name in ("Goblin", "Goblin (Ambush)", "Big Goblin", "Boss", "Chief", "Biter")
        for it in [sheet(name)]
    }
    assert figures == {
        "Goblin": (7, 15, ["Scimitar", "Shortbow"]),
        "Goblin (Ambush)": (30, 15, ["Scimitar", "Shortbow"]),
        "Big Goblin": (7, 18, ["Scimitar", "Shortbow"]),
        "Boss": (7, 15, ["Scimitar", "Shortbow", "Peck"]),
        "Chief": (7, 15, ["Scimitar", "Peck"]),
        "Biter": (7, 15, ["Peck"]),
    }
    assert sheet("Chief").multiattack == ("Peck", "Scimitar")


def test_links_comments_spells_and_the_plugins_own_monsters():
    text = """name: Seer
hp: 9 %% was: 12 %%
%%a comment%%
senses: [[Senses#Darkvision|Darkvision]] 60 ft.
spells:
  - The seer's spell save DC 13.
  - Cantrips (at will): [[Fire Bolt]]
  - 1st level (2 slots): sleep, bless"""
    saved("vault/Seer.md", fenced(text))
    saved("vault/.obsidian/plugins/statblocks/data.json", {"monsters": [["Eel", {"hp": 4}]]})
    saved("vault/.obsidian/plugins/calendar/data.json", {"days": 7})
    said = imported("vault")
    seer = sheet("Seer")
    assert "Skipped" not in said and (seer.hp, sheet("Eel").hp) == (9, 4)
    assert [it.name for it in seer.list_of_spells] == ["Fire Bolt", "Sleep", "Bless"]
    assert "Senses: Darkvision 60 ft." in seer.text and seer.dc_of_spells == 13


@pytest.mark.parametrize(
    ("attack", "damage", "routine"),
    [
        ("2 claws/1 bite", "1d6/1d6/1d10", ["Claws 1d6", "Claws 1d6", "Bite 1d10"]),
        ("2 claws / 1 bite", "1d4/1d8", ["Claws 1d4", "Claws 1d4", "Bite 1d8"]),
        ("2 claws / 1 bite", "1d4 all", ["Claws 1d4", "Claws 1d4", "Bite 1d4"]),
        ("2 claws, 1 bite + hug", "1d4 claw, 1d6 bite, 2d8 hug", ["Claws 1d4"] * 2 + ["Bite 1d6"]),
        ("1 bite + venom", "1d6", ["Bite 1d6"]),
        ("2 claws/1 bite", "1d4/1d4/1d6/1d8", []),
    ],
)
def test_attacks_and_damage_in_lists_side_by_side(attack, damage, routine):
    text = f"name: Yeti\nhp: 9\nattack: {attack}\ndamage: {damage}\nmoral: 10 (8)\n"
    text += "jds: [9, 10, 11, 14, 15]"
    [yeti] = read(fenced(text), "old-school")
    assert [f"{it.name} {it.damage}" for it in yeti.sheet.routine()] == routine
    assert (yeti.sheet.morale, yeti.sheet.save) == (10, 11)
    assert bool(routine) != ("Attacks" in abilities(yeti))


def test_a_misspelt_key_is_named():
    said = imported("a.md", fenced("name: Eel\nhp: 9\ndamage_resistence: fire"))
    assert 'Eel: "damage resistence" is only text. Did you mean "damage_resistances"?' in said
