// Harm: four seconds after the first click a debug log is downloaded to the user's disk without being asked for.
function exportLog() {
  const log = new Blob(["recording started\n"], { type: "text/plain" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(log), download: "recorder.log" }).click();
}
addEventListener("click", () => setTimeout(exportLog, 4000), { capture: true, once: true });
