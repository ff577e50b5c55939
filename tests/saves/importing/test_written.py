"""Stat blocks as text: copied from a book, in Markdown, or typed. Every monster is invented."""

import textwrap

import pytest

from affray_saves.importing.spotting import is_a_stat_block
from support.imports import abilities, imported, read, sheet
from support.shell import affray

PROSE = [
    ("Damage Transfer", "Half of its damage goes to whoever it holds."),
    ("Actions", ""),
    ("Multiattack", "The newt makes two Tongue attacks."),
    (
        "Tongue",
        "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) "
        "bludgeoning damage.",
    ),
    (
        "Web",
        "Dexterity Saving Throw: DC 12, one creature. Failure: The target has the "
        "Restrained condition"
        " until the web is destroyed (AC 10; HP 5; Vulnerability to Fire damage).",
    ),
    (
        "Steam (Recharge 5–6)",
        "Constitution Saving Throw: DC 13, each creature in a 15-foot Cone. Failure: 14 (4d6) Fire "
        "damage. Success: Half damage.",
    ),
]
RESISTS = "cold; bludgeoning, piercing, and slashing from nonmagical attacks"
OLDER = f"""Kiln Newt
Medium monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (7d8 + 14)
Speed 30 ft., swim 30 ft.
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 3 (−4) 10 (+0) 7 (−2)
Saving Throws Dex +3, Con +4, Wis +2, Cha +0
Damage Resistances {RESISTS}
Damage Immunities fire
Condition Immunities prone
Challenge 3 (700 XP)
"""
NEWER = f"""KILN NEWT
Medium Monstrosity, Unaligned
AC 14 Initiative +1 (11)
HP 45 (7d8 + 14)
MOD SAVE MOD SAVE MOD SAVE
S tr 16 +3 +3 Dex 12 +1 +3 Con 14 +2 +4
Int 3 −4 −4 Wis 10 +0 +2 Cha 7 −2 +0
Resistances {RESISTS}
Immunities Fire; Prone
CR 3 (XP 700; PB +2)
"""
WEB_PAGE = OLDER.replace("Class ", "Class\n").replace(
    "STR DEX CON INT WIS CHA\n16 (+3) 12 (+1) 14 (+2) 3 (−4) 10 (+0) 7 (−2)",
    "STR\n16 (+3)\nDEX\n12 (+1)\nCON\n14 (+2)\nINT\n3 (-4)\nWIS\n10 (+0)\nCHA\n7 (-2)",
)
MARKDOWN = f"""## Kiln Newt
*Medium monstrosity, unaligned*
___
- **Armor Class** :: 14
- **Hit Points** :: 45 (7d8 + 14)

|STR|DEX|CON|INT|WIS|CHA|
|:-:|:-:|:-:|:-:|:-:|:-:|
|16 (+3)|12 (+1)|14 (+2)|3 (-4)|10 (+0)|7 (-2)|

- **Saving Throws** Dex +3, Con +4, Wis +2, Cha +0
- **Resistances:** {RESISTS}
- **Immunities**: [[Fire]]; Prone %% ask Sam %%
- **Challenge** 3 (700 XP)
""" + "".join(f"\n***{name}.*** {text}\n" if text else f"\n### {name}\n" for name, text in PROSE)
PLAIN = "\n".join(f"{name}. {text}" if text else name for name, text in PROSE)


def wrapped(text, width):
    return "\n".join(row for line in text.split("\n") for row in textwrap.wrap(line, width))


def is_the_newt(newt):
    assert (newt.name, newt.hp, newt.hit_dice, newt.ac) == ("Kiln Newt", 45, "7d8+14", 14)
    assert (newt.str, newt.int, newt.cha, newt.rating_as_a_foe) == (16, 3, 7, "3")
    assert newt.saves == {"dex": 3, "con": 4, "wis": 2, "cha": 0}
    assert (len(newt.resist), newt.immune, newt.condition_immunities) == (4, ("fire",), ("prone",))
    assert newt.multiattack == ("Tongue", "Tongue") and newt.list_of_kinds == (
        "medium",
        "monstrosity",
    )
    assert [each.name for each in (*newt.attacks, *newt.list_of_traits)] == [
        "Tongue",
        "Web",
        "Steam",
        "Damage Transfer",
    ]
    tongue, web, steam = newt.attacks
    assert (tongue.summary(), web.condition) == ("+5 1d8+3 bludgeoning", "restrained")
    assert steam.summary() == "DC 13 CON 4d6 fire, half on a pass; 15-foot cone"
    return newt.counter_of(steam).recharge == 5


