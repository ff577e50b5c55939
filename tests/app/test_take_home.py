import re
from contextlib import suppress
from html import unescape
from random import Random

import pytest

from affray.export import chronicle, markdown, report, sheets
from affray_rules.engine.model import Count, Name
from affray_rules.errors import Refusal
from affray_rules.games import TITLES, game_named
from affray_rules.readers.chronicle import totals
from affray_rules.readers.players.view import players_view
from affray_rules.readers.summary import summarise
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.play import starting
from affray_saves.play.corrections import CORRECTIONS
from support.fights import (
    LONG,
    ODD_NAMES,
    Play,
    freeform,
    lined_up,
    mail,
    played_demo,
    terrisi,
    tnt,
)
from support.monkey import random_command

pytestmark = pytest.mark.slow

FORMS = ("md", "html")


def saved(session):
    return loading.load(session.file.path)


def after(play):
    return Play(starting.new_fight(starting.FightSetup(after=play.session.file.path), Config()))


def sheet(play, players=False):
    return sheets.format_sheets("Band", play.fight, "md", players)


def story(*plays, players=False, missing=()):
    fights = [saved(play.session) for play in plays]
    return chronicle.format_chronicle("Band", fights, missing, "md", players)


def test_a_sheet_has_attributes_wear_and_points_but_no_passing_condition():
    own = {"spells": ["Ember"], "skills": {"climb": 30}, "points": {"ws": 3}, "drain": 2, "hurt": 4}
    text = sheet(terrisi(A=mail(wear=2) | own).do("condition A slow 2 ws -2"))
    for words in ("Strength: 7 (now 5)", "Weapon skill: 3\n", "Health: 16 of 20", "Broadsword: +7"):
        assert words in text
    for words in ("Mail: +3, 3 HP (5 HP when new)", "Ember: level 1", "climb: 30%", "WS: 3 of 20"):
        assert words in text


def test_a_sheet_shows_the_way_to_the_next_level():
    text = sheet(tnt().do("award A 400"))
    assert "To level 3: 400 of 1,000 xp" in text
    assert "Level 2: a raise to choose" in text


def test_a_bonus_on_a_sheet_has_its_sign():
    assert "STR save: +6" in sheet(lined_up("5e", A={"saves": {"str": 6}}))


def test_a_sheet_is_in_words_and_says_nothing_of_what_they_lack():
    own = {"weapons": ["Crossbow"], "loot": ["torch", "torch"], "notes": "cursed\nowes 5"}
    text = sheet(terrisi(A=own))
    for words in ("2 shots from STR 9", "- torch ×2\n", "cursed\n\nowes 5"):
        assert words in text
    assert not re.search("fear|Shield", text)
    assert "Causes fear: 3" in sheet(terrisi(A={"fear": 3}))


def test_a_sheet_has_its_formulas_worked_out():
    text = sheet(lined_up("5e").do("generate Wren wizard 5"))
    for words in ("Dagger: +4 1d4+1", "cantrip, +7 2d10 fire", "Level 3 slots: 2 of 2 left"):
        assert words in text
    assert not re.search(r"proficiency|caster_level|Temporary|\\", text)


def test_who_gets_a_sheet():
    party = {name: {"player": True} for name in "CDE"} | {"F": {"player": True, "hidden": True}}
    play = terrisi(A={"notes": "cursed"}, **party).do("remove C", "dismiss D", "hurt E 20")
    assert re.findall("^## (.*)", sheet(play), re.M) == [
        "A",
        "C (benched)",
        "E (dead)",
        "F (hidden)",
    ]
    assert "cursed" in sheet(play)
    assert not re.search("cursed|## F|hidden", sheet(play, players=True))


def test_a_new_field_appears_by_itself():
    class Richer(game_named("freeform").shelves["combatant"]):
        pennies: Count = 0
        trinkets: tuple[Name, ...] = ()

    play = freeform()
    play["A"].sheet = Richer(name="A", player=True, pennies=12, trinkets=("Opal",))
    assert "Pennies: 12" in sheet(play)
    assert "### Trinkets\n\n- Opal" in sheet(play)


@pytest.mark.parametrize("name", [*ODD_NAMES, "<script>x</script>", "a|b"])
def test_users_text_stays_text(name):
    play = terrisi(**{name: {"player": True, "notes": name} | mail(name=name)}).do("hurt @c 12")
    for write in (
        lambda form: sheets.format_sheets(name, play.fight, form, False),
        lambda form: chronicle.format_chronicle(name, [saved(play.session)], [name], form, False),
    ):
        page, text = write("html"), write("md")
        assert name in unescape(page)
        assert not re.search(r"<script|<link|<img|url\(|@import", page)
        assert name not in text.replace(markdown.escape(name), "")


@pytest.mark.parametrize("rules", ["terrisi", "tnt"])
def test_totals_agree_with_the_summary_and_add_up(rules):
    history = played_demo(rules).history
    records = [record for record in summarise(history).records if record.one.sheet.player]
    assert {row[0]: row[3:] for row in totals([history]).rows} == {
        record.one.name: record.cells()[:-1] for record in records
    }
    assert {row[0]: row[3] for row in totals([history, history]).rows} == {
        record.one.name: str(2 * record.totals["dealt"]) for record in records
    }


