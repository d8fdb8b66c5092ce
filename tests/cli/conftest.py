import sys

import pytest

from compatctl.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Calls the entry point in an empty folder, in this process, which saves a start-up for each case."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(main, "stop_on_signals", lambda: None)  # pytest keeps its own handlers

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["compatctl", *words])
        with pytest.raises(SystemExit) as ended:
            main.main()
        output = "".join(capfd.readouterr())
        assert "Traceback" not in output
        return ended.value.code, output

    return call
