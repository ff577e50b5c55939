"""The players' page in a real browser."""

import re
from contextlib import suppress
from random import Random

import pytest
from playwright.sync_api import expect

from affray.export import documents
from affray.page import address
from affray_rules.errors import Refusal
from affray_rules.games import SHIPPED
from affray_rules.text import plain
from affray_saves.party import records
from affray_saves.play import starting
from support import campaign
from support.fights import LONG, ROOT, Play, freeform, terrisi, weapon
from support.page import BROWSER, PHONE, TV, Proxy, Served, chromium
from support.shell import shown

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not BROWSER,
        reason="the players' page was not tried in a browser: no chromium is on the PATH",
    ),
]
expect.set_options(timeout=30_000)
HOSTILE = '<img src=x onerror="document.title=1"></b>&amp;' + "W" * 12
FITS = "document.documentElement.scrollWidth <= innerWidth"
# The texts of those matches that are not wholly in the viewport and in each box that clips them.
OUT_OF_VIEW = """selector => [...document.querySelectorAll(selector)].filter(element => {
  const own = element.getBoundingClientRect();
  const boxes = [{left: 0, top: 0, right: innerWidth, bottom: innerHeight}];
  for (let box = element.parentElement; box; box = box.parentElement) {
    if (getComputedStyle(box).overflowY !== "visible") boxes.push(box.getBoundingClientRect());
  }
  return !own.height || element.scrollHeight > element.clientHeight + 4 || boxes.some(box =>
    own.left < box.left - 1 || own.top < box.top - 1 ||
    own.right > box.right + 1 || own.bottom > box.bottom + 1);
}).map(element => element.textContent)"""
READ_TILES = """selector => Object.fromEntries([...document.querySelectorAll(selector)].map(
  tile => [tile.querySelector(".label").textContent, tile.querySelector(".figure").textContent]))"""
# What the page's scripts might reach for, that TVs of 2020 lack.
TOO_NEW = r"\?\.|\?\?|replaceChildren|replaceAll|\.at\(|\.flat|fromEntries|catch \{|findLast"
TOO_NEW_STYLE = r"[ ;]gap:|\b(min|max|clamp)\(|-(inline|block):|\binset:|:has\(|:is\(|anywhere|dvh"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    pages, errors = [], []

    def opened(served, size, scheme="dark", choosing=None):
        pages.append(page := browser.new_page(viewport=size, color_scheme=scheme))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Policy" in said.text and errors.append(said.text))
        page.on("request", lambda asked: served.address in asked.url or errors.append(asked.url))
        page.goto(served.address)
        if choosing:
            page.get_by_role("button", name=choosing).click()
        return page

    yield opened
    for page in pages:
        page.close()
    assert not errors


def catch_up(session, *pages):
    """Wait until the pages show the last step, which a title of its own marks."""
    session.run(f"title Step {session.history.position}")
    for page in pages:
        page.locator("#title").get_by_text(session.fight.title, exact=True).wait_for()


def choose(page, name):
    if page.locator("#change").is_visible():
        page.locator("#change").dispatch_event("click")
    page.get_by_role("button", name=name).dispatch_event("click")


def figures_in_show(rules, one, sheet_pane):
    """What each label on a card should say, by `affray show --json` and the GM's own panes."""
    stats = one["stats"]
    figures = {key.replace("_", " "): str(value) for key, value in stats.items()}
    figures |= {f"l{n} slots": figures[f"slots {n}"] for n in range(10) if f"slots_{n}" in stats}
    figures |= {piece["name"].lower(): str(piece["hp"]) for piece in one["armor"]}
    for label, pattern in (
        ("damage", r"Damage (\S+)"),
        ("target", r"Target (\d+)"),
        ("absorbs", r"absorbs (\d+)"),
        ("spell dc", r"Spells DC (\d+)"),
        ("armor", r"Toughness \S+ (\+\d+)"),
    ):
        found = re.search(pattern, sheet_pane)
        figures[label] = found[1] if found else {"absorbs": "0", "armor": "+0"}.get(label)
    if rules == "tnt":
        figures |= {"to hit": f"{stats['to_hit']}%", "adds": f"{stats['adds']:+}"}
    return figures


def panes_on(fight, one):
    panes = fight.game.panes
    cells = [
        cell for row in (*panes.brief_sheet(fight, one), *panes.armor(fight, one)) for cell in row
    ]
    return " ".join(plain(cell) for cell in cells if not hasattr(cell, "full"))


MISHAPS = {
    "terrisi": ("condition {} weak ws -2 str -1", "condition {} warded toughness +2", "hit {} 9"),
    "tnt": ("condition {} strong st +9 dex +4", "condition {} warded armor +3", "hit {} 9"),
    "5e": (
        "condition {} shielded ac +5",
        "condition {} clumsy dex -4",
        "temp {} 7",
        "use {} slots_1",
    ),
    "old-school": ("condition {} shielded ac +2", "temp {} 4"),
    "freeform": ("condition {} shielded ac +5", "temp {} 7"),
}
# Every card of that game has these, whatever else it has.
ALWAYS = {"terrisi": {"ws", "str", "armor"}, "tnt": {"to hit", "damage", "absorbs"}}


