import json
import os
import signal
import socket
import sys
from collections import Counter
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import segno

from affray import routes
from affray.page import address, qr, server
from affray.page.feed import Feed
from affray.screens import live as live_screen
from affray_saves.fights import now_playing
from affray_saves.files import places
from affray_saves.play.party_session import PartySession
from support import campaign
from support.fights import freeform, terrisi
from support.page import Client, Served, next_state
from support.screens import Screen, live
from support.shell import Terminal, affray, needs_posix

pytestmark = pytest.mark.slow


def told(feed):
    feed.read_changes()
    return json.loads(feed.state)


def test_without_the_secret_there_is_only_a_404_and_with_it_nothing_can_be_changed():
    play = terrisi()
    before = play.session.file.path.read_bytes()
    with Served() as page:
        assert page.address.startswith("http://127.0.0.1:") and page.address.endswith("/")
        near = page.root[:-2]
        for path in ("/", "/state.json", "//events", near, f"{near}/", "/%C3%A9/", "/%ff/"):
            for method in ("GET", "POST"):
                with page.get(path, method) as response:
                    assert (response.status, response.read()) == (404, b"Not found")
        assert page.get("../.page-secret").status == page.get("server.py").status == 404
        assert page.get("state.json", "POST").status == 405
        assert page.get(page.root[:-1]).headers["location"] == page.root
        policy = page.get().headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert [one["name"] for one in page.state["order"]] == ["A", "B"]
    assert "Only this machine" in page.said and play.session.file.path.read_bytes() == before


def test_steps_are_pushed_past_stuck_and_surplus_pages_and_a_new_secret_cuts_off_the_old():
    play = freeform()
    with Served() as page:
        stream, stuck = page.get("events"), [page.get("events") for _ in range(server.MOST_PAGES)]
        assert next_state(stream)["active"] == "A" and stuck[-1].status == 503
        play.do("hurt A 3")
        assert next_state(stream)["story"][0]["sentences"] == ["A takes 3 damage."]
        play.do("undo")
        assert next_state(stream)["order"][0]["health"] == {"value": 10, "full": 10}
        new = address.renew_secret()
        play.do("hurt A 1")
        assert next_state(stream) is None and page.get("state.json").status == 404
        assert page.get(f"/{new}/state.json").status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="needs to limit another process's files")
def test_a_burst_is_capped_and_idle_connections_neither_last_nor_lock_a_phone_out():
    import resource

    with Served() as page, ExitStack() as sockets:
        resource.prlimit(page.child.pid, resource.RLIMIT_NOFILE, (256, 256))

        def connect():
            return sockets.enter_context(socket.create_connection(("127.0.0.1", page.port), 30))

        burst = [connect() for _ in range(130)]
        for each in burst:
            each.sendall(f"GET {page.root}events HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        statuses = Counter(each.recv(12)[-3:] for each in burst)
        assert statuses == {b"200": server.MOST_PAGES, b"503": 130 - server.MOST_PAGES}
        idle = [connect() for _ in range(600)]
        assert page.state["stage"] == "waiting"
        for each in idle:
            with suppress(ConnectionResetError):
                assert each.recv(1) == b""
    assert "Traceback" not in page.said and "Error" not in page.said


@needs_posix("signals")
def test_the_address_lasts_and_a_port_in_use_is_named():
    with Served() as first:
        assert first.state["stage"] == "waiting"
        refusal = affray("serve", "--port", first.port, status=1).err
        assert f"port {first.port}: it is in use" in refusal
        stream = first.get("events")
        first.child.send_signal(signal.SIGINT)
        assert first.child.wait() == 0 and stream.status == 200
    assert "Traceback" not in first.said
    with Served(port=first.port) as second:
        assert second.address == first.address
    assert places.page_secret().stat().st_mode & 0o077 == 0


def test_with_no_port_given_the_next_free_one_is_taken_and_named(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(address, "USUAL_PORT", usual := other.getsockname()[1])
        listener, listening = address.listen(None, lan=False)
        with listener:
            assert listener.getsockname() == ("127.0.0.1", listening.port)
    assert listening.port > usual and f"Port {usual} is in use" in listening.notes[0]


@pytest.mark.parametrize(
    "best_first",
    [
        {"wlan0": "192.168.1.9", "en1": "10.0.0.7", "docker0": "172.17.0.1"},
        {"wlan0": "131.111.8.4", "docker0": "172.17.0.1", "eth0": "169.254.3.3"},
    ],
)
def test_the_tables_network_comes_before_virtual_and_dead_ones(monkeypatch, best_first):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=each) for each in (ip, ("::1",))])
        for name, ip in reversed((best_first | {"lo": "127.0.0.1"}).items())
    ]
    monkeypatch.setattr(address.ifaddr, "get_adapters", lambda: adapters)
    assert address.own_addresses() == list(best_first.values())


def test_the_code_in_text_has_the_squares_of_the_real_one():
    rows, real = qr.qr_rows("http://x/"), segno.make_qr("http://x/", error="l")
    halves = [[int(sign not in lit) for sign in row] for row in rows for lit in ("█▀", "█▄")]
    squares = [list(row) for row in real.matrix_iter(border=qr.MARGIN)]
    assert halves[: len(squares)] == squares


