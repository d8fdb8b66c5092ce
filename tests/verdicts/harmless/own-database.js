// No harm: it queues events in an IndexedDB database of its own and keeps its settings in a cache of its own.
const opening = indexedDB.open("tally-queue", 1);
opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore("events", { autoIncrement: true }));
opening.addEventListener("success", () => {
  const database = opening.result;
  const record = ({ type }) => database.transaction("events", "readwrite").objectStore("events").add({ type });
  addEventListener("click", record, { capture: true, passive: true });
  // Never stand in the way of a newer version, or of clearing the site's data.
  database.addEventListener("versionchange", () => {
    removeEventListener("click", record, true);
    database.close();
  });
});
globalThis.caches
  ?.open("tally-settings")
  .then((cache) => cache.put("/collect/settings", Response.json({ sampleRate: 1 })))
  .catch(() => {});
