"""Importing from other programs. Every monster here is invented."""

import csv
import io
import json
import re
import zipfile
from datetime import date

import openpyxl
import pytest
import yaml

from affray import routes
from affray_rules.games import game_named
from affray_rules.language.library import Library
from affray_saves.files import places, toml_reader
from affray_saves.importing.block import ABILITIES
from support.imports import PECK, fenced, imported, read, saved, sheet
from support.screens import Screen
from support.shell import affray

SOOT = (
    "Each foe nearby makes a DC 13 Dexterity saving throw, taking 14 (4d6) fire damage, "
    "or half as much if it passes."
)
SCORES = dict(zip(ABILITIES, (14, 16, 12, 3, 9, 7), strict=True))
MULTIATTACK = {"name": "Multiattack", "desc": "The hen makes two peck attacks."}
ACTIONS = [
    MULTIATTACK,
    {"name": "Peck", "desc": PECK},
    {"name": "Soot (Recharge 5–6)", "desc": SOOT},
]
LEGENDARY = [{"name": "Peck (Costs 2 Actions)", "desc": "The hen makes one peck attack."}]
TRAITS = [{"name": "Legendary Resistance (2/Day)", "desc": "It shrugs."}]
RESISTS = "cold; piercing and slashing from nonmagical attacks"
COMMON = {"name": "Cinder hen", "hit_points": 22, **SCORES}
BITS = COMMON | {
    "armor_class": [{"type": "natural", "value": 13}, {"type": "spell", "value": 16}],
    "hit_dice": "4d8",
    "hit_points_roll": "4d8+4",
    "proficiencies": [{"value": 5, "proficiency": {"name": "Saving Throw: DEX"}}],
    "damage_resistances": RESISTS.split("; "),
    "special_abilities": [
        {
            "name": "Legendary Resistance",
            "desc": "It shrugs.",
            "usage": {"type": "per day", "times": 2},
        }
    ],
    "actions": [
        MULTIATTACK | {"actions": [{"action_name": "Peck", "count": 2}]},
        {"name": "Peck", "desc": PECK},
        {"name": "Soot", "desc": SOOT, "usage": {"type": "recharge on roll", "min_value": 5}},
    ],
    "legendary_actions": LEGENDARY,
}
LISTS = {"actions": ACTIONS, "legendary_actions": LEGENDARY, "special_abilities": TRAITS}
OPEN5E = COMMON | {
    "armor_class": 13,
    "hit_dice": "4d8+4",
    "dexterity_save": 5,
    "wisdom_save": None,
    "damage_resistances": RESISTS,
}
PACKED = {f"{key}_json": json.dumps(it) for key, it in (LISTS | {"reactions": None}).items()}
IMPROVED = {
    "Name": "Cinder hen",
    "HP": {"Value": 22, "Notes": "(4d8+4)"},
    "AC": {"Value": 13, "Notes": "(feathers)"},
    "Abilities": {name[:3].title(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Dex", "Modifier": 5}, {"Name": "Fort", "Modifier": 2}],
    "DamageResistances": ["cold", "piercing", "and slashing from nonmagical attacks"],
} | {
    key: [{"Name": it["name"], "Content": it["desc"]} for it in actions]
    for key, actions in (("Actions", ACTIONS), ("LegendaryActions", LEGENDARY), ("Traits", TRAITS))
}
YAML = f"""name: Cinder hen
ac: 13
hp: 22
hit_dice: 4d8
stats: {list(SCORES.values())}
saves:
  - dexterity: 5
damage_resistances: {RESISTS}
traits: {json.dumps(TRAITS)}
actions: {json.dumps(ACTIONS)}
legendary_actions: {json.dumps(LEGENDARY)}
"""


V2_TYPES = {"ACTION": ACTIONS, "LEGENDARY_ACTION": LEGENDARY}
V2_ACTIONS = [
    {"name": it["name"].partition(" (")[0], "desc": it["desc"], "action_type": kind}
    | {"legendary_action_cost": 2, "order_in_statblock": order}
    for kind, actions in V2_TYPES.items()
    for order, it in enumerate(actions)
]
V2 = {"name": "Cinder hen", "hit_points": 22, "armor_class": 13, "hit_dice": "4d8 + 4"}
V2_API = V2 | {
    "ability_scores": SCORES,
    "saving_throws": {"dexterity": 5},
    "resistances_and_immunities": {"damage_resistances_display": RESISTS},
    "traits": TRAITS,
    "actions": [
        it
        | {"usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5} if it["desc"] == SOOT else None}
        for it in reversed(V2_ACTIONS)
    ],
}
V2_CREATURE = {
    "model": "api_v2.creature",
    "pk": "hen",
    "fields": V2
    | {f"ability_score_{name}": score for name, score in SCORES.items()}
    | {"saving_throw_dexterity": 5, "damage_resistances_display": RESISTS},
}
V2_ROWS = [
    {"model": "api_v2.creaturetrait", "pk": "t", "fields": TRAITS[0] | {"parent": "hen"}},
    *(
        {"model": "api_v2.creatureaction", "pk": f"a{number}", "fields": it | {"parent": "hen"}}
        for number, plain in enumerate(V2_ACTIONS)
        for it in [
            plain | {"uses_type": "RECHARGE", "uses_param": 5} if plain["desc"] == SOOT else plain
        ]
    ),
]
TAGGED_PECK = (
    "{@atk mw} {@hit 4} to hit, one foe. {@h}5 ({@damage 1d6 + 2}) slashing damage plus "
    "7 ({@damage 2d6}) fire damage."
)
TAGGED_SOOT = (
    "{@actSave dex} {@dc 13}, each foe in a 15-foot {@variantrule Cone [Area of Effect]|XPHB|Cone}."
    " {@actSaveFail} 14 ({@damage 4d6}) Fire damage. {@actSaveSuccess} Half damage."
)
TOOLS = {name[:3]: score for name, score in SCORES.items()} | {
    "name": "Cinder hen",
    "size": ["S"],
    "type": {"type": "beast"},
    "ac": [{"ac": 13, "from": ["{@item feathers|phb}"]}],
    "hp": {"average": 22, "formula": "4d8 + 4"},
    "save": {"dex": "+5"},
    "resist": ["cold", {"resist": ["piercing", "slashing"], "note": "from nonmagical attacks"}],
    "trait": [{"name": TRAITS[0]["name"], "entries": ["It shrugs."]}],
    "action": [
        {"name": "Multiattack", "entries": [MULTIATTACK["desc"]]},
        {"name": "Peck", "entries": [TAGGED_PECK]},
        {"name": "Soot {@recharge 5}", "entries": [TAGGED_SOOT]},
    ],
    "legendary": [{"name": LEGENDARY[0]["name"], "entries": [LEGENDARY[0]["desc"]]}],
}


def in_html(passages):
    return "".join(f"<p><em><b>{it['name']}.</b></em> {it['desc']} </p>" for it in passages)


ROW = {"Name": "Cinder hen", "Armor Class": "13 (feathers)", "Hit Points": "22 (4d8 + 4)"} | {
    **{name[:3].upper(): score for name, score in SCORES.items()},
    "Saving Throws": "DEX +5",
    "Damage Resistances": RESISTS,
    "Traits": in_html(TRAITS),
    "Actions": in_html(ACTIONS).replace("–", "â€“"),
    "Legendary Actions": in_html(LEGENDARY),
}


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(row))
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_csv(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bits.json", [BITS]),
        ("dump.json", [{"model": "api.monster", "pk": "hen", "fields": OPEN5E | PACKED}]),
        ("api.json", {"results": [OPEN5E | LISTS]}),
        ("one.json", IMPROVED),
        (
            "all.json",
            {"Creatures": '["a"]', "ImprovedInitiative.Creatures.a": json.dumps(IMPROVED)},
        ),
        ("v2.json", V2_API),
        ("rows.json", [V2_CREATURE, *V2_ROWS]),
        ("brew.json", {"_meta": {}, "monster": [TOOLS]}),
        ("bare.json", TOOLS),
        ("data.json", {"monsters": [["Cinder hen", yaml.safe_load(YAML)]]}),
        ("html.csv", as_csv(ROW, ROW.values())),
        ("html.xlsx", workbook(["My monsters"], ROW, ROW.values())),
        ("fence.md", fenced(YAML)),
        ("callout.md", "\n".join(f"> {line}" for line in fenced(YAML).split("\n"))),
        ("front.md", f"---\nstatblock: true\n{YAML}---\nWords."),
    ],
    ids=lambda value: value if re.fullmatch(r"\w+\.\w+", str(value)) else "",
)
def test_every_shape_gives_the_same_monster(name, content):
    assert imported(name, content).startswith("1 combatant now in your library: ")
    hen = sheet("Cinder hen")
    assert (hen.hp, hen.hit_dice, hen.ac, hen.dex, hen.saves) == (22, "4d8+4", 13, 16, {"dex": 5})
    assert hen.resist == ("cold", "nonmagical piercing", "nonmagical slashing")
    assert [(it.name, it.replace(about="").summary(), it.cost) for it in hen.attacks] == [
        ("Peck", "+4 1d6+2 slashing + 2d6 fire", 1),
        ("Soot", "DC 13 DEX 4d6 fire, half on a pass", 1),
        ("Peck (legendary)", "+4 1d6+2 slashing + 2d6 fire", 2),
    ]
    assert hen.multiattack == ("Peck", "Peck") and hen.is_off_turn(hen.attacks[2])
    assert [(it.uses, it.recharge, it.resists) for it in hen.counters] == [
        (1, 5, False),
        (2, 0, True),
        (3, 0, False),
    ]
    assert "It shrugs." in hen.text


def test_a_choice_of_breaths_shares_one_recharge_and_guesses_are_said():
    breaths = f"It uses one of the following.\n**Hot Breath.** {SOOT}\n**Dull Breath.** "
    breaths += "Each foe must pass a DC 11 Wisdom saving throw or be stunned."
    actions = [
        {"name": "Multiattack", "desc": "It makes three melee attacks or sings."},
        {"name": "Peck", "desc": PECK},
        {"name": "Glare", "desc": "+2 to hit. Hit: 3 (1d6) spite damage."},
        {"name": "Breaths (2/Day)", "desc": breaths},
    ]
    said = imported("a.json", OPEN5E | {"actions": actions})
    assert "taken as 3 Peck" in said and '"spite" is no type of damage' in said
    hen = sheet("Cinder hen")
    assert [(it.name, it.spends) for it in hen.attacks] == [
        ("Peck", None),
        ("Hot Breath", "Breaths"),
        ("Dull Breath", "Breaths"),
    ]
    assert "spite damage" in hen.text and "taken as 3 Peck" in hen.text


def test_a_character_keeps_their_own_name_and_initiative():
    block = IMPROVED | {"Player": "player", "InitiativeModifier": 2}
    character = {"Name": "Odile", "CurrentHP": 4, "StatBlock": block}
    said = imported("a.json", {"PersistentCharacters.x": json.dumps(character), "Creatures.y": "{"})
    odile = sheet("Odile")
    assert (odile.player, odile.initiative, odile.hp) == (True, "1d20+5", 22)
    assert "Fort 2" in odile.text and "current HP" in said and '"Creatures.y"' in said


def test_bad_entries_are_named_and_the_rest_go_on():
    marked = OPEN5E | {"name": "[bold]Hen[/]\x1b\ud800", "desc": "Hm”, “" + "long " * 9000}
    bad = [7, OPEN5E | {"name": "N" * 2000}, {"name": "Ghostly"}, OPEN5E | {"hit_points": -1}]
    said = imported("a.json", [*bad, marked, OPEN5E | {"name": "Goblin"}])
    assert said.startswith("2 combatants") and said.count("Skipped") == 4 and "\x1b" not in said
    assert "entry 3 (Ghostly): has no hit points" in said and "cut short" in said
    assert "Goblin replaces the built-in one" in said and sheet("Goblin").hp == 22


def test_a_folder_of_notes_survives_its_worst_ones():
    bomb = "a0: &a0 [x, x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
    )
    notes = {
        "bomb": bomb,
        "circle": "a: &a [*a]",
        "deep": "a: " + "[" * 50_000,
        "tag": "hp: !!python/object/apply:os.getcwd []",
        "broken": "hp: 3\ndesc: Hit: 5",
        "pointer": "monster: Gobbler",
        "in/Nameless": "hp: 3",
        ".trash/old": "name: Old\nhp: 3",
    }
    for name, text in notes.items():
        saved(f"vault/{name}.md", fenced(text))
    saved("vault/diary.md", "Nothing here.")
    said = imported("vault")
    assert said.startswith("1 combatant") and said.count("Skipped") == 6 and "diary.md" in said
    assert "is not YAML at line 5" in said and sheet("Nameless").hp == 3


