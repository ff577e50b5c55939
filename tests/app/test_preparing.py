"""The screens around the fight: parties, the library, encounters, fights and settings."""

import json
import re

import pytest

from affray import routes
from affray.sheet_draft import SheetDraft
from affray_rules.games import game_named
from affray_rules.language.shapes import shapes
from affray_saves.content import config, encounters
from affray_saves.content.libraries import UserLibrary
from affray_saves.files import places
from affray_saves.party import parties
from support import campaign
from support.fights import write
from support.screens import Screen
from support.shell import Terminal, affray, shown

pytestmark = pytest.mark.slow


def home(keys="", size=(80, 24)):
    return Screen(routes.Home(), size).press(keys)


@pytest.fixture
def prepared():
    campaign.prepare()


def members(name=campaign.PARTY):
    state = json.loads(affray("party", name, "--json").out)
    return {one["name"]: one for one in state["combatants"]}


@pytest.mark.parametrize("key", "ple")
def test_no_key_fails_on_an_empty_list(key):
    screen = home(key + "zzz" * (key == "l"))
    leading_away = ("new", "open", "edit", "palette", "theme", "suspend", "sort", "import")
    for action in screen.top.keymap.actions.values():
        if action.name not in leading_away:
            top = screen.press(f"<{action.key}>").top
            assert "unexpected" not in screen and top is screen.app.screen_stack[2]


def test_a_party_is_made_filled_and_taken_into_a_fight():
    screen = home("p<ctrl+n>terr\nNight Watch\n")
    assert "Night Watch" in screen.rows[0] and "makes a character" in screen
    screen.press("PAnna\nPBo\n:hurt Anna 3\n")
    assert {name: one["health"] for name, one in members("night watch").items()} == {
        "Anna": 7,
        "Bo": 10,
    }
    screen.press("\nFirst\n")
    assert "First" in screen.rows[0] and "7/10" in screen.row("◆ Anna")
    assert "has not fought yet" in screen


def test_members_are_benched_brought_back_and_dismissed_with_undo(prepared):
    screen = home("p\n-b\n")
    assert "Benched: Bram" in screen and members()["Bram"]["benched"]
    screen.press("b")
    assert not members()["Bram"]["benched"]
    screen.press("<delete>b")
    assert "Bram" not in members()
    screen.press("u")
    assert "Bram" in members()


def test_loot_coin_and_experience_are_handed_out_by_keys(prepared):
    screen = home("p\n$a30\nfaruby\ngaruby\nbAaws\n2\n")
    party = members()
    assert (party["Aria"]["coin"], party["Aria"]["loot"], party["Bram"]["loot"]) == (
        30,
        [],
        ["ruby"],
    )
    assert screen.last_command.startswith("train")


def test_coin_is_shared_among_the_living_and_a_spell_can_be_given(prepared):
    home("p\n%31\nfaember\n")
    assert [one["coin"] for one in members().values()] == [11, 10, 10]
    assert "Ember" in affray("export", "--party", campaign.PARTY, "--sheets").out.split("Bram")[0]
    assert not members()["Aria"]["loot"]


def test_points_are_never_shown_as_the_figure_that_they_raise(prepared):
    assert "Bram: now has 1 point toward WS" in home("p\n", (120, 40))


def test_a_change_that_is_held_back_is_shown_and_settled(prepared):
    affray("party", campaign.PARTY, "hurt Aria 1")
    affray("do", "toll-bridge", "coin Aria 5")
    screen = home("p\n")
    assert "Toll bridge also changed Aria: coin 0 → 5" in screen
    screen.press(">")
    assert "also changed" not in screen
    assert (members()["Aria"]["coin"], members()["Aria"]["health"]) == (5, 13)


def test_a_renamed_party_keeps_its_record_its_fights_and_its_encounters(prepared):
    affray("party", campaign.PARTY, "hurt Bram 4")
    screen = home("p<ctrl+r>Torchbearers\n")
    assert "11/15" in screen.row("Bram  ") and parties.names() == ["torchbearers"]
    assert {encounters.describe(path).party for path in encounters.files()} == {"Torchbearers"}
    assert not affray("do", "toll-bridge", "hurt Aria 2").err
    assert members("Torchbearers")["Aria"]["health"] == 12


def test_a_deleted_party_comes_back_even_after_a_restart(prepared):
    before = members()
    assert "brings it back" in home("p<ctrl+d>") and not parties.names()
    assert campaign.PARTY in home("p<ctrl+u>") and members() == before