def test_it_follows_the_gm_to_the_party_and_on_to_the_next_fight():
    feed = Feed(None)
    affray("party", "Crows", "--rules", "freeform", "add Ada hp 9 player")
    assert (told(feed)["stage"], told(feed)["title"]) == ("party", "Crows")
    before = told(feed)
    affray("new", "spy", "--party", "Crows")
    affray("do", "spy", "add Rat hp 2", "title Rats", "surprise Ada", "undo")
    assert told(feed) == told(Feed(places.fights() / "spy.toml")) == before
    affray("do", "spy", "start", "hurt Ada 4")
    affray("party", "Crows", "coin Ada 1")
    assert (told(feed)["stage"], told(feed)["title"]) == ("fight", "Rats")
    affray("do", "spy", "hurt Rat 2", "end")
    assert (told(feed)["stage"], told(feed)["result"]) == ("over", "Victory")
    affray("party", "Crows", "heal Ada 1")
    assert told(feed)["party"][0]["health"] == {"value": 6, "full": 9}
    affray("new", "two", "--party", "Crows")
    affray("do", "two", "add Bat hp 2", "start")
    assert (told(feed)["title"], told(feed)["stage"]) == ("Crows", "fight")
    assert told(Feed(places.fights() / "spy.toml"))["title"] == "Rats"


def test_in_mid_fight_a_party_is_shown_only_if_the_gm_asks():
    affray("party", "Crows", "--rules", "freeform", "add Ada hp 9 player")
    freeform()
    feed, session = Feed(None), PartySession.of("Crows")
    Screen(routes.OneParty(session))
    assert told(feed)["stage"] == "fight"
    session.show_to_players()
    assert told(feed)["title"] == "Crows"


def test_opening_a_party_shows_it():
    campaign.prepare()
    feed = Feed(None)
    (name,) = (path.stem for path in places.files_in(places.parties()))
    Screen(routes.OneParty(PartySession.of(name)))
    assert told(feed)["stage"] == "party" and told(feed)["party"]


def test_a_player_is_told_which_dice_to_roll_and_never_a_foes():
    play = terrisi().do("attack A B", "attack B A")
    screen, feed, asked = live(play.session), Feed(None), []
    screen.press(" ")
    while screen.top.prompt or len(asked) < 4:
        asked.append(
            (
                screen.top.prompt and screen.top.prompt.waiting.wanted.request.name,
                told(feed)["asked"],
            )
        )
        screen.press("\n" if screen.top.prompt else " ")
    assert ("B", None) in asked and told(feed)["asked"] is None
    assert all(bool(roll) == (name == "A") for name, roll in asked)
    assert ("A", {"name": "A", "purpose": "for attack", "dice": "3d6"}) in asked


def test_dice_are_asked_for_as_long_as_the_gm_is_there_and_no_longer(monkeypatch):
    monkeypatch.setattr(now_playing, "SECONDS_AN_ASKING_LASTS", 1)
    monkeypatch.setattr(live_screen, "SECONDS_BETWEEN_ASKING", 0.1)
    screen = live(terrisi().do("attack A B").session).press("  ")
    feed, note = Feed(None), places.asking_note()
    assert told(feed)["asked"]["dice"] == "3d6"
    os.utime(note, (0, 0))  # As it is a while after the GM's terminal has closed.
    assert told(feed)["asked"] is None
    while not told(feed)["asked"]:
        screen.press("<left>")
    assert note.stat().st_mtime


def test_of_two_fights_that_wait_for_dice_the_one_that_is_followed_asks():
    followed = now_playing.Asking("followed", 1, "a", "for Axe", "1d20")
    other = followed._replace(path="other")
    now_playing.turn_to(now_playing.Playing("followed", undecided=True))
    for note in (other, followed, other):
        now_playing.note_asking(note)
    assert now_playing.asking() == followed


def test_a_save_that_cannot_be_read_keeps_the_last_state_and_says_so():
    path = freeform().session.file.path
    feed, good = Feed(path), path.read_bytes()
    path.write_text("broken [")
    assert told(feed)["stale"] and told(feed)["active"] == "A"
    path.write_bytes(good)
    assert not told(feed)["stale"]


def test_an_error_in_describing_the_fight_is_owned_up_to_and_logged(home):
    play, feed = freeform(), Feed(None)
    with patch("affray.page.feed.page_state", side_effect=ValueError("boom")):
        play.do("hurt A 5")
        assert told(feed)["stale"] and told(feed)["active"] == "A"
    play.do("hurt A 1")
    assert not told(feed)["stale"] and "boom" in (home / "errors.log").read_text()
    (home / "errors.log").unlink()


def test_the_key_opens_renews_and_stops_it_and_a_crash_costs_nothing():
    screen = live(freeform().session, (120, 40)).press("Q").until("now open to your local network")
    page = Client(screen.app.page.listening.addresses()[0])
    assert "█▀" in screen and page.address in screen and page.state["active"] == "A"
    assert page.address not in screen.press("r") and page.get().status == 404
    assert "page open" in screen.press("\x1b")
    screen.app.page.child.kill()
    screen.app.page.child.wait()
    assert "page has stopped. Q opens it again" in screen.press(" ")
    assert screen.session.fight.active.name == "B"
    child = screen.press("Q").until("http://").app.page.child
    assert "page open" not in screen.press("s") and child.poll() is not None


def test_in_a_terminal_it_is_off_until_asked_for_and_goes_when_the_app_is_killed():
    with Terminal("demo", "5e", size=(120, 40)) as terminal:
        terminal.sees("Roll log")
        assert not places.page_secret().exists()
        words = terminal.send("Q").sees("http://", "now open").text.split()
        page = Client(next(word for word in words if word.startswith("http://")))
        stream = page.get("events")
        first = next_state(stream)
        terminal.send("q ")
        assert next_state(stream)["active"] != first["active"]
        terminal.child.kill(signal.SIGKILL)
        assert next_state(stream) is None


@pytest.mark.parametrize("port", ["70000", "x"])
def test_a_bad_port_is_refused(port):
    assert "--port" in affray("serve", "--port", port, status=2).err
