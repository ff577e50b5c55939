"""A character's card and sheet have the figures that the rules roll with."""

from affray_rules.readers.players.page_state import page_state
from support.fights import lined_up, terrisi, tnt


def member_named(play, name):
    (member,) = (one for one in page_state(play.session.history)["party"] if one["name"] == name)
    return member


def figures(play, name):
    """Every label and value on someone's card, and then on their sheet."""
    member = member_named(play, name)
    on_the_sheet = [figure for panel in member["panels"] for figure in panel["figures"]]
    on_the_card = member["figures"] + member["actions"]
    return {each["label"]: each["value"] for each in on_the_sheet + on_the_card}


def test_conditions_count_in_attacks_spells_and_saves():
    play = lined_up("5e").do(
        "mode app", "generate Wyn wizard 6", "generate Bo barbarian 6", "start"
    )
    play.do("condition Wyn sure attack 3", "condition Bo blessed attack 1d4 save 3")
    play.do("attack Bo Bo Rage")
    assert figures(play, "Wyn")["Fire Bolt"].startswith("cantrip, +10 2d10 fire")
    assert figures(play, "Bo")["Greataxe ×2"] == "+7 1d12+6 slashing, +1d4 to hit"
    assert "+9" in [value for label, value in figures(play, "Bo").items() if "con" in label.lower()]
    assert "Rage" not in [action["label"] for action in member_named(play, "Bo")["actions"]]
    panes = play.fight.game.panes
    for sheet in (panes.sheet, panes.brief_sheet):
        assert "1d12+6" in str(sheet(play.fight, play["Bo"]))
    assert "1d20+1d4+7" in play.do("dice Bo 19", "attack Bo B Greataxe").log.replace(" ", "")


def test_a_terrisi_weapon_has_all_that_adds_to_its_damage():
    assert figures(terrisi().do("condition A mighty damage 5"), "A")["Broadsword"] == "+12 damage"


def test_a_warrior_has_their_adds_and_double_armor_and_a_mage_their_discount():
    sword = {"name": "Sword", "dice": 3, "adds": 4, "chosen": True}
    warrior = {"st": 22, "weapons": [sword], "armor": ["Leather"]}
    mage = {"class": "mage", "level": 3, "player": True, "spells": ["Take That You Fiend"]}
    play = tnt(A=warrior, C=mage)
    assert (figures(play, "A")["Damage"], figures(play, "A")["Absorbs"]) == ("4d6+9", "12")
    assert figures(play, "C")["Take That You Fiend"] == "4 MAG"
    panes = play.fight.game.panes
    assert all("4 MAG" in str(s(play.fight, play["C"])) for s in (panes.sheet, panes.brief_sheet))


def test_an_old_school_card_has_the_save():
    assert figures(lined_up("old-school", A={"save": 12}), "A")["Save"] == "12"


def test_the_dying_are_told_what_they_roll():
    friend = {"player": True, "initiative": 20}
    play = lined_up("5e", A={"initiative": 30}, C=friend).do("mode app", "start", "hurt A,C 30")
    assert member_named(play, "A")["rollDue"] == ""  # They fell in their own turn.
    assert member_named(play.do("next"), "C")["rollDue"] == "death save"


def test_a_condition_says_when_it_ends_only_if_that_is_a_plain_round():
    play = terrisi().do("condition A prone 2", "condition A held until end B")
    assert member_named(play, "A")["conditions"] == ["prone until round 2 ends", "held"]


def test_a_card_says_what_gives_their_attacks_disadvantage():
    play = lined_up("5e").do("condition A poisoned")
    assert member_named(play, "A")["remarks"] == ["disadvantage to hit (poisoned)"]


def test_a_card_has_damage_of_another_type_and_no_bonus_where_nothing_is_rolled():
    play = lined_up("5e").do("generate Pia paladin 11", "generate Fen fighter 5")
    assert figures(play, "Pia")["Longsword ×2"].startswith("+9 1d8+7 slashing + 1d8 radiant")
    usual = figures(play, "Fen")["Action Surge"]
    play.do("condition Fen sure attack 2", "condition Fen blessed attack 1d4")
    assert figures(play, "Fen")["Action Surge"] == usual


def test_a_card_says_what_hinders_a_save_and_the_sheet_has_every_save():
    play = lined_up("5e", A={"con": 16, "saves": {"wis": 4}}).do("condition A restrained")
    assert member_named(play, "A")["remarks"] == [
        "disadvantage to hit, disadvantage on DEX saves (restrained)"
    ]
    (saves,) = (each for each in member_named(play, "A")["panels"] if "ave" in each["title"])
    assert [each["value"] for each in saves["figures"]] == ["+0", "+0", "+3", "+0", "+4", "+0"]


def test_a_card_says_when_a_spell_ends_and_which_one_is_kept_up():
    play = lined_up("5e").do("mode app", "generate Pell cleric 5", "init Pell 99", "start")
    play.do("cast Pell Bless A")
    assert member_named(play, "A")["conditions"][0].endswith(" until round 11 at the latest")
    assert member_named(play, "Pell")["conditions"] == ["concentrating on Bless"]