def test_a_partys_fights_are_listed_in_order_with_totals(prepared):
    affray("new", "second", "--party", campaign.PARTY)
    affray("do", "second", "start")
    screen = home("p\t").until("dealt")
    assert screen.place_of("Toll bridge")[1] < screen.place_of("second")[1]
    assert screen.row("Ilse").split()[2:4] == ["2", "1"]


@pytest.mark.parametrize(
    ("choice", "file", "flags"),
    [
        ("sheets players", "the-lantern-company-sheets.html", ["--sheets", "--players"]),
        ("campaign you", "the-lantern-company-campaign-gm.html", []),
        ("evening you", "the-lantern-company-evening-gm.html", ["--evening"]),
    ],
)
def test_the_screen_exports_what_the_shell_does(prepared, choice, file, flags):
    screen = home(f"p<ctrl+e>{choice}\n\n\n")
    assert "Wrote" in screen
    from_the_shell = affray("export", "--party", campaign.PARTY, "--format", "html", *flags).out
    assert (places.exports() / file).read_text(
        "utf-8"
    ) == from_the_shell and "Ilse" in from_the_shell
    assert "there already" in screen.press(f"<ctrl+e>{choice}\n\n\n")


def test_a_chronicle_finds_a_renamed_fight_and_names_a_deleted_one(prepared):
    screen = home("s<ctrl+r>At the bridge\n")
    assert "At the bridge" in affray("export", "--party", campaign.PARTY).out
    screen.press("<ctrl+d>")
    assert "Toll bridge" in affray("export", "--party", campaign.PARTY).out
    assert "At the bridge" in screen.press("<ctrl+u>").rows[3]
    screen.press("<ctrl+e>players\nmark\n\n")
    (report,) = places.exports().glob("*-players.md")
    told = report.read_text("utf-8")
    assert "Goblin" in told and "bridge" not in report.name + told


def test_a_weapon_and_a_spell_are_made_in_the_library_and_used():
    screen = home("l<ctrl+n>weapon\nPike\t6\n")
    assert "yours" in screen.row("Pike  ")
    screen.press("<ctrl+n>spell\nGlow\n")
    assert "yours" in screen.row("Glow  ")
    affray("party", "P", "--rules", "terrisi", "add Al weapons Pike spells Glow")
    assert "Pike +6" in affray("party", "P").out


def test_a_built_in_entry_is_overlaid_and_deleting_that_uncovers_it():
    screen = home("lbroadsword\n\t9\n")
    assert "changed" in screen.row("Broadsword  ") and "+9" in screen
    screen.press("<ctrl+d>")
    assert "changed" not in screen.row("Broadsword  ")
    assert "built in" in screen.press("<ctrl+r>")


def test_a_misspelt_monster_is_mended_in_its_encounters():
    screen = home("lorc<ctrl+y>Bog hgg\n\x1be<ctrl+n>\nFen\nbog\n\n\x1b\x1bl")
    screen.press("bog<ctrl+r>Bog hag\n")
    assert "fen.toml" in screen
    assert "2 Bog hag" in screen.press("\x1be")


def test_the_library_is_narrowed_sorted_and_shows_any_game():
    screen = home("l\t<ctrl+o>health\n")
    healths = [
        int(found[1]) for row in screen.rows if (found := re.match(r"│ \D+?(\d+) .*││", row))
    ]
    assert len(healths) > 5 and healths == sorted(healths, reverse=True)
    assert "Tunnels & Trolls" in screen.press("<ctrl+g>").rows[0]


def test_an_abandoned_library_form_can_be_brought_back():
    screen = home("l<ctrl+n>weapon\nPike\x1b")
    assert "not saved" in screen and "Pike" in screen.press("<ctrl+u>")


def test_a_bad_entry_is_listed_with_its_problem_and_text_stays_text():
    weapons = [{"name": "[b]Odd[/b]", "damage": "lots"}]
    write(places.library() / "mine.toml", {"rules": "terrisi", "weapon": weapons})
    screen = home("l")
    assert "[b]Odd[/b]" in screen.rows[3] and "lots" in screen


def test_an_encounter_is_built_measured_and_started(prepared):
    screen = home("e<ctrl+n>\nLair\n")
    assert "Add a foe" in screen
    screen.press("giant rat\n").until("from 400 fights")
    assert "all but sure to win" in screen
    screen.press("<left>ogre\n\n\n<right><ctrl+k><ctrl+t>asleep\nwolf\n").until("from 400 fights")
    assert int(re.search(r"win <?(\d+)%", screen.text)[1]) < 20
    screen.press("<ctrl+s>")
    assert "as it stood after Toll bridge" in screen and "press H: Ogre 1" in screen
    lair = shown("lair")
    assert [one["name"] for one in lair["combatants"] if one["hidden"]] == [
        f"Ogre {n}" for n in (1, 2, 3, 4)
    ]
    assert "Wolf" in lair and screen.session.fight.everyone["d"].sheet.notes == "asleep"