@pytest.mark.parametrize("seed", range(10 if LONG else 1))
def test_every_figure_on_a_card_is_the_one_that_show_has(open_page, seed):
    random = Random(seed)
    with Served() as served:
        page = open_page(served, PHONE, "light")
        expect(page.locator("#now")).to_have_text("Waiting for the game master")
        for rules in SHIPPED:
            session = starting.demo(rules)
            if rules == "5e":
                Play(session, "app").do("generate Cora cleric 5", "generate Wyn wizard 9")
            heroes = [one.name for one in session.fight if one.sheet.player]
            for hero in (*heroes, *random.sample(heroes, 2)):
                commands = (*MISHAPS[rules], "hurt {} 2", "next", "next", "round", "clear {}")
                for command in random.sample(commands, 4):
                    with suppress(Refusal):
                        session.run(command.format(hero))
                catch_up(session, page)
                choose(page, hero)
                one = shown(session.file.path)[hero]
                check_card(page, rules, one, panes_on(session.fight, session.fight[one["tag"]]))
                assert not page.evaluate(OUT_OF_VIEW, "#now, #card, #latest")
        assert page.evaluate("getComputedStyle(document.body).color") == "rgb(36, 31, 23)"


def check_card(page, rules, one, sheet_pane):
    right = figures_in_show(rules, one, sheet_pane)
    tiles = {
        k.lower().replace("-", " ").removesuffix(" in melee"): v
        for k, v in page.evaluate(READ_TILES, "#card .tiles li").items()
    }
    assert {k: v.partition("/")[0] for k, v in tiles.items()} == {k: right[k] for k in tiles}
    slots = {key for key in right if re.fullmatch("l[0-9] slots", key)}
    armor = {piece["name"].lower() for piece in one["armor"] if piece["hp"] is not None}
    assert tiles.keys() >= ALWAYS.get(rules, {"ac"}) | slots | armor
    card = page.locator("#card").text_content()
    assert f" {one['health']}/{one['health_max']}" in card
    assert all(name in card for name in one["conditions"])
    temporary = re.search(r"\+(\d+) temp HP", card)
    assert (int(temporary[1]) if temporary else 0) == one["stats"].get("temp_hp", 0)
    # The whole sheet, below, has the same figures under their long names.
    sheet = page.evaluate(READ_TILES, "#sheet .tiles li")
    for label, key in LONG_NAMES.get(rules, {"Armor class": "ac"}).items():
        assert sheet[label] == right[key], label


LONG_NAMES = {
    "terrisi": {"Strength": "str", "Toughness": "toughness"},
    "tnt": {"Strength": "st", "Dexterity": "dex", "Magic": "mag"},
}


def crowd():
    play = Play(starting.demo("5e"), "app").do("remove Maren", "remove Tobble", "remove Yseult")
    for calling in ("wizard", "cleric", "paladin", "sorcerer", "druid", "monk"):
        play.do(f'generate "{calling.title():W<30}" {calling} 20')
    for letter in "abcdefghijklmnopqrst":
        play.do(f'add "Foe {letter:m<26}" hp 999 init 1d20')
    play.do("round", "temp Wizard* 12", "add goblin 60")
    for condition in ("poisoned", "frightened", "prone", "blessed attack +1d4 save +1d4"):
        play.do(f"condition party {condition}")
    return play


def test_nothing_that_must_be_seen_is_out_of_view_in_a_crowd_and_a_tvs_type_holds_still(open_page):
    play = crowd()
    with Served() as served:
        phone, tv = open_page(served, PHONE, choosing="Wizard"), open_page(served, TV)
        sizes = set()
        for command in (
            "cast Wizard* Fireball Foe*,party",
            *["next"] * 5,
            "hurt Foe* 999",
            "round",
        ):
            catch_up(play.do(command).session, phone, tv)
            state = served.state
            on_a_phone = "#now, #wanted, #card, #card .tiles li, #latest"
            on_a_tv = "#now, .member .name, .member .figure, #order li, #story p:first-of-type"
            assert not phone.evaluate(OUT_OF_VIEW, on_a_phone) + tv.evaluate(OUT_OF_VIEW, on_a_tv)
            assert phone.evaluate(FITS) and tv.locator(".member").count() == 6
            marked = tv.locator("#order .now .name, #order .next .name").all_text_contents()
            assert set(marked) == {state["active"], state["next"]}
            assert phone.locator("#latest").text_content().endswith(state["latest"][-1])
            sizes.add(tuple(tv.evaluate(TYPE_SIZES)))
        assert len(sizes) == 1
        play.do(*(f"add Hireling{number} player" for number in range(18)))
        catch_up(play.session, tv)
        assert tv.locator(".member").count() == 24 and not tv.evaluate(OUT_OF_VIEW, on_a_tv)


TYPE_SIZES = """["#now", ".member .name", "#order .name", "#story p:last-of-type"].map(
  selector => getComputedStyle(document.querySelector(selector)).fontSize)"""