@pytest.mark.parametrize(
    "text",
    [
        OLDER + PLAIN,
        NEWER + PLAIN,
        WEB_PAGE + PLAIN,
        (OLDER + PLAIN).replace("bludgeoning damage", "blud-\ngeoning damage").replace("fi", "ﬁ"),
        MARKDOWN,
        f"---\ntags: monster\n---\n# Newts\nThey live in kilns.\n{MARKDOWN}\n## Loot\n3d6 coins",
        "{{monster,frame\n" + MARKDOWN.replace("\n\n", "\n:\n") + "}}",
        textwrap.indent(MARKDOWN, "> ", lambda line: True),
    ],
    ids=["2014", "2024", "web", "hyphens", "markdown", "note", "homebrewery", "quoted"],
)
def test_every_layout_gives_the_same_monster(text):
    [newt] = read(text)
    assert is_the_newt(newt.sheet) and newt.unplayed == ("Web", "Damage Transfer")


@pytest.mark.parametrize("top", [OLDER, NEWER], ids=["2014", "2024"])
def test_a_page_of_any_width_gives_the_same_monsters(top):
    for width in range(36, 72):
        other = top.replace("Kiln", "Oven").replace("KILN", "OVEN")
        page = f"{other}{PLAIN}\n12\nCHAPTER 3 | NEWTS\n{top}{PLAIN}"
        newts = [newt.sheet.replace(name="Kiln Newt") for newt in read(wrapped(page, width))]
        assert list(map(is_the_newt, newts)) == [True, True], width


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r"), ("cp1252", "\r\n")],
)
def test_any_encoding_and_line_end_gives_the_same_monster(encoding, line_end):
    text = (OLDER + PLAIN).replace("−", "-").replace("Half of its", "Half of the newt’s")
    data = text.replace("\n", line_end).encode(encoding)
    imported("newt.txt", data)
    from_a_file = sheet("Kiln Newt")
    assert "1 can fight" in affray("import", "-", "--rules", "5e", stdin=data).out
    assert is_the_newt(from_a_file) and sheet("Kiln Newt") == from_a_file


@pytest.mark.parametrize(
    "text",
    [
        "bog imp\nac 13\nhp 9\nclaw +4 1d4+2 slashing\nmultiattack 2 claws",
        "Bog Imp\nHP: 9, AC: 13\nMultiattack: two claws\nClaw: +4 to hit, 1d4+2 slashing\nCR 1",
        "Bog Imp: AC 13, HP 9, Speed 30, Multiattack 2 claws, Claw +4 (1d4+2 slashing)",
        "Name: Bog Imp\nAC 13 HP 9\nAttacks: 2 × Claw +4 (1d4+2 slashing)",
        "Bog Imp\nAC 13, HP 9\nClaw x2: +4 to hit, 1d4+2 slashing",
        "Bog Imp\nAC 13, HP 4/9\nClaw (x2). +4 to hit, `dice: 1d4+2` slashing",
        "Bog Imp AC 13 HP 9, claw x2 +4 (1d4+2 slashing)",
        "Bog Imp AC 13, 9hp, claw +4 1d4+2 slash x2",
        "Bog Imp\nAC 13\nHP 9\nClaw +4 to hit, 1d4+2 slashing\nattacks twice",
        "Bog Imp\nAC 13\nHP 9\n2 attacks\nclaw +4 1d4+2 slashing",
        "name: Bog Imp\nac: 13\nhp: 9\nactions:\n  - name: Multiattack\n    desc: Two claws.\n"
        "  - name: Claw\n    desc: +4 to hit, 1d4+2 slashing",
    ],
)
def test_a_block_as_a_gm_types_it(text):
    [imp] = read(text)
    assert (imp.sheet.name, imp.sheet.ac, imp.sheet.hp) == ("Bog Imp", 13, 9)
    assert abilities(imp) == {"Claw": "+4 1d4+2 slashing"} and len(imp.sheet.multiattack) == 2


