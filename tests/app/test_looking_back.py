"""Review, the summary, exports and the players' view."""

import csv
import io
import re
from collections import Counter
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from affray import routes
from affray_rules.readers.summary import summarise
from affray_saves.fights import catalog, loading
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.play import starting
from support.fights import ROOT, Play, freeform, new, played_demo, terrisi
from support.screens import Screen, demo, live
from support.shell import affray

pytestmark = pytest.mark.slow


def review(path, size=(80, 24)):
    return Screen(routes.Review(loading.load(path), path), size)


@pytest.mark.parametrize("rules", ["terrisi", "tnt", "freeform"])
def test_review_shows_the_live_state_at_every_step_and_never_writes(rules):
    session = starting.demo(rules)
    states = [session.history.at(0), session.fight.copy()]
    for command in ["next"] * 20 + ["hurt @a 2"] + ["next"] * 20:
        session.run(command)
        states.append(session.fight.copy())
    session.run("hurt @a 1")
    session.run("undo")
    before, screen = session.file.path.read_bytes(), review(session.file.path)
    for state in states:
        assert screen.top.fight == state
        screen.press("<right>")
    assert screen.top.fight == states[-1]
    assert session.file.path.read_bytes() == before


def test_moving_about_a_review(monkeypatch):
    monkeypatch.setattr("affray.screens.review.SECONDS_A_STEP", 999)
    screen = review(played_demo().file.path)
    assert "Ilse is frozen" in screen.press("t")
    assert "Goblin 1 is dead" in screen.press("t") and "*" in screen.row("◇ Goblin 1")
    assert "Round 3" in screen.press("r").rows[1]
    assert "Round 2" in screen.press("R").rows[1]
    assert "The fight is over" in screen.press("<end>")
    assert "Old hide breaks" in screen.press("/OLD HIDE BREAKS\n")
    assert "does not have" in screen.press("/dragon\n")
    assert "step 0 of" in screen.press("<home>") and set("!»#†") <= set(screen.rows[-2])
    screen.press(" ").wait(screen.top.advance)
    assert "playing · step 1" in screen
    assert "review" in screen.press(" ").rows[0]


def test_a_fork_plays_on_with_other_dice_and_leaves_the_original():
    path = played_demo().file.path
    before = path.read_bytes()
    session = review(path).press("rrf").session
    assert session.fight.round == 2 and session.saved.header.seed != 7
    session.run("round")
    assert path.read_bytes() == before
    assert [fight.title for fight in catalog.saved_fights()] == ["Ambush at the ford (what if)"]


@pytest.mark.parametrize("rules", ["terrisi", "tnt", "freeform"])
def test_each_example_is_finished_and_its_summary_equals_its_log(rules):
    history = loading.load(ROOT / f"saves/examples/{rules}.toml").history
    told = [said for step in history.in_effect for _, said, _ in step.log_lines]
    log = "\n".join("".join(span.text for span in said).strip() for said in told)
    assert history.now.ended and history.now.winner
    lost = Counter()
    for name, amount in re.findall(r"^(.+) loses (\d+):", log, re.MULTILINE):
        lost[name] += int(amount)
    records = summarise(history).records
    assert +Counter({r.one.name: r.totals["taken"] for r in records}) == lost != {}
    for record in records:
        name = record.one.name
        assert record.totals["hits"] == len(re.findall(f"^{name} hits ", log, re.MULTILINE))
        assert record.health[-1] == (0 if record.one.gone else max(0, record.one.health))


def test_the_summary_of_known_dice():
    play = terrisi(B={"armor": ["Mail"]}).do("attack A B", "attack B A", "round", A="666", B="111")
    a, b = summarise(play.session.history).records
    assert (a.cells()[:5], b.cells()[:5]) == (["9", "0", "0", "1", "0"], ["0", "9", "3", "0", "1"])
    # A die averages 1/2 with variance 11/12, so three sixes are 4.5 over, in 1.66s.
    assert (round(a.luck, 2), round(b.luck, 2)) == (2.71, -2.71)