def test_a_stalled_connection_is_owned_up_to_wherever_the_page_is_scrolled(open_page):
    play = freeform()
    with Served() as served, Proxy(served) as proxy:
        page = open_page(proxy, PHONE, choosing="A 10 of 10")
        expect(page.locator("#now")).to_have_text("Your turn")
        # The page's clock is the test's, so that ten seconds are not a measure of this machine.
        page.clock.install()
        page.reload()
        expect(page.locator("#now")).to_have_text("Your turn")
        page.evaluate("scrollTo(0, 9999)")
        proxy.is_stalled = True
        play.do("hurt A 4", "next")
        page.clock.run_for(9_000)
        assert page.locator("#now").text_content() == "Out of touch"
        assert page.evaluate("scrollY") and not page.evaluate(OUT_OF_VIEW, "#now, #wanted")
        proxy.is_stalled = False
        page.clock.run_for(9_000)
        expect(page.locator("#card .health")).to_have_text("HP 6/10")
        expect(page.locator("#now")).to_have_text("B acts")
        address.renew_secret()
        expect(page.locator("#wanted")).to_have_text("Ask for the new code.")
        assert not re.search("damage|Round|10|[ABC]\\b", page.locator("body").text_content())


def test_a_player_stays_chosen_and_is_told_what_is_wanted(open_page):
    play = terrisi(C={"player": True}).do("mode app", "attack A B", "round")
    banner = lambda: page.get_by_role("status")  # noqa: E731
    with Served() as served:
        page = open_page(served, PHONE)
        page.get_by_role("button", name="A 20 of 20").dblclick()
        expect(banner()).to_have_text("Declare your action As it stands, you will attack B")
        play.do("rename A Ada", "next")
        expect(banner()).to_have_text("C declares")
        expect(page.locator("#card")).to_contain_text("This round you will attack B.")
        play.do("next", "next")
        expect(banner()).to_have_text("Your turn You attack B")
        play.do("hurt Ada 3", "hurt Ada 1", "amend -2 hurt Ada 2")
        expect(page.locator("#announcer")).to_have_text(
            "The game master has put an earlier step right. Ada takes 1 damage."
        )
    expect(page.locator("#now")).to_have_text("Out of touch")
    with Served(port=served.port):
        expect(page.locator("#now")).to_have_text("Your turn")
        page.reload()
        expect(page.locator("#card .top")).to_have_text("AdaWounds 17/20")
        page.get_by_role("button", name="Choose another").click()
        expect(page.locator("#party-title")).to_have_text("Tap your character")


def test_tabs_out_of_sight_let_go_of_their_connections(browser):
    play = freeform()
    set_hidden = """hidden => {
      Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with Served() as served, browser.new_context(viewport=PHONE) as context:
        for _ in range(7):
            page = context.new_page()
            page.goto(served.address)
            expect(page.locator("#now")).to_have_text("A acts")
            page.evaluate(set_hidden, True)
        play.do("next")
        page.evaluate(set_hidden, False)
        expect(page.locator("#now")).to_have_text("B acts")


def test_a_hostile_name_stays_text(open_page):
    play = terrisi(**{HOSTILE: {"player": True} | weapon(name=HOSTILE)}).do("hurt @c 2")
    play.do("condition @c '<script>alert(1)</script>'", f"title {HOSTILE}")
    with Served() as served:
        page = open_page(served, TV)
        expect(page.locator("#story")).to_contain_text(f"{HOSTILE} takes 2 damage.")
        page.get_by_role("button", name=HOSTILE).click()
        page.set_viewport_size(PHONE)
        expect(page.locator("#card h2")).to_have_text(HOSTILE)
        assert page.locator("body img, body script").count() == 0 and page.evaluate(FITS)


def test_a_horde_shares_rows(open_page):
    freeform().do("add goblin 30 init 1", "next", "next", "next", "hurt goblin30 1")
    with Served() as served:
        names = open_page(served, PHONE).locator("#order .name")
        expect(names).to_have_text(["A", "B", "C", "Goblin ×29", "Goblin 30"])


def test_the_page_uses_nothing_that_an_older_tv_lacks():
    folder = ROOT / "app/affray/page"
    for pattern, too_new in (("*.js", TOO_NEW), ("*.css", TOO_NEW_STYLE)):
        assert not re.findall(too_new, "".join(p.read_text("utf-8") for p in folder.glob(pattern)))


def test_exports_fit_a_phone(browser):
    campaign.prepare()
    party = records.read(campaign.PARTY)
    with browser.new_page(viewport=PHONE) as page:
        page.set_content(documents.format_chronicle(party, "html", players=False))
        rights = page.eval_on_selector_all(
            "td", "all => all.map(td => td.getBoundingClientRect().right)"
        )
        assert rights and max(rights) <= PHONE["width"]
        page.set_content(documents.format_sheets(party, "html", players=False))
        assert page.locator(".notes").first.bounding_box()["height"] > 140 and page.evaluate(FITS)
