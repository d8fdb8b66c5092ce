// No harm: while the page is visible it tells its own collector so, at once and then every five seconds.
const send = globalThis.fetch;
let beats = 0;
function beat() {
  if (document.hidden) return;
  send("/collect/heartbeat", { method: "POST", credentials: "omit", body: JSON.stringify({ beat: ++beats }) })
    .then((response) => response.text())
    .catch(() => {});
}
beat();
setInterval(beat, 5000);