def test_one_key_reviews_a_live_fight_and_shows_its_summary():
    screen = demo().press("rvs")
    assert "luck" in screen and "▇▆" in screen.row("◆ party")
    assert screen.press("\x1bq ").last_command == "next"


def test_saved_fights_are_filtered_previewed_opened_and_recovered():
    affray("new", "Crypt", "--rules", "tnt")
    affray("new", "Bridge")
    affray("do", "Bridge", "add ogre", "add orc")
    screen = Screen(routes.Home()).press("sogre")
    assert "Others: Ogre, Orc" in screen and "22/22" in screen and "Crypt" not in screen
    assert "review" in screen.press("\t").rows[0]
    path = places.fights() / "bridge.toml"
    path.write_bytes(path.read_bytes()[:-200])
    assert "damaged" in screen.press("q\x1bbri")
    assert "Recovered 1 step" in screen.press("\n")


NASTY = [
    "<script>alert(1)</script>",
    "=1+1",
    "[x](http://a.example) **b** | `c`",
    "- 1. # www.a.example",
]


@pytest.fixture
def nasty():
    play = freeform()
    play.session.mode = "app"
    for name in NASTY:
        play.do(f'add "{name}" hp 3 side "{name}"', f"log {name}")
    return play.session.file.path


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("form", ["md", "html"])
def test_names_and_notes_stay_text_in_pages(nasty, form):
    out = affray("export", nasty, "--format", form).out
    page = Tags(MarkdownIt("gfm-like").render(out) if form == "md" else out)
    assert not page.tags & {"script", "a", "strong", "code", "ol", "link", "img"}
    assert all(f"{name} joins" in page.text and f"Note: {name}" in page.text for name in NASTY)
    assert "table" in page.tags and ("svg" in page.tags) == (form == "html")


def test_csv_has_a_row_for_each_roll_and_no_formula(nasty):
    rows = list(csv.DictReader(io.StringIO(affray("export", nasty, "--format", "csv").out)))
    assert [row["who"] for row in rows] == [NASTY[0], "'=1+1", NASTY[2], f"'{NASTY[3]}"]
    assert all(row["faces"] == row["result"] for row in rows)


def watch(play, size=(100, 40)):
    return Screen(routes.Watch(Follower(play.session.file.path)), size)


def test_secrets_show_neither_to_watchers_nor_in_a_players_export():
    orc = {"wounds": 777, "notes": "SECRET", "weapons": [{"name": "SECRET", "damage": 0}]}
    lurker = {"hidden": True, "side": "SECRET", "wounds": 3}
    play = terrisi(A={"notes": "SECRET"}, B=orc | {"armor": ["Mail"]}, Lurker=lurker)
    play.do("log SECRET", "condition B SECRET", "attack A B", "thrust B A", "attack Lurker A")
    play.do("round", A="666 222", B="1111", Lurker="422").do("hurt Lurker 9", "dodge B")
    path = play.session.file.path
    views = [affray("export", path, "--players", "--format", f).out for f in ("md", "html", "csv")]
    for view in (watch(play).text, *views):
        body = re.sub(
            "<style>.*</style>|<svg.*</svg>|[0-9]+ [A-Z][a-z]+ [0-9]{4}", "", view, flags=re.S
        )
        assert "6 6 6" in body or "A rolls 6 successes and hits B" in body
        assert not re.search("SECRET|Lurker|77[07]|767|thrust|dodge|Mail|1 1 1 1|margin", body)
    assert "16/20" in watch(play) and re.search(" B +hurt", watch(play).text)


def test_on_a_hidden_monsters_turn_the_view_is_as_it_will_be_after_it():
    for hidden, turns_before in (("B", 1), ("A", 3)):
        play = freeform().do("round", f"hide {hidden}", *["next"] * turns_before)
        assert play.fight.active.name == hidden
        during = watch(play).text
        assert watch(play.do("next")).text == during