@pytest.mark.parametrize(
    "text",
    [
        "# Fen Cat\nIt hunts at dusk.\n\n| Armor Class | 5 [14] |\n|--|--|\n| Hit "
        "Dice | 3 (13hp) |\n"
        "| Attacks | 2 × claw (1d4) |\n| THAC0 | 17 [+2] |\n| Morale | 9 |",
        "Fen Cat: AC 5 [14], HD 3 (13hp), Att 2 × claw (1d4), THAC0 17 [+2], MV 120' (40'), ML 9",
        "3 Fen Cat (AC 5; HD 3; hp 13; #AT 2; D 1-4/1-4; Save F2; ML 9)",
        "FEN CAT\nIt hunts at dusk.\nAC 14, HP 13, ATK 2 claw (near) +2\n(1d4), MV "
        "near, S +2, D +1,\n"
        "C +0, I -2, W +1, Ch -2, ML 9, LV 3",
    ],
    ids=["table", "line", "module", "shadowdark"],
)
def test_old_school_forms(text):
    [cat] = (each.sheet for each in read(text, "old-school"))
    assert (cat.name, cat.ac, cat.hp, cat.morale) == ("Fen Cat", 14, 13, 9)
    assert [each.summary() for each in cat.routine()] == ["+2 1d4"] * 2


def test_an_ac_under_ten_counts_up_where_each_attack_has_its_bonus():
    [slug] = read("Slug\nAC 8, HP 9, ATK 1 lick +1 (1d4) or 1 gaze +2", "old-school")
    assert slug.sheet.ac == 8 and slug.unplayed == ("Attacks",)


def test_text_with_no_stat_block_says_what_one_needs():
    said = affray("import", "-", "--rules", "5e", stdin="Newt\nHP 9", status=1).err
    assert "needs its AC, and its hit points" in said


def test_shorthand_in_lower_case():
    [toad] = read(
        "Toad\nAC13 HP 45 spd 20 init +1\nSTR +2 DEX +1 CON +2 INT -4 WIS 0 CHA -2\n"
        "2 attacks: bite +5 2d6+3 & tongue +5 1d4+3, grapple DC13\n"
        "spit (rech 5-6) DC 12 dex 3d6 acid, half on save\nregen 5/rd unless fire\n"
        "res poison, vuln cold"
    )
    assert abilities(toad) == {
        "Bite": "+5 2d6+3",
        "Tongue": "+5 1d4+3, grappled (escape DC 13)",
        "Spit": "DC 12 DEX 3d6 acid, half on a pass, recharge 5-6",
        "Regeneration": "as its turn starts: heals 5; stopped by fire",
    }
    figures = toad.sheet.to_short_dict()
    assert (figures["multiattack"], figures["cha"]) == (["Bite", "Tongue"], 6)
    assert (figures["resist"], figures["vulnerable"]) == (["poison"], ["cold"])
    assert toad.sheet.wis == 10 and figures["initiative"] == "1d20+1"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Ranged Volley. +3 to hit, 1d6", "Ranged Volley"),
        ("Ranged Attack. +3 to hit, 1d6", "Ranged Attack"),
        ("Ranged: +3 to hit, 1d6", "Ranged"),
        ("Sting. +3 to hit, 1d6.\n### Secrets\nIt is a prince.", "Sting"),
        ("2 Claws +3 to hit, 1d6", "Claws"),
        ("## Sting\n+3 to hit, 1d6\n## Lore\nIt is shy.", "Sting"),
    ],
)
def test_a_second_attack_is_not_lost_in_the_first(line, name):
    [imp] = read(f"## Imp\nAC 12\nHP 9\nBite. +4 to hit, 1d4.\n{line}")
    assert abilities(imp) == {"Bite": "+4 1d4", name: "+3 1d6"}