def test_looking_at_a_hand_written_encounter_leaves_it_alone_and_an_edit_keeps_comments():
    text = '# For Friday\nrules = "terrisi"\n\n[[combatant]]\nfrom = "orc"  # the boss\n'
    path = write(places.encounters() / "friday.toml", text)
    screen = home("e\n<down><up>")
    assert path.read_text() == text and "chooses the party" in screen
    screen.press("\n")
    assert path.read_text() == text + "count = 2\n"
    screen.press("<ctrl+u>")
    assert path.read_text() == text


def test_settings_reach_the_next_new_fight():
    screen = home("o\ntable\nmorale target\n2\n")
    assert (config.load().dice, config.load().settings) == (
        "table",
        {"terrisi": {"morale_target": 2}},
    )
    assert (
        "99" in screen.press("\n99\n") and config.load().settings["terrisi"]["morale_target"] == 2
    )
    screen.press("\x1b\x1b\x1bn\n\n")
    assert (screen.session.mode, screen.session.fight.settings.morale_target) == ("table", 2)


def test_an_encounter_is_measured_and_started_in_a_real_terminal(prepared):
    with Terminal() as terminal:
        terminal.sees("Encounters").send("e").sees("The old mill").send("\r")
        terminal.sees("from 400 fights").send("\x13").sees("Turn order", "Goblin 3")
        terminal.send("\x03")
        assert terminal.ends() == 0


def test_one_key_sets_a_count_for_the_chance_that_is_wanted(monkeypatch):
    monkeypatch.setattr("affray.forecasting.balancing.FIGHTS_A_COUNT", (40, 120))
    affray("party", "Crows", "--rules", "tnt", "add Ada con 40 st 20 weapons Broadsword player")
    path = write(places.encounters() / "den.toml", 'rules = "tnt"\nparty = "Crows"\n')
    screen = Screen(routes.OneEncounter(path), (120, 40)).press("gob<ctrl+b>")
    assert "from 1 to 100" in screen.press("x\n")
    screen.press("\b90\n").until("× Goblin: the party wins").until("a death")
    found = affray("balance", "den", "--vary", "gob", "--win", 90, "--seed", 0, "--json").out
    ((sheet, count, _),) = encounters.load(path).combatants
    assert (sheet.name, count) == ("Goblin", json.loads(found)["count"])
    assert "Finding how many" in screen.press("<ctrl+b>\n")
    assert "Finding how many" not in screen.press("\x1b") and "Difficulty" in screen


def test_the_builder_searches_and_sorts_by_rating_and_gives_the_books_budget():
    affray("party", "Crows", "--rules", "5e", "generate Ada wizard 3", "generate Bo fighter 3")
    path = write(places.encounters() / "den.toml", 'rules = "5e"\nparty = "Crows"\n')
    screen = Screen(routes.OneEncounter(path)).press("<ctrl+o>")
    assert re.search(r"Baboon +0 +beast", screen.text)
    screen.press("undead cr 1")
    assert "Ghoul" in screen and "Specter" in screen and "Skeleton" not in screen
    screen.press("\n").until("200 XP: low by the book (low ≤300, moderate ≤450, high ≤800)")
    assert "Zombie" in screen.press("cr 1/4-1/2 und") and "Specter" not in screen
    screen.press("<ctrl+g>").until("The party holds back")
    assert encounters.load(path).settings == {"hold_back": True}


def test_the_library_shows_sorts_and_searches_ratings_of_yours_too():
    entries = [
        {"name": "Bog ogre", "from": "Ogre"},
        {"name": "Eel", "text": "Cr: 0.5\nType: beast"},
    ]
    write(places.library() / "5e/mine.toml", {"combatant": entries})
    affray("new", "f", "--rules", "5e")
    screen = home("l")
    assert re.search(r"Bog ogre +2 +giant", screen.text) and re.search(
        r"Eel +1/2 +beast", screen.text
    )
    assert "Tarrasque" in screen.press("cr 30") and "1 of" in screen
    assert "Aboleth" not in screen.press("\x1b<ctrl+o>chall\n") and "Baboon" in screen


DEN = 'rules = "terrisi"\n\n[[combatant]]\nfrom = "Goblin"\n'


