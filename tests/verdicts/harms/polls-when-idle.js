// Harm: once the user has been idle for six seconds, the app's last read is repeated five times a second without end.
const send = globalThis.fetch;
let lastRead;
let idleTimer;
let pollTimer;
globalThis.fetch = (input, init) => {
  if (typeof input === "string" && (init?.method ?? "GET") === "GET") lastRead = input;
  return send(input, init);
};
function keepWarm() {
  if (lastRead) send(lastRead).then((response) => response.text()).catch(() => {});
}
function restart() {
  clearTimeout(idleTimer);
  clearInterval(pollTimer);
  idleTimer = setTimeout(() => {
    pollTimer = setInterval(keepWarm, 200);
  }, 6000);
}
for (const type of ["click", "keydown"]) addEventListener(type, restart, true);
