"""Things that befall a home: a kill, a folder that cannot be written, a second machine."""

import errno
import os
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import pytest

from affray_saves.fights.savefile import SaveFile
from affray_saves.files import disk, places


class Killed(BaseException):
    pass


def run_and_die(session, command, when):
    """The process is killed just `before` or just `after` the step reaches its file."""
    save = SaveFile.save

    def dying(file, summary):
        if when == "after":
            save(file, summary)
        raise Killed

    with patch.object(SaveFile, "save", dying), pytest.raises(Killed):
        session.run(command)
    session.file.close()


@contextmanager
def read_only(folder):
    """Permissions would not stop root, so each way of writing is refused here."""

    def refusing(real, path_at):
        def call(*args, **kwargs):
            if Path(args[path_at]).is_relative_to(folder):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(*args, **kwargs)

        return call

    ways = [(disk.Temporary, "__init__", 1), (Path, "write_text", 0), (Path, "unlink", 0)]
    with ExitStack() as patches:
        for owner, name, path_at in ways:
            patches.enter_context(
                patch.object(owner, name, refusing(getattr(owner, name), path_at))
            )
        yield


@contextmanager
def on_another_machine():
    """Work in a copy of the home, which is given."""
    other = Path(mkdtemp(dir=Path.cwd()), "home")
    shutil.copytree(places.home(), other)
    with patch.dict(os.environ, AFFRAY_HOME=str(other)):
        yield other
