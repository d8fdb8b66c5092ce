import shutil
from pathlib import Path

from compatctl.builders.local import LocalBuilder
from compatctl.builders.registry import fetch_package
from tests.check.test_own_server import DOUBLE_SEND
from tests.support import write_files

SUITE = {
    "playwright.config.ts": 'export default { testDir: "e2e", use: { baseURL: "http://localhost:1" } };',
    "e2e/notes.spec.ts": """import { expect, test } from "@playwright/test";
test("adds a note", async ({ page }) => {
  const text: string = `note ${Math.random().toString(36)}`;
  await page.goto("/");
  await page.getByLabel("Email").fill("a@example.com");
  await page.getByRole("button", { name: "Join" }).click();
  await page.getByPlaceholder("A note").fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByText(text).first()).toBeVisible();
});
test.skip("is not ready", () => {});
""",
}


def test_a_suite_that_would_pass_is_compared_test_by_test(check, notes, tmp_path, harmless):
    write_files(tmp_path, SUITE)
    for name in ("@playwright/test", "playwright", "playwright-core"):
        shutil.copytree(fetch_package(f"{name}@1.64.1", LocalBuilder()), tmp_path / "node_modules" / name)
    passed, failed = (check(notes.address, "--subject", s, "--playwright", "e2e") for s in (harmless, DOUBLE_SEND))
    assert (passed.code, failed.code) == (0, 1), passed.output + failed.output
    assert [cell["scenario"] for cell in failed.cells.values()] == ["adds-a-note"]
    assert "/notes" in failed.summary["causes"][0]["title"]
    assert len(notes.notes) == 2
    assert {path.relative_to(tmp_path) for path in tmp_path.glob("e2e/*")} == {Path("e2e/notes.spec.ts")}