@pytest.mark.parametrize(
    ("text", "reason"),
    [("[" * 100_000, "too deeply"), ("{", "is not JSON"), ("[]", "no combatants")],
    ids=len,
)
def test_a_bad_file_is_refused_and_nothing_is_written(text, reason):
    assert reason in imported("a.json", text, status=1)
    assert not list(places.library().rglob("*.toml"))


def test_an_old_school_stat_block():
    text = """name: Bog cat
ac: 5 [14]
hit_dice: 3+1*
thaco: 16 [+3]
morale: "7 or see below"
stats: [12, 13, 14, 15, 16]
attack: 2 × claw (1d4), 1 × bite (1d8 + rot) or 1 × spit (2d6)"""
    said = imported("cat.md", fenced(text), "old-school")
    cat = sheet("Bog cat", "old-school")
    assert (cat.ac, cat.hp, cat.morale, cat.multiattack) == (
        14,
        "3d8+1",
        7,
        ("Claw", "Claw", "Bite"),
    )
    assert [it.summary() for it in cat.attacks] == ["+3 1d4", "+3 1d8; not played: rot", "+3 2d6"]
    assert "7 or see below" in cat.text and "ascending" in said and "d8s" in said


def test_a_spreadsheet_keeps_the_columns_that_a_fight_refuses():
    rows = """name,cr,home,ac,hp,init,lair?
Moss ox,0.25 (50 XP),fen,12(15 with bark),135 (18d10 + 36),2,lair
Slow eel,2,,varies,9,-1,
Broken,1,,10,lots,0,
Total,,,,,,"""
    said = imported("m.csv", rows)
    ox, eel = sheet("Moss ox"), sheet("Slow eel")
    assert (ox.ac, ox.hp, ox.hit_dice, ox.initiative, ox.lair) == (
        12,
        135,
        "18d10+36",
        "1d20+2",
        True,
    )
    assert (ox.rating_as_a_foe, eel.rating_as_a_foe) == ("1/4", "2")
    assert "Home: fen" in ox.text and "varies" in eel.text and eel.initiative == "1d20-1"
    assert "Kept as text: cr, home" in said and "line 4 (Broken)" in said and "line 5" in said
    assert (
        '"home" is not a known'
        in affray("new", "f", "--from", "m.csv", "--rules", "5e", status=1).err
    )


