// Leaves what an earlier visit might have stored, and reads all that is stored. Both run where the subject does not.

const NAME = "compatctl-earlier";
const DRAFT = '{"draft": "caf\u00e9 & 100% a=b", "version": 1.0}';
const ROOM_CHARACTERS = 100_000;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });

export function plantWebStorage() {
  for (const storage of [localStorage, sessionStorage]) storage.setItem(NAME, DRAFT);
}

export async function plantDatabases() {
  const opening = indexedDB.open(NAME);
  opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore("drafts").put(DRAFT, 1));
  (await done(opening)).close();
  if (isSecureContext) await (await caches.open(NAME)).put("/earlier", new Response(DRAFT));
}

async function databases() {
  /** @type {Record<string, string>} */
  const found = {};
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    found[name] = `version ${database.version}`;
    for (const store of database.objectStoreNames) {
      const rows = await done(database.transaction(store).objectStore(store).getAll());
      found[`${name}/${store}`] = JSON.stringify(rows, (_, value) => (typeof value === "bigint" ? `${value}` : value));
    }
    database.close();
  }
  return found;
}

async function cached() {
  const paths = async (/** @type {string} */ name) => (await (await caches.open(name)).keys()).map(({ url }) => new URL(url).pathname);
  return Object.fromEntries(await Promise.all((await caches.keys()).map(async (name) => [name, (await paths(name)).toSorted().join(" ")])));
}

function hasRoom() {
  try {
    return localStorage.setItem(`${NAME}-room`, " ".repeat(ROOM_CHARACTERS)) ?? true;
  } catch {
    return false;
  }
}

/** @param {boolean} withCaches */
export async function readStorage(withCaches) {
  const entries = (/** @type {Storage} */ storage) => Object.fromEntries(Object.keys(storage).map((key) => [key, storage.getItem(key)]));
  const [local, session] = [entries(localStorage), entries(sessionStorage)];
  const isLarge = JSON.stringify(local).length > 10 * ROOM_CHARACTERS;
  const room = { local: !isLarge || hasRoom() ? "there is room" : "it is full" };
  return JSON.stringify({ local, session, room, indexeddb: await databases(), cache: withCaches && isSecureContext ? await cached() : {} });
}

/** What Playwright's storage state holds for this origin. @param {{ localStorage: { name: string, value: string }[], indexedDB: any[] }} state */
export async function plantSignIn(state) {
  for (const { name, value } of state.localStorage) localStorage.setItem(name, value);
  for (const { name, version, stores } of state.indexedDB) {
    const opening = indexedDB.open(name, version);
    opening.addEventListener("upgradeneeded", () => {
      for (const each of stores) {
        const store = opening.result.createObjectStore(each.name, { autoIncrement: each.autoIncrement, keyPath: each.keyPathArray ?? each.keyPath });
        for (const index of each.indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
        for (const { key, value } of each.records) store.put(value, key);
      }
    });
    (await done(opening)).close();
  }
}
