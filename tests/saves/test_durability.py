"""Nothing that was shown as saved is lost, whatever breaks."""

import errno
import os
import signal
import stat
import subprocess
import time
from itertools import count, cycle
from pathlib import Path
from random import Random

import pytest

from affray_rules import limits
from affray_rules.errors import Refusal
from affray_saves.content import encounters
from affray_saves.content.libraries import UserLibrary
from affray_saves.fights import loading, replacer, save_format
from affray_saves.files import disk, places
from affray_saves.play.session import Session
from support.fights import LONG, Play, freeform, new
from support.shell import AFFRAY, affray, needs_posix, shown

pytestmark = pytest.mark.slow

KILLS = 200 if LONG else 50


@pytest.fixture(params=[replacer.LARGE, 0], ids=["small", "large"])
def either_size(request, monkeypatch):
    """A large save has its next version begun in the background."""
    monkeypatch.setattr(replacer, "LARGE", request.param)


def closed(play):
    play.session.file.close()
    return play.session.file.path


def killed_while(work, random):
    """Run `work(report)` in a child, kill it at a random moment, and return its reports."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.alarm(60)  # If it hangs, the test fails instead of waiting.
            work(lambda text: os.write(writing, f"{text}\n".encode()))
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as reports:
        first = reports.readline()
        time.sleep(random.uniform(0, 0.006))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        return [first.strip(), *reports.read().splitlines()]


@needs_posix("fork")
def test_killed_many_times_the_file_opens_with_every_step_that_was_shown(either_size):
    path, random = closed(freeform()), Random(1)

    def play(report):
        session = Session.open(path)
        while True:
            session.run("next")
            assert not session.file.unsaved
            report(session.history.position)

    for kill in range(KILLS):
        if kill % 20 == 0:
            path = closed(freeform())
        last_shown = int(killed_while(play, random)[-1])
        assert loading.load(path).history.position in (last_shown, last_shown + 1)


@needs_posix("fork")
def test_killed_in_an_amendment_the_fight_is_wholly_before_it_or_after():
    random = Random(3)

    def amend(report):
        session = Session.open(path)
        for name in cycle("CB"):
            session.run(f"amend 2 hurt {name} 5")
            report(name)

    for _ in range(KILLS):
        path = closed(freeform().do("hurt B 5", *["hurt B,C 1", "next"] * 4))
        killed_while(amend, random)
        history = loading.load(path).history
        assert (history.position, sorted(one.health for one in history.now)) == (10, [1, 6, 10])


@needs_posix("fork")
def test_killed_many_times_party_and_library_files_are_whole(home, monkeypatch):
    random = Random(2)

    def keep(report):
        session = new("freeform", {"A": {}})
        for number in range(10_000):
            session.run("keep A")
            session.saved.party = ""
            session.run(f"party Band {number}")
            report(number)

    for kill in range(KILLS):
        monkeypatch.setenv("AFFRAY_HOME", str(home / str(kill)))
        shown_so_far = int(killed_while(keep, random)[-1]) + 1
        parties = [encounters.load(path) for path in places.files_in(places.parties())]
        for path in places.files_in(places.parties(), places.RECORD):
            assert loading.load(path).history.now.is_party
        library = UserLibrary(parties[0].game)
        assert len(parties) >= shown_so_far
        assert all(party.combatants[0][0].name == "A" for party in parties)
        assert (library.entry("combatant", "A").player, library.warnings) == (True, [])


FAILURES = [(os, "open"), (os, "fsync"), (Path, "chmod"), (Path, "replace")]


def failing(error):
    def fail(*args, **kwargs):
        raise OSError(error, os.strerror(error))

    return fail


@pytest.mark.parametrize("error", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize(("owner", "call"), FAILURES)
def test_a_failed_save_leaves_the_old_file_whole_and_play_goes_on(
    owner, call, error, monkeypatch, either_size
):
    play = freeform()
    file = play.session.file
    before = file.path.read_bytes()
    if call == "open":
        file._replacer.drop_head_start()  # A head start would already be past this.
    with monkeypatch.context() as broken:
        broken.setattr(owner, call, failing(error))
        play.do("next", "next")
    assert (file.path.read_bytes(), file.unsaved, play.active) == (before, 2, "C")
    assert os.strerror(error).lower() in file.problem
    play.do("next")
    assert (file.unsaved, loading.load(file.path).history.now) == (0, play.fight)
    assert not list(closed(play).parent.glob(".*.tmp"))


@needs_posix("a file that can be deleted while it is open")
def test_a_head_start_that_something_has_touched_is_not_used(monkeypatch):
    monkeypatch.setattr(replacer, "LARGE", 0)
    play = freeform()
    for spoil in (Path.unlink, lambda path: path.write_text("spoilt")):
        play.session.file._replacer._head_start_thread.join()
        spoil(next(places.fights().glob(".*.tmp")))
        assert loading.load(play.do("next").session.file.path).history.now == play.fight


@needs_posix("ulimit")
def test_a_write_that_stops_half_way_leaves_the_old_file_whole():
    path = closed(freeform())
    before = path.read_bytes()
    command = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *AFFRAY, "do", path, "next"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, path.read_bytes()) == (1, "", before)
    assert "cannot be saved: file too large" in done.stderr


def test_a_failed_folder_sync_is_tried_again(monkeypatch):
    play = freeform()
    with monkeypatch.context() as broken:
        broken.setattr(disk, "sync_folder", failing(errno.EIO))
        assert play.do("next").session.file.unsaved == 1
    assert play.do("next").session.file.unsaved == 0


@pytest.mark.parametrize("call", ["open", "fsync", "link"])
def test_a_failed_creation_leaves_no_file(call, monkeypatch):
    monkeypatch.setattr(os, call, failing(errno.ENOSPC))
    assert "no space left" in affray("new", "f.toml", status=1).err
    assert not list(Path().iterdir())


NOTES = (".lock", ".playing", ".moves")


def files_in(home):
    files = (path for path in home.rglob("*") if path.is_file() and not path.name.endswith(NOTES))
    # A party's record is made from its fight whenever it is first needed.
    return {
        path: path.read_bytes()
        for path in files
        if places.parties() != path.parent or path.suffix == ".toml"
        if places.returns() not in path.parents
    }


@pytest.mark.parametrize("command", ["party abc", "keep A", "prepare abc", "saveas abc"])
@pytest.mark.parametrize(("owner", "call"), [*FAILURES, (os, "link"), (disk, "sync_folder")])
@pytest.mark.parametrize("good_calls", [0, 1, 2])
def test_a_command_that_writes_a_file_is_done_whole_or_not_at_all(
    command, owner, call, good_calls, home, monkeypatch
):
    play = freeform()
    before, real, calls = files_in(home), getattr(owner, call), count()

    def filling_up(*args, **kwargs):
        return (real if next(calls) < good_calls else failing(errno.ENOSPC))(*args, **kwargs)

    try:
        with monkeypatch.context() as broken:
            broken.setattr(owner, call, filling_up)
            play.do(command)
    except Refusal as refusal:
        assert "no space left" in str(refusal) and files_in(home) == before
        play.do(command)
    assert len(files_in(home)) == len(before) + 1
    saved = loading.load(play.do("next").session.file.path)
    assert (saved.history.now, saved.party) == (play.fight, "abc" * ("party" in command))


def test_a_mode_that_cannot_be_saved_is_not_done(monkeypatch):
    path = closed(freeform())
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert "Not done" in affray("do", path, "mode table", status=1).err
    assert path.read_bytes() == before


def test_a_deleted_save_can_be_saved_under_its_old_name(either_size):
    play = freeform()
    path = play.session.file.path
    path.unlink()
    assert "cannot be saved" in play.do("next").session.file.problem
    assert play.do(f"saveas {path.stem}", "next").session.file.unsaved == 0
    assert shown(path)["active"] == "C"
    assert "open in another Affray" in affray("do", path, "next", status=1).err


def test_a_refused_saveas_leaves_no_file_and_keeps_the_lock():
    play, other = freeform(), freeform()
    path, theirs = play.session.file.path, other.session.file.path
    theirs.unlink()
    play.refuses(f"saveas {theirs.stem}", "open in another").refuses(
        f"saveas {path.stem}", "exists"
    )
    assert not theirs.exists()
    assert "open in another Affray" in affray("do", path, "next", status=1).err


def test_a_file_system_without_links_still_gets_its_file(monkeypatch):
    monkeypatch.setattr(os, "link", failing(errno.EPERM))
    affray("new", "f.toml")
    assert shown("f.toml")["step"] == 0


def test_a_second_writer_is_refused_while_readers_work():
    play = freeform()
    path = play.session.file.path
    assert "open in another Affray" in affray("do", path, "next", status=1).err
    assert shown(path)["active"] == "A"
    affray("do", closed(play), "next")


def test_a_change_from_outside_is_never_overwritten_and_the_fight_can_go_elsewhere():
    play = freeform()
    path = play.session.file.path
    before = path.stat()
    edited = path.read_bytes().replace(b"test", b"best")
    path.write_bytes(edited)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "changed by something else" in play.do("next").session.file.problem
    play.do("saveas other.toml", "next")
    assert (path.read_bytes(), shown("other.toml")["active"]) == (edited, "C")


@needs_posix("symlinks and permission bits")
def test_a_symlink_stays_a_symlink_and_permissions_are_kept():
    play = freeform()
    Path("link.toml").symlink_to(play.session.file.path)
    assert "open in another Affray" in affray("do", "link.toml", "next", status=1).err
    path = closed(play)
    path.chmod(0o640)
    affray("do", "link.toml", "next")
    assert Path("link.toml").is_symlink()
    assert (stat.S_IMODE(path.stat().st_mode), shown(path)["active"]) == (0o640, "B")


def test_a_mistake_can_be_undone_after_a_restart():
    path = closed(freeform().do("remove B", "end"))
    affray("do", path, "undo", "undo")
    assert "B" in shown(path)
    affray("do", path, "redo")
    assert "B" not in shown(path)


def test_two_fights_with_one_title_are_both_kept():
    assert len({closed(freeform()), closed(freeform())}) == 2
    affray("new", "f.toml")
    assert "already exists" in affray("new", "f.toml", status=1).err


def test_everything_about_an_orc_is_there_after_a_reload():
    play = Play(new("terrisi", {"A": {"fear": 5}})).do("add orc", "start")
    play.do("next", Orc="1111111").do("hit Orc 13", Orc="6666666").do("hide Orc", "rename Orc Gash")
    gash = Play(Session.open(closed(play)))["Gash"]
    assert (gash.sheet.hidden, gash.status, gash.morale_rolls) == (True, "frozen", 1)
    assert (gash.sheet.armor[0].hp_left, gash.health) == (5, 6)


def test_the_gms_order_of_a_tie_holds():
    play = freeform(C={"initiative": 20}).do("move C before B", "hurt B 1", "undo")
    assert Play(Session.open(closed(play))).order == list("ACB")


def test_at_the_step_limit_new_steps_are_refused_and_undo_works(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 3)
    play = Play(Session.open(closed(freeform().do("next", "next").refuses("next", "3 steps"))))
    assert play.do("undo", "next").active == "C"
    assert shown(closed(play))["step"] == 3
    monkeypatch.setattr(limits, "STEPS", 2)
    assert "too many steps" in affray("show", closed(play), status=1).err


def test_a_full_save_stops_growing_and_still_opens(monkeypatch, either_size):
    play = freeform().do("next", "next")
    monkeypatch.setattr(save_format, "FULL_AT", play.session.file.size - 1)
    play.refuses("next", "as large as").do("undo")
    size = play.session.file.size
    play.do(*["undo", "redo"] * 20, "undo")
    assert (play.session.file.size, shown(closed(play))["active"]) == (size, "A")


def test_a_file_past_the_size_limit_is_refused_unread():
    with Path("big.toml").open("wb") as file:
        file.truncate(save_format.MOST_BYTES + 1)
    with pytest.raises(Refusal, match="160 MB"):
        loading.load(Path("big.toml"))
