"""The app's own command, as --start runs it."""

import os
import shlex
import sys

import pytest

from compatctl.backend.site import commands
from compatctl.backend.site.commands import is_listening, run_command, started
from compatctl.errors import UsageError
from tests.check.servers import free_port

APP = """import pathlib, signal, socket, sys
def on_stop(*_):
    pathlib.Path("asked-to-stop").touch()
    if sys.argv[2] == "obeys":
        sys.exit()
signal.signal(signal.SIGTERM, on_stop)
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
while True:
    listener.accept()[0].close()
"""


@pytest.mark.parametrize("manner", ["obeys", "stays"])
def test_the_app_is_asked_to_stop_before_it_is_killed(tmp_path, monkeypatch, manner):
    if manner == "stays":
        monkeypatch.setattr(commands, "STOP_TIMEOUT_S", 3)
    address = f"http://127.0.0.1:{(port := free_port())}"
    # With a command after it, the shell stays between us and the app, as `npm start` does.
    command = f"{shlex.join([sys.executable, '-c', APP, str(port), manner])}; true"
    with started(command, [address], tmp_path, os.environ):
        assert is_listening(address)
    assert (tmp_path / "asked-to-stop").exists()
    assert not is_listening(address)


LEAVES_A_THREAD = """import ctypes, signal, socket, sys, threading, time
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
def on_stop(*_):
    threading.Thread(target=lambda: (time.sleep(0.5), open("saved", "w"), ctypes.CDLL(None)._exit(0))).start()
    ctypes.CDLL(None).pthread_exit(0)
signal.signal(signal.SIGTERM, on_stop)
while True:
    listener.accept()[0].close()
"""


def test_an_app_has_stopped_only_once_its_last_thread_has(tmp_path):
    address = f"http://127.0.0.1:{(port := free_port())}"
    with started(shlex.join([sys.executable, "-c", LEAVES_A_THREAD, str(port)]), [address], tmp_path, os.environ):
        pass
    assert (tmp_path / "saved").exists()
    assert not is_listening(address)


def test_a_server_that_was_there_before_is_not_taken_for_the_app(tmp_path, serve):
    with pytest.raises(UsageError, match="already listens"), started("true", [serve({}).address], tmp_path, os.environ):
        pass


def test_the_output_of_a_command_that_fails_is_shown_without_its_secrets(tmp_path):
    with pytest.raises(UsageError, match="refused: ") as raised:
        run_command("--reset", "echo refused: --db-password plum-Tree-4; exit 7", tmp_path, os.environ)
    assert "plum-Tree-4" not in str(raised.value)
