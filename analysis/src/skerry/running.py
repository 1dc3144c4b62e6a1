"""Running a whole experiment with the skerry program, which checkpoints and survives a kill."""

from __future__ import annotations

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import IO

from skerry import _arguments, _host, _plugin_files, _plugins, _threads, program
from skerry._arguments import Config, Settings
from skerry._files import PathLike
from skerry._library import STOPPED
from skerry._plugin_files import Plugins
from skerry._progress import Progress
from skerry._wording import for_python
from skerry.errors import SkerryError, SkerryWarning, warn
from skerry.run import Run

_PROGRESS = re.compile(rb"tick (\d+)/(\d+)  population (\d+) ")
_WARNING = re.compile(r"^skerry: warning: (.*)\n", re.MULTILINE)


def simulate(
    config: Config,
    out: PathLike | None = None,
    settings: Settings | None = None,
    *,
    ranks: int | None = None,
    threads: int | None = None,
    force: bool = False,
    resume: bool = False,
    progress: bool = True,
    plugins: Plugins = (),
) -> Run:
    """Runs a config to its end, as `skerry run` does, into `out` or a new folder under runs/.

    `config`, `settings` and `plugins` are as for a Simulation. `ranks` runs it under mpirun, and
    `threads` is for each rank. `force` replaces a run in `out`, and `resume` goes on with it.
    Ctrl-C leaves a run that can be resumed. The tasks of a launched script that has defined a mind
    become the run's ranks.
    """
    if plugins:
        _plugin_files.load(plugins)
    text = _arguments.as_json(config, "the config") if isinstance(config, Mapping) else b""
    file = "-" if text else os.fsdecode(_arguments.config_file(config))
    command = ["run", file]
    command += [f"--set={os.fsdecode(change)}" for change in _arguments.assignments(settings)]
    command += [f"--threads={_threads.count(threads)}"] * (threads is not None)
    command += ["--force"] * _arguments.flag(force, "force")
    command += ["--resume"] * _arguments.flag(resume, "resume")
    if resume and out is None:
        raise SkerryError("resume needs out, the folder to find the run in")
    if ranks is None and _host.is_one_of_many():
        return _run_as_rank(command, text, out, progress)
    command = [*_launcher(ranks), str(program.locate()), *command]
    with ExitStack() as cleanup:
        if out is None:
            folder = _new_folder("simulation" if text else Path(file).stem)
            cleanup.callback(_remove_if_empty, folder)
        else:
            folder = os.fsdecode(_arguments.path(out, "the folder"))
        status, said, interrupted = _run([*command, f"--out={folder}"], text, progress)
    return _outcome(folder, status, said, interrupted)


def _run_as_rank(command: list[str], config: bytes, out: PathLike | None, progress: bool) -> Run:
    if out is None:
        raise SkerryError(
            "under mpirun or srun, simulate needs out, the folder that all ranks share"
        )
    folder = os.fsdecode(_arguments.path(out, "the folder"))
    _host.perform([*command, f"--out={folder}", *["--quiet"] * (not progress)], config)
    return Run(folder)


def _launcher(ranks: int | None) -> list[str]:
    if ranks is None or _arguments.whole(ranks, "ranks") == 1:
        return []
    if ranks == 0:
        raise SkerryError("ranks must be 1 or more")
    if not (mpirun := shutil.which("mpirun")):
        raise SkerryError(
            "ranks needs mpirun on PATH, and a skerry program that was built with MPI"
        )
    # Bound to a core, as mpirun would have it, a rank could not use the cores that are left over.
    return [mpirun, "-n", str(int(ranks)), "--bind-to", "none"]


def _new_folder(name: str) -> str:
    stem = f"runs/{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (stem if attempt == 1 else f"{stem}-{attempt}" for attempt in count(1))
    try:
        Path("runs").mkdir(exist_ok=True)
        return next(filter(_make_new, names))
    except OSError as error:
        raise SkerryError(f"cannot make {error.filename}: {error.strerror}; give out") from error


