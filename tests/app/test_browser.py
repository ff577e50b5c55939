"""The players' page in a real browser."""

import pytest
from playwright.sync_api import expect

from affray.page import address
from affray_rules.games import SHIPPED
from affray_saves.play import starting
from support.fights import freeform, terrisi, weapon
from support.page import BROWSER, PHONE, TV, Served, chromium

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


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    pages, errors = [], []

    def opened(served, size, scheme="dark"):
        pages.append(page := browser.new_page(viewport=size, color_scheme=scheme))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Policy" in said.text and errors.append(said.text))
        page.on("request", lambda asked: served.address in asked.url or errors.append(asked.url))
        page.goto(served.address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not errors


def test_every_game_is_followed_on_a_phone_and_a_tv(open_page):
    with Served() as served:
        pages = open_page(served, PHONE, "light"), open_page(served, TV)
        expect(pages[0].locator("#now")).to_have_text("Waiting for the game master")
        for rules in SHIPPED:
            with starting.demo(rules) as session:
                for _ in range(7):
                    session.run("next")
                state = served.state
            for page in pages:
                expect(page.get_by_role("heading", level=1)).to_have_text(state["title"])
                expect(page.locator("#order .name")).to_have_text(
                    [o["name"] for o in state["order"]]
                )
                page.get_by_role("button").first.click()
                expect(page.get_by_role("region", name="Your sheet")).to_contain_text("Health")
                assert page.evaluate(FITS)
        inks = [page.evaluate("getComputedStyle(document.body).color") for page in pages]
        assert inks == ["rgb(36, 31, 23)", "rgb(243, 237, 226)"]


def test_a_player_keeps_their_sheet_and_is_told_of_their_turn_across_a_restart(open_page):
    play = freeform()
    with Served() as served:
        page = open_page(served, PHONE)
        page.get_by_role("button", name="A 10 of 10").press("Enter")
        expect(page.get_by_role("status").last).to_have_text("Your turn Next: B")
        play.do("next", "next", "hurt A 4", "hurt B 6")
        expect(page.get_by_role("status").last).to_have_text("C You are next")
        expect(page.get_by_role("listitem").filter(has_text="badly hurt")).to_have_text(
            "B badly hurt"
        )
        expect(page.locator("#announcer")).to_have_text("B is wounded.")
        expect(page.get_by_role("button", pressed=True)).to_be_focused()
    expect(page.locator("#trouble")).to_have_text("Reconnecting…")
    play.do("undo", "undo")
    with Served(port=served.port):
        expect(page.locator("#sheet .health")).to_contain_text("10/ of 10")
        expect(page.locator("#trouble")).to_be_hidden()
        page.reload()
        expect(page.locator("#sheet h2")).to_have_text("A")
        address.renew_secret()
        expect(page.locator("#trouble")).to_contain_text("Ask for the new code")


def test_a_hostile_name_stays_text(open_page):
    play = terrisi(**{HOSTILE: {"player": True} | weapon(name=HOSTILE)}).do("hurt @c 2")
    play.do("condition @c '<script>alert(1)</script>'")
    with Served() as served:
        for size in (PHONE, TV):
            page = open_page(served, size)
            page.get_by_role("button", name=HOSTILE).click()
            expect(page.locator("#sheet h2")).to_have_text(HOSTILE)
            expect(page.locator("#story")).to_contain_text(f"{HOSTILE} loses 2.")
            assert page.locator("body img, body script").count() == 0 and page.evaluate(FITS)


def test_a_horde_shares_rows(open_page):
    freeform().do("add goblin 30 init 1", "next", "next", "next", "hurt goblin30 1")
    with Served() as served:
        names = open_page(served, PHONE).locator("#order .name")
        expect(names).to_have_text(["A", "B", "C", "Goblin × 29", "Goblin 30"])