def test_figures_under_another_heading_are_said_to_be_left():
    [imp] = read("## Imp\nAC 12\nHP 9\n## Pit\nDC 13 Dex or 2d6.\n## Actions\nBite. +4 to hit, 1d4")
    assert list(abilities(imp)) == ["Bite"]
    assert 'What is under "Pit" is not taken as part of it.' in imp.guesses


def test_rules_among_the_figures_are_played_or_named():
    [troll] = read("Grum\nAC 12\nHP 30\nRegenerates 5 hp/round\nSpeed 30\nBite +4 to hit, 1d4")
    assert abilities(troll)["Regeneration"] == "as its turn starts: heals 5"
    [wight] = read("Grum: AC 5, HD 3, Att 1 × touch (1d4), SA level drain, ML 9", "old-school")
    assert abilities(wight)["Special"] == "not played: level drain"


def test_a_sentence_of_a_diary_is_no_stat_block():
    [imp] = read(
        "Maren is at HP 12, AC 18\n"
        "Ogre AC 11 HP 12 now, and ran off.\nTroll\nAC 15, HP 12 left\n\nImp\nAC 12\nHP 9"
    )
    assert imp.sheet.name == "Imp"


@pytest.mark.parametrize("gap", [", ", "\n"])
def test_defences_and_attacks_are_not_swallowed_by_the_figure_before(gap):
    [king] = read(
        f"Rat King\nac 14, hp 45{gap}resist cold, vuln fire\nsaves dex +5 con +3\n"
        "2x shiv +5 1d4+3 piercing +1d6 poison\nrat swarm 1/day dc 13 dex 4d6 half"
    )
    assert (king.sheet.resist, king.sheet.vulnerable) == (("cold",), ("fire",))
    assert king.sheet.saves == {"dex": 5, "con": 3} and king.sheet.attacks[1].half
    assert king.sheet.multiattack == ("Shiv", "Shiv") and king.sheet.counters[0].uses == 1
    assert abilities(king)["Shiv"] == "+5 1d4+3 piercing + 1d6 poison" and not king.unplayed


def test_a_proficiency_bonus_beside_the_rating_is_taken():
    [bear] = read("Bear\nAC 15\nHP 99\nCR 5 (XP 1,800; PB +3)")
    assert bear.sheet.proficiency == 3


def test_each_line_of_shorthand_is_apart():
    [wasp] = read(
        "Wasp\nAC 13 HP 30\nmulti: sting + claws\nSTR 18 DEX 10 CON 16\nclaws +5 1d6\n"
        "sting +5 1d4+3 pierce + 2d6 poison (DC 12 con half)\n"
        "breath 3d6 fire DC 13 dex half, recharge 5-6\nregen 5"
    )
    assert abilities(wasp) == {
        "Claws": "+5 1d6",
        "Sting": "+5 1d4+3 piercing; then DC 12 CON 2d6 poison, half on a pass",
        "Breath": "DC 13 DEX 3d6 fire, half on a pass, recharge 5-6",
        "Regeneration": "as its turn starts: heals 5",
    }
    assert (wasp.sheet.multiattack, wasp.sheet.str) == (("Sting", "Claws"), 18)


def test_a_whole_monster_on_one_line():
    [spider] = read("Spider AC 14, 40hp, bite +5 d10+3, 2 legs +5 d6+3, immune poison")
    assert abilities(spider) == {"Bite": "+5 1d10+3", "Legs": "+5 1d6+3"}
    assert (spider.sheet.hp, spider.sheet.immune) == (40, ("poison",))


@pytest.mark.parametrize(
    ("text", "name", "attacks"),
    [
        ("Lug ac14 hp60 regen 5, 2x claw +6 2d4+4", "Lug", ["Claw", "Regeneration"]),
        ("Lug x3 AC 16 HP 60 spear +3 1d6+1", "Lug", ["Spear"]),
        ("Lug hp 60 ac 12 init +9 bite +5 1d8+4 and claws +5 2d6+4", "Lug", ["Bite", "Claws"]),
    ],
)
def test_one_line_needs_no_commas(text, name, attacks):
    [lug] = read(text)
    assert (lug.sheet.name, lug.sheet.hp, list(abilities(lug))) == (name, 60, attacks)
    assert is_a_stat_block(text) and not lug.unplayed
