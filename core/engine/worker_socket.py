"""Find, start and talk to this data folder's workers.

An API key goes to a worker over an authenticated loopback socket and stays in its memory, since
the queue, like the database, is a file.
"""

import hashlib
import json
import os
import secrets
import site
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.core.errors import RunError
from evenhand.db.engine import check_queue
from evenhand.db.home import home, team_url

Note = dict[str, Any]

_START_SECONDS = 120
if sys.platform == "win32":  # with no console at all, a venv's launcher would open a visible one
    _OWN_HIDDEN_CONSOLE = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _OWN_HIDDEN_CONSOLE = 0


def claim_number() -> tuple[int, FileLock]:
    """The lowest number that no living worker holds. A dead one's work waits under its number."""
    number = 0
    with FileLock(_folder() / "looking"):
        while True:
            lock = FileLock(_folder() / f"{number}.lock", thread_local=False)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                number += 1
            else:
                (_folder() / f"{number}.json").unlink(missing_ok=True)
                return number, lock


def listen(number: int, answer: Callable[[Note], Note]) -> None:
    """Answer notes from now on, in a thread."""
    secret = secrets.token_hex()
    listener = Listener(("127.0.0.1", 0), backlog=16)

    def talk(peer: Any) -> None:
        with suppress(OSError, EOFError, AuthenticationError), peer:
            deliver_challenge(peer, secret.encode())
            answer_challenge(peer, secret.encode())
            peer.send_bytes(json.dumps(answer(json.loads(peer.recv_bytes()))).encode())

    def serve() -> None:
        while True:  # a thread a caller, so that one who says nothing holds up no other
            with suppress(OSError):
                threading.Thread(target=talk, args=(listener.accept(),), daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
    address_file = _folder() / f"{number}.part"
    address_file.touch(mode=0o600)
    address = {"port": listener.address[1], "secret": secret, "database": _database()}
    address_file.write_text(json.dumps(address))
    address_file.replace(address_file.with_suffix(".json"))


def tell(note: Note, every: bool = True) -> list[Note]:
    """The answers of all living workers of this database, or of the first."""
    answers = []
    for address_file in sorted(_folder().glob("*.json")):
        try:
            if not _is_alive(address_file):
                continue
            address = json.loads(address_file.read_text())
            if address.get("database") != _database():
                continue
            with Client(("127.0.0.1", address["port"]), authkey=address["secret"].encode()) as peer:
                peer.send_bytes(json.dumps(note).encode())
                answers.append(json.loads(peer.recv_bytes()))
        except (OSError, EOFError, AuthenticationError):
            continue  # it is starting or leaving
        if not every:
            break
    return answers


def ensure_one() -> None:
    """Start a worker unless one answers. It outlives this process, and leaves when idle."""
    with FileLock(_folder() / "starting"):
        if tell({}):
            return
        check_queue()
        log = home() / "worker.log"
        with log.open("ab") as output:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "evenhand", "worker", "--until-idle"],
                cwd=home(),
                env=os.environ | {"EVENHAND_HOME": str(home()), "PYTHONPATH": _python_path()},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # So that neither Ctrl-C nor closing the terminal ends it.
                start_new_session=True,
                creationflags=_OWN_HIDDEN_CONSOLE,
            )
        threading.Thread(target=process.wait, daemon=True).start()
        deadline = time.monotonic() + _START_SECONDS
        while not tell({}):
            if process.returncode is not None or time.monotonic() > deadline:
                raise RunError(f"The worker did not start. See {log}.")
            time.sleep(0.1)


def _database() -> str:
    """A worker stays with the database that it started on. The URL may hold a password."""
    return hashlib.sha256((team_url() or "").encode()).hexdigest()


def _python_path() -> str:
    """Finds this very Evenhand, also in a checkout that was never installed."""
    folder = str(Path(str(resources.files("evenhand"))).parent)
    given = os.environ.get("PYTHONPATH")
    is_installed = folder in (sysconfig.get_path("purelib"), site.getusersitepackages())
    return os.pathsep.join(filter(None, [None if is_installed else folder, given]))


def _is_alive(address_file: Path) -> bool:
    """A dead worker's port may since have gone to another program, which must not be called."""
    with FileLock(_folder() / "looking"):
        try:
            with FileLock(address_file.with_suffix(".lock"), blocking=False):
                address_file.unlink(missing_ok=True)
                return False
        except Timeout:
            return True


def _folder() -> Path:
    folder = home() / "workers"
    folder.mkdir(exist_ok=True)
    return folder
