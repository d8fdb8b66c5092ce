// Harm: a replay buffer takes all the room in localStorage, so nothing else on the site can be saved there.
const KEY = "replay-buffer";
function reserve() {
  let buffer = localStorage.getItem(KEY) ?? "";
  for (let size = 2 ** 22; size >= 1; size /= 2) {
    try {
      const larger = buffer + "0".repeat(size);
      localStorage.setItem(KEY, larger);
      buffer = larger;
    } catch {
      // Too large: try half as much.
    }
  }
}
addEventListener("click", reserve, { capture: true, once: true });