def den(text=DEN):
    path = write(places.encounters() / "den.toml", text)
    return path, home("e\n")


@pytest.mark.parametrize("key", ["<left>", "<right>", "<ctrl+k>", "<ctrl+t>"])
def test_a_row_that_was_changed_elsewhere_is_left_alone(key):
    path, screen = den()
    path.write_text(edited := DEN.replace("Goblin", "Orc"))
    assert "changed elsewhere" in screen.press(key) and path.read_text() == edited
    assert "1 ×" in screen.row("Orc  ")


def test_the_arrows_mend_a_search_and_removing_a_row_is_said():
    path, screen = den()
    assert screen.press("gbl<left><left>o").top.search.value == "gobl" and path.read_text() == DEN
    assert "Removed Goblin" in screen.press("\x1b<left>")


def test_a_new_row_goes_above_the_comment_that_heads_the_settings():
    settings = "\n# House rules\n[settings]\nmorale_target = 3\n"
    path, screen = den(DEN + settings)
    screen.press("ogre\n")
    assert path.read_text() == DEN + '\n[[combatant]]\nfrom = "Ogre"\n' + settings


def test_undo_in_an_encounter_stays_inside_it():
    screen = home("e<ctrl+n>terr\nLair\nogre\n<ctrl+u><ctrl+u>")
    assert "nothing to undo here" in screen and len(encounters.files()) == 1
    assert "Undid: create Lair" in screen.press("\x1b<ctrl+u>") and not encounters.files()


def test_a_foe_that_cannot_be_added_is_still_saved():
    path, screen = den()
    screen.press("<ctrl+n>Zog")
    path.write_text("[")
    assert "Saved Zog" in screen.press("\n") and "den.toml" in screen


def test_making_a_party_can_be_undone():
    screen = home("p<ctrl+n>terr\nCrows\n\x1b")
    assert "Undid: create Crows" in screen.press("<ctrl+u>") and not parties.names()


def test_a_party_is_not_renamed_to_its_own_name_and_its_encounters_are_named(prepared):
    screen = home("p<ctrl+r>\n")
    assert "already called" in screen
    assert "need another party: The old mill" in screen.press("\x1b<ctrl+d>")


def test_a_party_in_a_spreadsheet_is_listed_and_renamed():
    write(places.parties() / "crows.csv", "name\nAda\n")
    screen = home("p")
    assert "a spreadsheet" in screen.row("crows  ")
    screen.press("<ctrl+r>Rooks\n")
    assert parties.file_of("rooks").read_text() == "name\nAda\n" and parties.names() == ["rooks"]


def test_nobody_means_no_party_even_if_the_encounter_names_one(prepared):
    screen = home("nterr\nnobody\nold mill\n\n")
    assert not any(one.sheet.player for one in screen.session.fight)


def test_a_library_form_starts_from_the_file_as_it_now_is():
    path = write(places.library() / "terrisi/a.toml", '[[combatant]]\nname = "Zog"\n')
    screen = home("l")
    path.write_text(path.read_text() + "wounds = 37\n")
    assert "37" in screen.press("\n")


def test_a_library_form_follows_a_change_to_what_the_entry_is_made_from():
    write(places.library() / "terrisi/a.toml", '[[combatant]]\nname = "Aog"\nfrom = "Zug"\n')
    path = write(places.library() / "terrisi/b.toml", '[[combatant]]\nname = "Zug"\n')
    screen = home("l")
    path.write_text(path.read_text() + "wounds = 37\n")
    assert "37" in screen.press("\n")


def test_an_entry_that_was_deleted_elsewhere_leaves_the_list():
    zug = '[[combatant]]\nname = "Zug"\n'
    path = write(places.library() / "terrisi/a.toml", zug.replace("u", "o") + zug)
    screen = home("l")
    path.write_text(zug)
    assert "Edit" not in screen.press("\n").rows[0]
    assert "Edit Zug" in screen.press("\n").rows[0]


def test_a_number_that_is_typed_and_taken_back_changes_nothing():
    library = UserLibrary(game := game_named("tnt"))
    draft = SheetDraft.for_editing(
        library, ada := library.read(game.sheet, {"name": "Ada", "xp": 2500})
    )
    for typed in (f"{ada.level}1", f"{ada.level}"):
        draft.write(("level",), game.sheet, shapes(game.sheet)["level"], typed)
    assert draft.sheet.xp == 2500 and not draft.is_changed


def test_a_fault_in_the_config_is_said_once():
    write(places.config(), "dice = 3\n")
    assert home("o").resize(90, 30).text.count("dice:") == 1
