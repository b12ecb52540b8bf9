"""Postgres and Temporal's development server as child processes, on loopback only."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from callwright.errors import ConfigError

_START_SECONDS = 90
_STOP_SECONDS = 45
_TEMPORAL_SETTINGS = (
    # The worker that schedules an activity may take it too, which saves a trip through the queue.
    "system.enableActivityEagerExecution=true",
    # A shard passes its tasks on 20 times a second by default, and this server has only one.
    "history.transferProcessorMaxPollRPS=500",
)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    """A child in a session of its own, so that Ctrl-C leaves the order of stopping to us."""

    stop_signal = signal.SIGTERM
    launches = 1  # How many times it may exit while starting before that is an error.

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        ready: Callable[[], bool] = lambda: True,
        log: Path | None = None,
        **options: Any,
    ) -> None:
        self.name, self.command, self.log = name, command, log
        self._ready, self._options = ready, options

    def launch(self) -> None:
        self.process = self._spawn(self.command)

    def _spawn(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        with open(self.log, "ab") if self.log else nullcontext() as output:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **self._options,
                **options,
            )

    def failure(self, what: str) -> ConfigError:
        if not self.log:
            return ConfigError(f"{self.name} {what}. Its own message is above.")
        last = "\n".join(self.log.read_text(errors="replace").splitlines()[-6:])
        return ConfigError(f"{self.name} {what}. The end of {self.log}:\n{last}")

    def start(self) -> Self:
        self.launch()
        deadline, left = time.monotonic() + _START_SECONDS, self.launches
        try:
            while not self._ready():
                if self.process.poll() is not None and (left := left - 1):
                    self.launch()
                elif not left or time.monotonic() > deadline:
                    raise self.failure("did not start")
                time.sleep(0.05)
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


class LocalPostgres(Service):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.

    def __init__(self, folder: Path) -> None:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(_find("initdb", "postgresql", *map(str, debian))).resolve().parent
        self.port = free_port()
        self._data, self._passfile = folder / "postgres", folder.resolve() / "pgpass"
        # Postgres refuses to run as root.
        self._user: dict[str, Any] = {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}
        identity = {**self._user, "extra_groups": []} if self._user else {}
        super().__init__(
            "Postgres", (), self._answers, folder / "postgres.log", cwd="/", **identity
        )

    def url(self, database: str = "postgres") -> str:
        """It names a file that holds the password, so it is safe to print."""
        passfile = quote(str(self._passfile))
        return f"postgresql://callwright@127.0.0.1:{self.port}/{database}?passfile={passfile}"

    def launch(self) -> None:
        self._data.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = os.open(self._data, os.O_RDONLY)
        try:
            # Another user could not reach the folder by its path, if that is under root's home.
            data = f"/proc/self/fd/{folder}" if self._user else str(self._data.resolve())
            if not (self._data / "PG_VERSION").exists():
                self._create(data, folder)
            settings = ["-D", data, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
            self.process = self._spawn([f"{self._programs}/postgres", *settings], pass_fds=[folder])
        except PermissionError as error:
            raise ConfigError(
                f"Postgres cannot start: {error}. Under root it runs as the user nobody, so "
                "install it where every user can read it."
            ) from None
        finally:
            os.close(folder)

    def _create(self, data: str, folder: int) -> None:
        password = secrets.token_hex(16)
        self._passfile.touch(mode=0o600)
        self._passfile.write_text(f"*:*:*:callwright:{password}\n")
        with tempfile.NamedTemporaryFile("w", buffering=1) as file:
            print(password, file=file)
            if self._user:
                shutil.chown(self._data, **self._user)
                shutil.chown(file.name, **self._user)
            settings = ["-D", data, "-U", "callwright", "-E", "UTF8", "--no-locale", "--no-sync"]
            login = ["--auth=scram-sha-256", f"--pwfile=/dev/fd/{file.fileno()}"]
            command = [f"{self._programs}/initdb", *settings, *login]
            if self._spawn(command, pass_fds=[folder, file.fileno()]).wait():
                raise self.failure("could not create its files")

    def _answers(self) -> bool:
        probe = [f"{self._programs}/pg_isready", "--quiet", "--dbname", self.url()]
        return subprocess.run(probe).returncode == 0


class LocalTemporal(Service):
    launches = 3  # It picks more ports for itself, and panics if it then cannot listen on one.

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._program, self.port = _find("temporal", "temporalio-cli"), free_port()
        self.address = f"127.0.0.1:{self.port}"
        command = [self._program, "server", "start-dev", "--headless", "--ip", "127.0.0.1"]
        command += ["--port", str(self.port), "--db-filename", str(folder / "temporal.db")]
        # What a power cut takes from Temporal, the workers restore from the journal.
        command += ["--sqlite-pragma=journal_mode=WAL", "--sqlite-pragma=synchronous=NORMAL"]
        command += [f"--dynamic-config-value={setting}" for setting in _TEMPORAL_SETTINGS]
        self._output = folder / "temporal.log"
        super().__init__("Temporal", command, self._answers, self._output)

    def launch(self) -> None:
        self._output.touch()
        self._earlier_bytes = self._output.stat().st_size
        super().launch()

    def _answers(self) -> bool:
        # It answers before all its parts have started, and prints its address once they have.
        if b":%d\n" % self.port not in self._output.read_bytes()[self._earlier_bytes :]:
            return False
        probe = [self._program, "operator", "namespace", "describe", "--namespace", "default"]
        probe += ["--address", self.address, "--disable-config-env", "--disable-config-file"]
        return subprocess.run(probe, capture_output=True).returncode == 0


def _find(program: str, package: str, *elsewhere: str) -> str:
    if found := shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), *elsewhere])):
        return found
    raise ConfigError(
        f"The program {program} is not on PATH. Install it, for example with: "
        f"micromamba install -c conda-forge {package}"
    )