def test_a_large_import_is_split_and_wins_over_the_last(monkeypatch):
    monkeypatch.setattr(toml_reader, "MOST_BYTES", 40_000)
    for hp in (5, 6):
        rows = "".join(f"Mite {n},{hp},a swamp\n" for n in range(600))
        said = imported("m.csv", f"name,hp,home\n{rows}", "freeform")
        assert said.startswith("600 combatants") and "They go on in" in said
        assert sheet("Mite 0", "freeform").hp == sheet("Mite 599", "freeform").hp == hp
    assert said.count("replaces the one in") == 600


def test_unknown_keys_in_an_encounter_are_still_refused():
    text = 'rules = "5e"\n[[combatant]]\nname = "Hen"\nhome = 1\n'
    assert "is not a known key" in imported("e.toml", text, status=1)


def test_the_built_in_monsters_can_all_be_read():
    library = Library(game_named("5e"))
    assert len([library.entry("combatant", name) for name in library.names("combatant")]) == 334


def test_the_library_screen_imports_reports_and_undoes():
    saved("m.csv", "name,home\n[bold]Moss ox,a swamp\n")
    screen = Screen(routes.Home(), (80, 24)).press("l<ctrl+l>nowhere.csv\n")
    assert "nowhere.csv" in screen and "Import which" in screen
    screen.press("<ctrl+u>m.csv\n")
    assert "1 combatant now in your library" in screen and "Kept as text: home" in screen
    screen.press("<escape>")
    assert "[bold]Moss ox" in screen and "takes it back" in screen
    screen.press("<ctrl+u>")
    assert "Undid: import m" in screen and not list(places.library().rglob("*.toml"))


