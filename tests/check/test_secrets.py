"""The whole command, on an app that puts secrets in many places."""

import subprocess

from aiohttp import web

from tests.check.support import DOUBLE_SEND, holders
from tests.support import write_files

VAULT = """<!doctype html><title>Vault</title><form>
<label>Phrase <input id="phrase" type="password"></label><label>Digits <input id="digits" type="password"></label>
<button>Open</button></form><p id="said"></p><script>
  document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const body = JSON.stringify({ answers: [phrase.value, { second: Number(digits.value) }] });
    const { grant } = await (await fetch("/open", { method: "POST", body })).json();
    await fetch(`/boxes/${grant.accessToken}`, { method: "PUT", headers: { "X-Vault": "hush7header41" } });
    sessionStorage.kept = JSON.stringify([grant]);
    location.hash = grant.accessToken;
    said.textContent = `Opened with ${grant.accessToken}`;
  };
</script>"""
OPEN = """steps:
  - goto: /invite/hush7step41
  - {type: hush and more, into: {label: Phrase}, every_ms: 0}
  - {type: "50716243", into: {label: Digits}, every_ms: 0}
  - press: Enter
  - wait_for: {text: Opened}
"""


def test_no_secret_leaves_the_file_that_git_ignores(check, serve, tmp_path):
    def grant(_):
        return web.json_response({"grant": {"accessToken": "hush7grant41"}}, headers={"Set-Cookie": "v=hush7cookie41"})

    server = serve({"/": VAULT, "/invite/hush7step41": VAULT, "/open": grant, "*": {}})
    write_files(tmp_path, {"open.yaml": OPEN})
    ran = check(f"{server.address}/?api_key=hush7target41", "--subject", DOUBLE_SEND, "--flow", "open.yaml")
    assert (ran.code, "POST /open" in ran.output) == (1, True), ran.output
    assert holders(ran.folder, "hush", "50716243") == {"secrets.json"}
    assert ("hush" in ran.output, "50716243" in ran.output) == (False, False)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    assert subprocess.run(["git", "check-ignore", "--quiet", ran.folder / "secrets.json"], cwd=tmp_path).returncode == 0
