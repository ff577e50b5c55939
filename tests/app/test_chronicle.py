"""What a chronicle tells of the times between fights."""

import os
import re
import shutil
from html import unescape

import pytest

from affray.export import documents
from affray_rules.games import TITLES, game_named
from affray_saves.content.config import Config
from affray_saves.party import parties, records
from affray_saves.play import starting
from affray_saves.play.party_session import PartySession
from support.fights import ROOT, Play, write


def between(*commands):
    with PartySession.of("Band") as session:
        Play(session, "app").do(*commands)


def found(rules):
    with PartySession.of("Band", game_named(rules)) as session:
        Play(session, "app").do("add Ari player", "add Bo player")


def fight(title, *commands):
    with starting.new_fight(starting.FightSetup(party="Band", title=title), Config()) as session:
        Play(session, "app").do("add Goblin", "start", "end", *commands)
        return session.file.path


def chronicle(form="md", players=False, evening=False):
    return documents.format_chronicle(records.read("Band"), form, players, evening)


def outline(**how):
    """The headings and the bullets of the story."""
    return re.findall("^(?:###|-) (.*)", chronicle(**how).partition("## Totals")[0], re.M)


@pytest.mark.parametrize("rules", TITLES)
def test_what_happens_between_fights_is_told_in_its_place(rules):
    found(rules)
    fight("Ford", "loot Ari ruby", "sleep")
    between("loot Ari rope", "loot Ari torch", "loot Bo gem", "undo", "hand Ari ruby Bo")
    between("share party 101", "hurt Bo 1", "coin Bo -5", "sleep", "rest 2", "sleep")
    fight("Mill")
    between("coin party 3", "drop Ari rope", "rename Bo Bram")
    story = [
        *("Before the first fight", "Ari joins the party.", "Bram joins the party."),
        *("Fight 1: Ford", "Ari gets ruby."),
        *("Between fights", "A night passes.", "Ari gets rope and torch."),
        *("Ari hands ruby to Bram.", "Ari and Bram share 101 coin.", "Bram pays 5 coin."),
        *("2 nights pass.", "Fight 2: Mill"),
        *("Since the last fight", "Ari and Bram each gain 3 coin.", "Ari parts with rope."),
    ]
    assert outline() == story
    for_players = [each for each in outline(players=True) if not each.startswith("Round ")]
    assert for_players == [each.removesuffix(": Ford").removesuffix(": Mill") for each in story]
    assert re.findall("<(?:h3|li)>(.*)<", unescape(chronicle("html")))[: len(story)] == story


def test_the_players_chronicle_has_their_story_and_no_plan_title_or_side_of_the_gms():
    found("freeform")
    fight("SECRET ford", "set Goblin side SECRET", "hurt Ari 6", "hurt Goblin 99")
    fight("SECRET mill", "title The mill", "hurt Bo 1")
    fight("SECRET cave").unlink()
    with starting.new_fight(
        starting.FightSetup(party="Band", title="SECRET spy"), Config()
    ) as plan:
        plan.run("hurt Ari 1")
    for form in ("md", "html"):
        told = chronicle(form, players=True)
        assert "SECRET" not in told and "Fight 3" not in told and "Fight 2: The mill" in told
        assert "Ari takes 6 damage. Goblin dies." in told
    assert "SECRET spy" in chronicle()


@pytest.mark.parametrize(
    ("rules", "commands", "told"),
    [
        ("terrisi", ["loot Ari Mend"], "Ari learns Mend."),
        ("terrisi", ["loot Ari Mend", "award Ari Mend 10"], "Ari raises Mend to level 2."),
        (
            "terrisi",
            ["award Ari ws 28"],
            "Ari raises WS from 5 to 6 and now has 3 points toward WS.",
        ),
        ("terrisi", ["set Ari skills.climb 30"], "Ari raises climb to 30%."),
        ("terrisi", ["set Ari weapons.1.runes Keen"], "Ari adds the Keen rune to Weapon."),
        ("tnt", ["award Ari 400"], "Ari reaches level 2 and earns 400 XP."),
        ("tnt", ["award Ari 400", "levelup Ari st"], "Ari raises ST from 10 to 12."),
        ("5e", ["generate Wren wizard 5", "levelup Wren"], "Wren reaches level 6, raises max HP"),
    ],
)
def test_each_games_own_gains_are_told(rules, commands, told):
    found(rules)
    between(*commands)
    assert outline()[-1].startswith(told)