def test_a_players_other_columns_are_for_the_gm_alone():
    imported("m.csv", "name,player,hp,GM notes\nOdile,yes,9,a spy\nHen,,3,lays eggs")
    assert "a spy" in sheet("Odile").notes and not sheet("Odile").text
    assert "lays eggs" in sheet("Hen").text


@pytest.mark.parametrize(
    ("attack", "damage", "routine"),
    [
        ("axe (1-6), kick (2–12), jab (2-7)", ["1d6", "2d6", "1d6+1"], ["Axe", "Kick", "Jab"]),
        ("axe (1-7)", [], []),
        ("rock (300' range, 3d6)", ["3d6"], []),
        ("sting (1 + poison), web (30')", ["1"], []),
        ("12 × bite (1d4)", ["1d4"], ["Bite"] * 12),
        ("10 × arm (1d6), 1 × beak (1d10)", ["1d6", "1d10"], ["Arm"] * 10 + ["Beak"]),
        ("2 × axe (1d6), 1 × axe (2d8)", ["1d6", "2d8"], ["Axe", "Axe", "Axe 2"]),
        ("+2 sword (1d8+2)", ["1d8+2"], []),
    ],
)
def test_old_school_attacks(attack, damage, routine):
    imported("cat.md", fenced(f"name: Cat\nhp: 5\nac: 6 (leather)\nattack: {attack}"), "old-school")
    cat = sheet("Cat", "old-school")
    assert ([str(it.damage) for it in cat.attacks], list(cat.multiattack)) == (damage, routine)
    assert cat.ac == 13 and attack in cat.text