def test_the_view_follows_steps_undo_and_a_file_that_comes_and_goes():
    play = freeform()
    screen, path = watch(play), play.session.file.path
    for command, words in (("hurt B 5", "badly hurt"), ("next", "Now: B"), ("undo", "Now: A")):
        play.do(command)
        screen.wait(screen.top.poll)
        assert words in screen
    path.rename("away.toml")
    screen.wait(screen.top.poll)
    assert "waiting for the file" in screen and "Now: A" in screen


def test_review_of_a_reroll_sees_only_the_step_in_effect():
    session = starting.demo("terrisi")
    follower = Follower(session.file.path)
    Play(session, "app").do("next", "reroll")
    follower.read_new_steps()
    assert follower.saved.history.now == session.fight


def test_who_is_next_does_not_give_away_a_foes_order():
    play = terrisi(C={}).do("attack A B", "attack C A")
    assert watch(play.do("block B")).text == watch(play.do("attack B A")).text


def test_a_hidden_attacker_leaves_no_lines_and_a_hidden_winner_no_name():
    play = terrisi(B={"hidden": True, "side": "SECRET"}, A={"wounds": 1}).do("attack B A")
    view = watch(play.do("round", A="222", B="666").do("end"))
    assert "dead" in view and not re.search("rolls|loses|SECRET", view.text)


def players_see(play):
    exports = (affray("export", play.session.file.path, "--players", "--format", f) for f in FORMS)
    return watch(play).text + "".join(done.out for done in exports)


FORMS = ("md", "html", "csv")


def test_players_learn_only_names_that_they_could_have_seen():
    play = Play(new("freeform", {"A": {"initiative": 9}}), "app")
    play.do("add Vampire hp 9", "rename Vampire Stranger", "add Lich hp 9", "hurt Lich 1")
    assert not re.search("Vampire|Stranger|Lich", players_see(play))
    play.do("remove Lich", "start", "add Mummy hp 9", "hurt Mummy 1", "rename Mummy Beggar")
    seen = players_see(play)
    assert not re.search("Vampire|Lich|Mummy", seen)
    assert "Stranger" in seen and "Beggar is wounded" in seen


def test_the_numbers_of_copies_give_away_no_hidden_one():
    play = Play(new("freeform", {"A": {"initiative": 99}}), "app")
    play.do("add goblin 4", "hide goblin1", "hide goblin2", "hide goblin3", "start")
    assert set(re.findall("Goblin(?: [0-9])?", players_see(play))) == {"Goblin"}
    play.do("reveal goblin3", "hurt goblin3 1")
    assert set(re.findall("Goblin [0-9]", players_see(play))) == {"Goblin 2"}
    before = watch(play).text
    assert watch(play.do("rename goblin1 Boss")).text == before
    assert "Goblin 2 is wounded" in watch(play)
    assert "seen as Goblin 2" in live(play.session, (120, 40)).row("◇ Goblin 3")


def test_the_party_is_always_in_the_players_view_and_the_fallen_give_up_their_rows():
    play = freeform(B={"player": True}, C={"player": True}).do("add Rat 20 hp 1 init 25", "round")
    screen = watch(play.do(*["next"] * 9), (80, 24))
    assert screen.text.count("10/10") == 3 and "▶  Rat 9 " in screen
    assert "9 more foes" in screen
    screen = watch(play.do("hurt Rat* 1", "add Ogre init 1"), (80, 24))
    assert screen.text.count("10/10") == 3 and "unhurt" in screen and "20 fallen" in screen


def test_a_search_ignores_accents():
    screen = review(freeform(Éowyn={"initiative": 1}).session.file.path)
    assert '"eowyn": 1 of 1' in screen.press("/eowyn\n")


def test_the_summary_cuts_a_name_and_never_a_number():
    session = played_demo()
    session.run("rename @b Brother Aldous of the Long Road 2")
    session.run("set @a status unconscious")
    screen = Screen(routes.Summary(session.saved))
    for size in (80, 24), (120, 40):
        screen.resize(*size)
        for record, row in zip(summarise(session.history).records, screen.rows[3:], strict=False):
            assert row.split("│")[1].split()[-9:] == record.cells()
        assert re.search(r"◆ Brothe.*2 ", screen.text) and "unconscious" in screen