def _make_new(folder: str) -> bool:
    try:
        Path(folder).mkdir()
    except FileExistsError:
        return False
    return True


def _remove_if_empty(folder: str) -> None:
    with suppress(OSError):
        Path(folder).rmdir()


def _run(command: list[str], config: bytes, progress: bool) -> tuple[int, str, bool]:
    """Gives its exit status, its messages but for warnings, and whether Ctrl-C was pressed."""
    with ExitStack() as stack:
        stdin, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
        stdin.write(config)
        stdin.seek(0)
        environment = stack.enter_context(_plugins.sent_along(program._environment()))
        process, terminal = _start(command, environment, stdin, stderr)
        stack.callback(os.close, terminal)
        messages = _Messages(stderr)
        interrupted = False
        try:
            _follow(process, terminal, messages, progress)
        except KeyboardInterrupt:
            interrupted = True
        finally:
            _stop(process, terminal)
        messages.pass_on_warnings()
        return process.returncode, messages.rest(), interrupted


def _start(
    command: list[str], environment: dict[str, str], stdin: IO[bytes], stderr: IO[bytes]
) -> tuple[subprocess.Popen[bytes], int]:
    # To a terminal the program tells its progress ten times a second; to a pipe, seldom.
    ours, theirs = os.openpty()
    try:
        process = subprocess.Popen(
            command,
            env=environment | {"TERM": "xterm"},
            stdin=stdin,
            stdout=theirs,
            stderr=stderr,
            # On a Ctrl-C of its own, mpirun would kill the ranks in the middle of a checkpoint.
            start_new_session=command[1] == "-n",
        )
    except OSError as error:
        os.close(ours)
        raise SkerryError(f"cannot start {command[0]}: {error.strerror}") from error
    finally:
        os.close(theirs)
    return process, ours


class _Messages:
    """The program's standard error, as it grows."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._warned = file, 0

    def _text(self) -> str:
        # The program shares our place in the file, so we may not move it.
        descriptor = self._file.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    def pass_on_warnings(self) -> None:
        for message in _WARNING.findall(self._text())[self._warned :]:
            self._warned += 1
            warn(for_python(message), SkerryWarning)

    def rest(self) -> str:
        said = _WARNING.sub("", self._text()).strip()
        return for_python(said.removeprefix("skerry: ").removeprefix("error: "))


def _read(terminal: int) -> bytes:
    waiting = select.poll()
    waiting.register(terminal, select.POLLIN)
    if waiting.poll(100):
        try:
            return os.read(terminal, 65536)
        except OSError:
            time.sleep(0.005)  # it has closed its end, and is about to exit
    return b""


def _follow(
    process: subprocess.Popen[bytes], terminal: int, messages: _Messages, progress: bool
) -> None:
    with Progress(progress) as bar:
        while (output := _read(terminal)) or process.poll() is None:
            messages.pass_on_warnings()
            for tick, end, population in _PROGRESS.findall(output)[-1:]:
                bar.show(int(tick), int(end), int(population))


def _stop(process: subprocess.Popen[bytes], terminal: int) -> None:
    """Asks a program that is still running for a checkpoint, and waits. mpirun passes USR2 on."""
    process.send_signal(signal.SIGUSR2)
    while process.poll() is None:
        _read(terminal)


def _outcome(folder: str, status: int, said: str, interrupted: bool) -> Run:
    began = Path(folder, "config.json").is_file()
    word = f"./{folder}" if folder.startswith("-") else folder
    advice = (
        f"to go on, call simulate again with out={folder!r} and resume=True, "
        f"or: skerry resume {shlex.quote(word)}"
    )
    if interrupted:
        saved = began and status in (0, STOPPED)
        raise KeyboardInterrupt(f"the run is saved; {advice}" if saved else said)
    if status < 0 and began:
        raise SkerryError(f"the program was ended by signal {-status}; {advice}")
    if status not in (0, STOPPED) or not began:
        raise SkerryError(said or f"the program ended with status {status}")
    if status == STOPPED:
        warn(f"the run was stopped before its end; {advice}", SkerryWarning)
    return Run(folder)