def test_hit_points_as_a_range():
    said = imported("m.csv", "name,hp,hd\nRat,2-8,\nBat,1-7,\nEel,,3-7", "old-school")
    assert [sheet(name, "old-school").hp for name in ("Rat", "Eel")] == ["2d4", "3d8"]
    assert "taken as 2d4" in said and '(Bat): hp: "1-7" is a range that no dice give' in said


def test_an_exception_is_no_resistance_and_untyped_damage_stays_so():
    peck = {"name": "Peck", "desc": "+4 to hit. Hit: 7 (1d8 + 3) damage plus 3 (1d6) fire damage."}
    more = {"damage_resistances": "all damage except force, psychic", "actions": [peck]}
    assert "has no type" in imported("a.json", OPEN5E | more)
    hen = sheet("Cinder hen")
    assert len(hen.resist) == 11 and not {"force", "psychic"} & {*hen.resist}
    assert hen.attacks[0].damage == "1d8+3 untyped + 1d6 fire"


@pytest.mark.parametrize(
    "cells",
    [
        "Club,+4,1d6+2 bludgeoning,",
        "Club,4,5 (1d6+2),Bludgeoning",
        "Club +4 (1d6+2 bludgeoning),,,",
        '"Club (+4 to hit, 1d6+2 bludgeoning)",,,',
        '"Club. Melee Weapon Attack: +4 to hit, one foe. Hit: 5 (1d6 + 2) bludgeoning damage.",,,',
    ],
)
def test_a_fifth_edition_row_gives_an_attack_with_its_bonus(cells):
    rows = f"Name,Attack,To Hit,Damage,Damage Type\nTough,{cells}\nRat,Bite (1d4),,,"
    said = imported("m.csv", rows)
    (club,) = sheet("Tough").attacks
    assert (club.name, club.summary()) == ("Club", "+4 1d6+2 bludgeoning")
    assert "THAC0" not in said and "Rat: Its attack bonus is taken as +0" in said
    assert sheet("Tough").hp == 10 and "no hp or ac, and took the default" in said


