"""A child process spoken to in lines, which may crash or hang at any time."""

import contextlib
import os
import selectors
import shlex
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import psutil

from sparring.clock import awake
from sparring.errors import EngineError, UsageError
from sparring.heartbeat import beat
from sparring.text import user_path

GAMES_FOLDERS = ("/usr/games", "/usr/local/games")  # Debian's engines; not on every PATH
MAX_LINE_BYTES = 2**20
LAST_WORDS_BYTES = 300  # of its standard error, which is all that is kept
QUIT_SECONDS = 1.0


class _Tail(threading.Thread):
    """Reads a pipe for as long as it is open, so that the writer never has to wait."""

    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__(name="engine's standard error", daemon=True)
        self._pipe, self._kept = pipe, b""
        self.start()

    def run(self) -> None:
        with self._pipe:
            while data := self._pipe.read(2**16):
                self._kept = (self._kept + data)[-LAST_WORDS_BYTES:]

    def last_line(self) -> str:
        self.join(QUIT_SECONDS)
        return "".join(self._kept.decode(errors="replace").strip().splitlines()[-1:])


class EngineProcess:
    def __init__(self, command: str, timeout: float, folder: str | None = None) -> None:
        """`command` is split as a shell would, but no shell runs it."""
        self._command = command
        self._timeout = self._patience = timeout
        self._unread = b""
        self._asked = ""
        self._deadline = self._cpu_seconds = 0.0
        self._words, self._folder = _locate(command, folder), user_path(folder) if folder else None
        try:
            self._process = subprocess.Popen(
                self._words,
                cwd=self._folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,  # so that a wrapper script's children can be ended too
            )
        except OSError as error:
            raise UsageError(f"cannot start the engine {command!r}: {error}") from None
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._errors = _Tail(self._process.stderr)
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._input.fileno(), False)

    def send(self, line: str, thinking: float = 0) -> None:
        """Also starts the wait for the answer, which is longer by the seconds of `thinking`."""
        self._asked, self._patience = line, self._timeout + thinking
        self._deadline = awake() + self._patience
        data = line.encode() + b"\n"
        while data:
            self._wait(self._input.fileno(), selectors.EVENT_WRITE)
            try:
                data = data[self._input.write(data) or 0 :]
            except BrokenPipeError:
                raise self._crashed() from None

    def read_line(self) -> str:
        while b"\n" not in self._unread:
            self._wait(self._output.fileno(), selectors.EVENT_READ)
            if not (data := self._output.read(2**16)):
                raise self._crashed()
            self._unread += data
            if len(self._unread) > MAX_LINE_BYTES:
                raise self.error("sent an endless line")
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace").strip()

    def read_until(self, *beginnings: str) -> str:
        """The next line that has one of them. Banners, status lines and free text are skipped."""
        return next(line for line in iter(self.read_line, None) if line.startswith(beginnings))

    def cpu_seconds(self) -> float:
        with contextlib.suppress(psutil.Error):
            self._cpu_seconds = sum(sum(each.cpu_times()[:4]) for each in self._family())
        return self._cpu_seconds

    def files(self, more: Iterable[str] = ()) -> list[Path]:
        """Its programs, its folder, and whatever their arguments or `more` may be the names of."""
        found = [self._folder] if self._folder else []
        commands = [(self._folder or Path(), [*self._words, *more])]
        with contextlib.suppress(psutil.Error):
            for each in self._family():
                commands.append((Path(each.cwd()), [each.exe(), *each.cmdline()]))
        for folder, words in commands:
            names = (name for word in words for name in (word, word.partition("=")[2]))
            found += [folder / name for name in names if name]
        return found

    def _family(self) -> list[psutil.Process]:
        """With its children, since the command may be a script that starts the engine."""
        process = psutil.Process(self._process.pid)
        return [process, *process.children(recursive=True)]

    def error(self, what: str) -> EngineError:
        return EngineError(f"the engine {self._command!r} {what} (after {self._asked[:60]!r})")

    def close(self) -> None:
        if self._input.closed:
            return
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self._input.write(b"quit\n")
            self._process.wait(QUIT_SECONDS)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._input.close()
        self._output.close()

    def _wait(self, descriptor: int, event: int) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(descriptor, event)
            while (left := self._deadline - awake()) > 0:
                beat()  # an engine has a time limit of its own
                if selector.select(min(left, 1.0)):
                    return
            raise self.error(f"did not answer within {self._patience:g} s")

    def _crashed(self) -> EngineError:
        try:
            what = f"exited with status {self._process.wait(QUIT_SECONDS)}"
        except subprocess.TimeoutExpired:
            what = "closed its output"
        last_words = self._errors.last_line()
        return self.error(f"{what}, saying {last_words!r}" if last_words else what)


def _locate(command: str, folder: str | None) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"cannot read the engine command {command!r}: {error}") from None
    if not words:
        raise UsageError("an engine needs a command, as in 'gtp:gtp-rhino -l 3 -b 0'")
    if folder and not user_path(folder).is_dir():
        raise UsageError(f"cannot start the engine {command!r}: cwd={folder} is not a folder")
    name = str(user_path(words[0])) if "~" in words[0] else words[0]
    in_folder = folder and shutil.which(user_path(folder).absolute() / name)
    anywhere = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *GAMES_FOLDERS]))
    # As in a shell, ./edax is in the folder, and a bare name is first looked for on the PATH.
    if not (program := (in_folder or anywhere) if "/" in name else (anywhere or in_folder)):
        problem = f"no program named {words[0]}" + f" in {folder}" * bool(folder)
        if (file := user_path(folder or ".") / name).is_file() and not os.access(file, os.X_OK):
            problem = f"{file} is not executable; run chmod +x on it"
        raise UsageError(f"cannot start the engine {command!r}: {problem}")
    return [str(Path(program).absolute()), *words[1:]]