def test_a_member_is_followed_through_renaming_benching_and_undoing():
    first = freeform(C={"player": True}).do("hurt B 10", "hurt A 7", "hurt A 1", "undo", "end")
    second = after(first).do("rename A Ari", "remove C", "add A player initiative 5")
    second.do("start", "hurt Ari 1")
    assert totals([first.session.history, second.session.history]) == (
        ["name", "fights", "felled", "dealt", "taken"],
        [["Ari", "2", "1", "10", "8"], ["C", "1", "0", "0", "0"], ["A", "1", "0", "0", "0"]],
    )
    text = story(first, second, missing=["The ford"])
    assert "Ari and C face B. In round 1, Ari kills B." in text
    assert "Hardest blow: 10 to B (fight 1" in text
    assert "Closest call: 2 of 10 health left (fight 2" in text
    assert "leave out 1 fight that cannot be found:\n\n- The ford" in text


def test_a_newcomer_does_not_inherit_the_record_of_the_dead():
    first = terrisi().do("rename A Ari", "hurt Ari 20", "end")
    second = after(first).do("add A player wounds 9")
    histories = [first.session.history, second.session.history]
    assert [row[:2] for row in totals(histories).rows] == [["Ari", "1"], ["A", "0"]]
    assert [row[0] for row in totals(histories[1:]).rows] == ["A"]


def test_the_players_are_not_told_who_struck_from_hiding():
    play = terrisi(B={"hidden": True, "name": "Lurker"}, C={})
    play.session.mode = "app"
    play.do("set Lurker ws 30", "set A wounds 1", "attack Lurker A", "round")
    assert "Lurker kills A" in story(play)
    assert "Lurker" not in story(play, players=True)
    assert "Dead: A." in story(play, players=True)


def test_recovering_is_no_gain_and_dying_is_no_close_call():
    play = tnt(A={"hurt": 5}, C={"player": True}).do("heal A 5", "award A 20", "hurt C 20")
    assert "- A earns 20 XP.\n" in story(play)
    assert "Closest" not in story(play)
    assert "XP" not in story(play, players=True)


@pytest.mark.parametrize("form", FORMS)
def test_nothing_to_tell_is_said(form):
    assert "no fights" in chronicle.format_chronicle("Band", [], [], form, False)
    assert "no player" in sheets.format_sheets(
        "Band", freeform().do("dismiss A").fight, form, False
    )


def test_the_players_chronicle_is_the_same_whatever_a_foes_numbers():
    weak, strong = (freeform(B={"hp": hp}).do(f"hurt B {hp}", "end") for hp in (11, 47))
    assert story(weak) != story(strong)
    assert story(weak, players=True) == story(strong, players=True)


@pytest.mark.parametrize("seed", range(100 if LONG else 3))
@pytest.mark.parametrize("rules", TITLES)
def test_the_players_get_no_secret_from_a_random_fight(rules, seed):
    random, session = Random(seed), starting.demo(rules)
    for command in ("add goblin hidden side Zzside", "add goblin player hidden"):
        session.run(command)
    secret = list(session.fight.everyone)[-2:]
    for tag in secret:
        session.run(f"rename @{tag} Zz{tag}")
    session.run("set @a notes Zznote")
    session.run("note @a Zzaside")
    set_up = session.history.position
    for _ in range(120):
        with suppress(Refusal):
            name, *words = (command := random_command(session, random)).split()
            if name in CORRECTIONS and int(words[0]) <= set_up:
                continue  # It could unmake the secrets.
            session.run(command)
            # A secret that the GM gives away is no longer one.
            everyone = session.fight.everyone.values()
            if any(one.name.startswith("Zz") and not one.sheet.hidden for one in everyone):
                session.run("undo")
    fight, fights = session.fight, [saved(session)]
    seen = {one.name for one in players_view(session.history).order}
    unseen = [c.name for c in fight if c.sheet.hidden and len(c.name) > 5]
    unseen = [name for name in unseen if not any(name in other for other in seen)]
    for form in FORMS:
        told = chronicle.format_chronicle("Band", fights, [], form, True)
        assert not re.search("Zz|dealt|Hardest", told)
        assert "XP" not in re.sub("Round [0-9]+.*", "", told)  # The story has what the GM awards.
        assert not [name for name in unseen if name in told]
        assert "Zz" not in sheets.format_sheets("Band", fight, form, True)
        assert "Zz" in chronicle.format_chronicle("Band", fights, [], form, False)


def test_the_same_turning_point_in_two_rounds_is_told_in_each():
    play = freeform()
    for _ in range(2):
        play.do("hurt A 99", "heal A 200", "round")
    told = report.for_the_gm(play.session.saved).turning_points
    assert told == ["Round 1: A is dying", "Round 2: A is dying"]