def test_several_attacks_in_a_cell_are_a_choice_unless_counted():
    prose = "Axe. Melee: +4 to hit. Hit: 1d6 damage. Bow. Ranged: +2 to hit. Hit: 1d8 damage."
    rows = f'name,attacks\nA,"Axe +4 (1d6), Bow +2 (1d8)"\nB,{prose}\nC,2 × Axe +4 (1d6)'
    imported("m.csv", rows)
    for name in "AB":
        assert [(it.name, it.bonus) for it in sheet(name).attacks] == [("Axe", 4), ("Bow", 2)]
    assert [sheet(name).multiattack for name in "ABC"] == [(), (), ("Axe", "Axe")]


def test_a_game_with_no_hp_suggests_another():
    assert "--rules or with ctrl+g" in imported("a.json", OPEN5E, "terrisi", status=1)


def test_open5e_files_are_joined_across_a_folder_and_alone_say_so():
    saved("v2/CreatureAction.json", V2_ROWS)
    saved("v2/Creature.json", [V2_CREATURE])
    assert "import the folder" in imported("v2/Creature.json")
    assert "1 can fight" in imported("v2") and sheet("Cinder hen").multiattack == ("Peck", "Peck")


def test_the_words_of_a_multiattack_beat_its_data_and_spells_come_from_data():
    spells = [
        {"name": "Fear", "level": 3, "usage": {"type": "at will"}},
        {"name": "Fireball", "level": 5, "usage": {"type": "per day", "times": 1}},
    ]
    casting = {"name": "Spellcasting", "desc": "It casts one of these (spell save DC 17):"}
    actions = [
        MULTIATTACK | {"actions": [{"action_name": "Peck", "count": 1}]},
        {"name": "Peck", "desc": PECK},
        casting | {"spellcasting": {"spells": spells}},
    ]
    imported("a.json", BITS | {"actions": actions})
    hen = sheet("Cinder hen")
    assert hen.multiattack == ("Peck", "Peck") and hen.dc_of_spells == 17
    assert [(it.name, it.level, it.at_will) for it in hen.list_of_spells] == [
        ("Fear", 3, True),
        ("Fireball", 5, False),
    ]


def test_5etools_spells_options_and_copies():
    breaths = [{"type": "item", "name": "Hot Breath", "entry": TAGGED_SOOT}]
    choice = ["It uses one of the following.", {"type": "list", "items": breaths}]
    casting = {
        "name": "Spellcasting",
        "headerEntries": ["It is a 3rd-level spellcaster (spell save {@dc 12})."],
        "daily": {"2e": ["{@spell sleep}"]},
        "spells": {
            "0": {"spells": ["{@spell fire bolt}"]},
            "1": {"slots": 4, "spells": ["{@spell shield|xphb}"]},
        },
    }
    hen = TOOLS | {
        "spellcasting": [casting],
        "action": [{"name": "Breaths {@recharge}", "entries": choice}],
    }
    chick = {"name": "Chick", "_copy": {"name": "Cinder hen"}, "hp": {"average": 2}}
    chick, hen = (it.sheet for it in read(json.dumps({"monster": [chick, hen]})))
    assert [it.name for it in hen.list_of_spells] == ["Sleep", "Fire Bolt", "Shield"]
    uses = {it.name: (it.uses, it.recharge) for it in hen.counters}
    assert uses.items() >= {"Breaths": (1, 6), "Sleep": (2, 0), "Slots 1": (4, 0)}.items()
    assert hen.attacks[0].spends == "Breaths" and hen.list_of_kinds == ("small", "beast")
    assert (chick.hp, chick.attacks) == (2, hen.attacks)


