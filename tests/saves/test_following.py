"""The players' view goes where the GM goes."""

from pathlib import Path
from unittest.mock import patch

import pytest

from affray_saves.fights import loading
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.play.session import Session
from support.fights import write
from support.shell import Terminal, affray

LINE_UP = ("add Ann player init 9", "add Orc init 1")


@pytest.fixture(autouse=True)
def one():
    affray("new", "one", "--rules", "freeform")
    affray("do", "one", *LINE_UP, "start")
    return places.fights() / "one.toml"


def title(follower):
    follower.read_new_steps()
    return follower.saved.header.title


@pytest.mark.parametrize("two", ["two", "elsewhere/two.toml"])
def test_with_no_name_it_follows_play_and_not_preparation(one, two):
    roaming, named = Follower.of_the_gm(), Follower(one)
    affray("new", two, "--rules", "freeform")
    affray("show", two)
    affray("do", two, *LINE_UP)
    assert not roaming.read_new_steps() and title(Follower.of_the_gm()) == "one"
    affray("do", two, "start")
    assert (title(roaming), title(named)) == ("two", "one")


def test_after_a_fight_it_goes_on_to_the_next_only_once_that_starts():
    follower = Follower.of_the_gm()
    affray("do", "one", "end")
    affray("new", "two", "--after", "one")
    assert title(follower) == "one"
    affray("do", "two", "add wolf")
    assert title(follower) == "one"
    affray("do", "two", "start")
    assert title(follower) == "two"


def test_it_comes_back_to_a_fight_that_stayed_open(one):
    follower = Follower.of_the_gm()
    with Session.open(one) as session:
        session.run("next")
        affray("new", "two", "--rules", "freeform")
        affray("do", "two", *LINE_UP, "start")
        assert title(follower) == "two"
        session.run("next")
        assert title(follower) == "one" and follower.saved.history.now == session.fight


def test_it_follows_saveas_but_not_one_from_before_it_began(one):
    followers = Follower(one), Follower.of_the_gm()
    affray("do", "one", "saveas b", "saveas c.toml", "hurt Ann 3")
    for follower in followers:
        assert follower.read_new_steps()
        assert follower.saved.history.now == loading.load(Path("c.toml")).history.now
    later = Follower(one)
    assert not later.read_new_steps() and later.path == one


def test_a_failed_read_is_tried_again(one):
    follower = Follower(one)
    affray("do", "one", "hurt Ann 3")
    with patch.object(Path, "read_bytes", side_effect=PermissionError(13, "Access denied")):
        assert follower.read_new_steps() and follower.stale and not follower.read_new_steps()
    assert follower.read_new_steps() and not follower.stale
    assert follower.saved.history.now == loading.load(one).history.now


def test_a_damaged_file_is_not_parsed_again_until_it_changes(one):
    follower, whole = Follower(one), one.read_bytes()
    one.write_bytes(whole[:-40])
    assert follower.read_new_steps() and follower.stale and not follower.read_new_steps()
    with patch.object(loading, "load_bytes", side_effect=AssertionError):
        assert not follower.read_new_steps()
    one.write_bytes(whole)
    assert follower.read_new_steps() and not follower.stale


def test_spoilt_notes_stop_neither_play_nor_the_view():
    write(places.playing_note(), "[1")
    places.moves().mkdir()
    follower = Follower.of_the_gm()
    affray("do", "one", "saveas b", "next")
    assert follower.read_new_steps() and follower.path.stem == "b"


def test_in_a_terminal():
    with Terminal("watch") as terminal:
        terminal.sees("Ann")
        affray("new", "second", "--rules", "tnt")
        affray("do", "second", "add Bea player", "add goblin", "title Cellar", "start")
        terminal.sees("Cellar", "Bea")
