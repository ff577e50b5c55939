"""What Windows, macOS and network drives do differently, simulated on any system."""

import errno
import os
import time
from pathlib import Path
from threading import Timer
from types import SimpleNamespace

import pytest

from affray_saves.fights import loading, replacer
from affray_saves.files import disk, drive_cache
from affray_saves.play.session import Session
from support.fights import Play, freeform
from support.shell import affray, needs_posix, shown


def deny(monkeypatch, call, times, meanwhile=lambda: None):
    """`Path.call` fails so many times, as on Windows while another program has the file."""
    real, tries = getattr(Path, call), []

    def denied(*args, **kwargs):
        tries.append(args)
        if len(tries) > times:
            return real(*args, **kwargs)
        meanwhile()
        error = PermissionError(errno.EACCES, "Access denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(Path, call, denied)


def test_a_rename_waits_for_a_program_that_has_the_file_open(monkeypatch):
    play = freeform()
    deny(monkeypatch, "replace", 3)
    file = play.do("next").session.file
    assert (file.unsaved, shown(file.path)["active"]) == (0, "B")


@pytest.mark.skipif(os.name != "nt", reason="only on Windows does a reader stand in the way")
def test_on_windows_a_real_reader_only_delays_a_save():
    play = freeform()
    reader = play.session.file.path.open("rb")
    Timer(0.1, reader.close).start()
    assert play.do("next").session.file.unsaved == 0 and reader.closed


@needs_posix("a rename over an open file")
def test_a_real_reader_goes_on_seeing_the_whole_of_the_version_that_it_opened():
    play = freeform()
    path = play.session.file.path
    before = path.read_bytes()
    with path.open("rb", buffering=0) as reader:
        start = reader.read(100)
        play.do("next")
        assert start + reader.read() == before != path.read_bytes()


def test_a_file_that_stays_held_is_named_and_only_one_key_waits(monkeypatch):
    play, now = freeform(), [0.0]
    clock = SimpleNamespace(monotonic=lambda: now[-1], sleep=lambda s: now.append(now[-1] + s))
    with monkeypatch.context() as held:
        held.setattr(disk, "time", clock)
        deny(held, "replace", 10**6)
        assert "another program has it open" in play.do("next", "next").session.file.problem
    assert disk.PATIENCE < now[-1] < disk.PATIENCE * 1.1
    assert play.do("next").session.file.unsaved == 0


def test_what_the_holder_wrote_meanwhile_is_not_overwritten(monkeypatch):
    play = freeform()
    path = play.session.file.path
    deny(monkeypatch, "replace", 1, lambda: path.write_bytes(b"theirs"))
    assert "changed by something else" in play.do("next").session.file.problem
    assert path.read_bytes() == b"theirs"


@pytest.mark.parametrize("call", ["stat", "read_bytes"])
def test_a_read_that_meets_a_rename_is_tried_again(call, monkeypatch):
    play = freeform()
    monkeypatch.setattr(disk, "WINDOWS", True)
    deny(monkeypatch, call, 2)
    assert loading.load(play.session.file.path).history.now == play.fight


@pytest.fixture(params=[errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP], ids=errno.errorcode.get)
def no_locks(request, monkeypatch):
    def refuse(handle, blocking):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr("filelock.lock_descriptor", refuse)


def test_with_no_locks_play_works_and_a_second_writer_overwrites_nothing(no_locks):
    play = freeform().do("next")
    path = play.session.file.path
    affray("do", path, "log theirs")
    assert "changed by something else" in play.do("log ours").session.file.problem
    assert loading.load(path).history.steps[-1].command == "log theirs"


def test_with_no_locks_two_writers_never_share_a_temporary_file(no_locks, monkeypatch):
    monkeypatch.setattr(replacer, "LARGE", 0)
    first = freeform().do("next").session
    second = Play(Session.open(first.file.path)).do("next").session
    with first, second:
        for session in (first, second):
            session.file._replacer._head_start_thread.join()
        assert len(list(first.file.path.parent.glob(".*.tmp"))) == 2


@pytest.fixture
def flushes(monkeypatch):
    """What macOS would be asked."""
    asked = []
    fcntl = SimpleNamespace(fcntl=lambda handle, request: asked.append(request), F_FULLFSYNC=51)
    folders = SimpleNamespace(open=lambda *_: 0, close=lambda _: None, O_RDONLY=0)
    monkeypatch.setattr(drive_cache, "fcntl", fcntl)
    monkeypatch.setattr(drive_cache, "os", folders)
    return asked


def test_the_drive_is_flushed_for_a_new_file_and_on_closing_but_not_by_a_key(flushes, monkeypatch):
    monkeypatch.setattr(drive_cache, "DELAY", 60)
    with freeform().do("next", "next").session:
        assert flushes == [51]
    assert flushes == [51, 51]


def test_the_drive_is_flushed_soon_after_each_step(flushes, monkeypatch):
    monkeypatch.setattr(drive_cache, "DELAY", 0.01)
    play = freeform()
    with play.session:
        for _ in range(2):
            play.session.file._flusher._timer.join()
            flushes.clear()
            play.do("next")
            deadline = time.monotonic() + 30
            while not flushes:
                assert time.monotonic() < deadline
                time.sleep(0.01)


def test_a_drive_that_refuses_a_flush_still_saves(flushes, monkeypatch):
    monkeypatch.setattr(drive_cache.fcntl, "fcntl", lambda *_: os.close(-1))
    affray("new", "f.toml")
    affray("do", "f.toml", "log hello")


@pytest.mark.parametrize(
    ("windows", "path", "word"),
    [
        (False, "my fight.toml", "'my fight.toml'"),
        (True, r"C:\Игры\ford-2.toml", r"C:\Игры\ford-2.toml"),
        (True, r"C:\D&D\Al's fight.toml", '"C:\\D&D\\Al\'s fight.toml"'),
        (True, r"C:\Al's $5.toml", r"'C:\Al''s $5.toml'"),
    ],
)
def test_a_path_in_a_hint_is_quoted_for_the_platforms_shell(windows, path, word, monkeypatch):
    monkeypatch.setattr(disk, "WINDOWS", windows)
    assert disk.shell_quoted(Path(path)) == word