@pytest.mark.parametrize(
    ("rules", "award"), [("terrisi", "award Ari ws 40"), ("tnt", "award Ari 40")]
)
def test_experience_awarded_in_a_fight_is_in_the_totals(rules, award):
    found(rules)
    fight("Ford", award)
    assert re.search(r"^\| Ari .* 40 \|$", chronicle(), re.M)


@pytest.mark.parametrize("rules", TITLES)
def test_an_ambush_and_a_wave_are_told_but_a_hidden_latecomer_only_to_the_gm(rules):
    found(rules)
    with starting.new_fight(starting.FightSetup(party="Band"), Config()) as session:
        play = Play(session, "app").do("add Goblin", "add Wolf 2 arrives 2", "surprise party")
        play.do("start")
        while session.fight.round < 2:
            play.do("next")
        play.do("add Bandit hidden", "end")
    for told, verb, latecomers in (
        (chronicle(), "face", "Wolf ×2 and Bandit"),
        (chronicle(players=True), "meet", "Wolf ×2"),
    ):
        assert f"Ari and Bo {verb} Goblin. Ari and Bo are surprised." in told
        assert f"In round 2, {latecomers} arrive" in told


def test_the_players_are_told_no_experience_no_note_and_nothing_of_the_hidden():
    found("tnt")
    between("add Spy player hidden", "loot Spy poison", "hand Spy poison Ari", "award Ari 400")
    between("note Ari cursed", "log the well is haunted", "share * 100")
    assert "Spy hands poison to Ari." in outline()
    assert outline(players=True)[3:5] == ["Ari gets poison.", "Ari reaches level 2."]
    assert not re.search("Spy|XP|cursed|haunted|100", chronicle(players=True))


def test_an_evening_begins_with_what_led_up_to_it_and_a_lost_fight_takes_nothing_along():
    found("freeform")
    old = fight("Ford")
    between("loot Ari rope")
    fight("Mill")
    between("loot Bo gem")
    os.utime(old, (0, 0))
    assert outline(evening=True) == [
        *("Before the first fight", "Ari gets rope.", "Fight 1: Mill"),
        *("Since the last fight", "Bo gets gem."),
    ]
    old.unlink()
    assert outline()[3:5] == ["Ari gets rope.", "Fight 1: Mill"]


def test_correcting_an_old_fight_moves_nothing():
    found("freeform")
    old = fight("Ford")
    fight("Mill")
    with starting.Session.open(old) as session:
        session.run("coin Ari 5")
    between("loot Bo gem")
    assert outline()[3:] == [
        *("Fight 1: Ford", "Ari gains 5 coin.", "Fight 2: Mill"),
        *("Since the last fight", "Bo gets gem."),
    ]


def test_editing_a_new_partys_file_is_no_deed():
    sheets = 'rules = "terrisi"\n[[combatant]]\nname = "Ari"\nplayer = true\nws = {}\n'
    path = write(parties.usual_record("Band").with_suffix(".toml"), sheets.format(5))
    records.read_and_record("Band")
    write(path, sheets.format(6))
    assert not outline()


def test_a_record_of_an_earlier_format_is_told(home):
    shutil.copytree(ROOT / "tests/saves/home-of-format-2", home, dirs_exist_ok=True)
    told = documents.format_chronicle(records.read("gulls"), "md", players=False)
    assert "### Since the last fight\n\n- Edda gets net.\n" in told