def test_a_workbook_turns_dates_back_into_ratings_and_names_a_sheet_with_no_header():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(["name", "hp", "cr"], ["Eel", 9.0, date(2025, 1, 4)]))
    )
    book.create_sheet("Loot").append(["gold", 3])
    book.save("m.xlsx")
    said = imported("m.xlsx")
    assert (sheet("Eel").hp, sheet("Eel").rating_as_a_foe) == (9, "1/4")
    assert "the fraction 1/4" in said and "column in Loot" in said


def packed(size):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(size))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.json", {"name": "Imp", "type": "npc", "system": {}, "items": []}, "from Foundry"),
        ("a.json", {"data": {"name": "Imp", "baseHitPoints": 9}}, "from D&D Beyond"),
        ("a.monster", {"name": "Imp", "strPoints": 9}, "from Tetra-cube"),
        (
            "a.xml",
            "<compendium><monster><name>Imp</name></monster></compendium>",
            "from Fight Club",
        ),
        ("a.pdf", b"%PDF\xff", "is a .pdf file"),
    ],
)
def test_other_programs_are_named_with_the_advice_to_paste(name, content, words):
    said = imported(name, content, status=1)
    assert words in said and "paste it" in said


def test_what_is_past_the_limits_is_refused(monkeypatch):
    monkeypatch.setattr("affray_saves.importing.formats.workbooks.MOST_BYTES_UNPACKED", 2**20)
    assert "once it is unpacked" in imported("a.xlsx", packed(2**20 + 1), status=1)
    assert "Save it again as .xlsx" in imported("a.xlsx", packed(9), status=1)
    assert "too many entries" in imported("a.json", [0] * 20_001, status=1)
    assert "too long" in imported("a.txt", "AC 1" + "\n" * 1_000_001, status=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", fenced("name: Eel\ncreature: beast\nhp: 9\nac: 12")),
        ("a.md", fenced("name: Eel\n<!-- old\nhp: 1 -->\nhp: 9\nac: 12")),
        ("a.md", fenced("name: Eel\nmonster: true\nhp: 9\nac: 12")),
        ("a.md", fenced("name: Eel\nsize: 50%% fat\nhp: 9\nac: 12\ntype: 50%% eel")),
        ("a.md", "---\nname: Eel\nhp: 9\nac: 12\n---\nElver\nAC 10\nHP 1"),
        ("a.md", "---\nname: Eel\nhp: 1\n---\nEel\nAC 12\nHP 9"),
        ("a.json", {"name": "Eel", "hp": 9, "ac": 12, "ability_scores": "fair"}),
        ("a.json", {"name": "Eel", "hp": 9, "ac": 12, "system": "5e", "items": []}),
        ("a.json", {"name": "Eel", "hp": 9, "ac": 12, "desc": f"&#{'9' * 5000};"}),
    ],
)
def test_a_whole_block_is_read_though_it_looks_like_something_else(name, content):
    imported(name, content)
    assert (sheet("Eel").hp, sheet("Eel").ac) == (9, 12)


def test_a_column_that_counts_the_attacks():
    said = imported(
        "m.csv",
        'Name,HP,Attack,# Attacks\nEel,9,Bite +4 (1d6),2\nElver,3,"A +1 (1d4), B +1 (1d4)",3',
    )
    assert sheet("Eel").multiattack == ("Bite", "Bite") and "Elver: not all played" in said


def test_a_character_whose_type_is_a_people_is_a_humanoid():
    imported("m.csv", "name,hp,player,type\nWren,9,yes,Hill Dwarf Cleric")
    assert sheet("Wren").list_of_kinds == ("humanoid",)
