"""Pipes and redirection, under a code page such as Windows gives them."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from affray import cli
from affray_saves.fights import loading
from support.shell import AFFRAY, affray, shown

SCRIPT = "add Zoë hp 5\r\nadd Борис hp 5\r\nadd 龍 hp 5"


@pytest.fixture(autouse=True)
def fight(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    affray("new", "f", "--rules", "freeform")


def run(*args, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([*AFFRAY, *args], timeout=60, **streams)


def test_pipes_carry_utf_8_both_ways():
    done = run("do", "f", input=f"{SCRIPT}\nhurt Глеб 1".encode())
    assert "Борис" in done.stdout.decode() and "Глеб" in done.stderr.decode()
    assert {"Zoë", "Борис", "龍"} <= set(shown("f"))
    assert 'name = "Борис"' in run("generate", "Борис").stdout.decode()


@pytest.mark.parametrize("bom", ["", "\ufeff"], ids=["bare", "bom"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_script_is_read_in_any_unicode_that_powershell_sends(encoding, bom):
    affray("do", "f", stdin=(bom + SCRIPT).encode(encoding))
    assert {"Zoë", "Борис", "龍"} <= set(shown("f"))


@pytest.mark.parametrize(
    "script",
    [
        "add Al hp 5\nadd Zoë hp 5\nadd Bo hp 5".encode("cp1252"),
        "add Al hp 5\nlog Zoë".encode()[:-1],
        "add Al hp 5\nlog Zoë".encode("utf-16")[:-1],
    ],
    ids=["code page", "cut utf-8", "cut utf-16"],
)
def test_a_line_that_is_not_text_is_refused_and_what_came_before_is_kept(script):
    assert "Line 2 of standard input" in affray("do", "f", stdin=script, status=1).err
    assert [one["name"] for one in shown("f")["combatants"]] == ["Al"]


def test_each_line_is_answered_before_the_next_is_sent():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*AFFRAY, "do", "f"], bufsize=0, **pipes) as child:
        child.stdin.write(b"log hello\n")
        assert b"hello" in child.stdout.readline()
    assert child.returncode == 0


def test_an_argument_that_is_not_text_is_warned_of():
    assert "not text" in affray("do", "f", "log Zo\udceb").err


def test_an_argument_is_never_expanded(monkeypatch):
    monkeypatch.setenv("GOLD", "secret")
    affray("new", "g.toml")
    run("do", "g.toml", "log $GOLD or %GOLD%")
    assert loading.load(Path("g.toml")).history.steps[-1].command == "log $GOLD or %GOLD%"


class FullDisk(io.BytesIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("call", ["export f", "show f", "show f --json", "list", "--help"])
@pytest.mark.parametrize("cause", ["no space left on device", "it is closed"])
def test_output_that_cannot_be_written_names_its_cause(call, cause, monkeypatch, capsys):
    with monkeypatch.context() as broken, pytest.raises(SystemExit, match="1"):
        broken.setattr(sys, "argv", ["affray", *call.split()])
        broken.setattr(sys, "stdin", None)
        broken.setattr(sys, "stdout", io.TextIOWrapper(FullDisk()) if "space" in cause else None)
        broken.setattr(cli.gc, "disable", lambda: None)
        cli.main()
    assert capsys.readouterr().err == f"Standard output cannot be written: {cause}.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["export", "show"])
def test_a_really_full_disk_gets_one_sentence(command):
    with Path("/dev/full").open("wb") as full:
        done = run(command, "f", stdout=full)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1) and b"no space" in done.stderr


def test_a_reader_that_has_gone_is_not_complained_of():
    reading, writing = os.pipe()
    os.close(reading)
    done = run("export", "f", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
