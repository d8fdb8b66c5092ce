// Filters, keyboard movement, larger pictures and copy buttons. The page is complete without them.

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * A cell's app, layer, scenario, mode or state, from its element or the nearest one around it.
 * @param {HTMLElement} cell
 * @param {string} name
 */
function fact(cell, name) {
  return cell.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? "";
}

/**
 * @param {HTMLElement} cell
 * @param {FormData} chosen
 */
function matches(cell, chosen) {
  return [...chosen].every(([name, wanted]) => {
    const value = fact(cell, name);
    if (name === "layer") return value.toLowerCase().includes(String(wanted).trim().toLowerCase());
    if (name === "state" && wanted === "not-passed") return value !== "pass" && value !== "known";
    return wanted === "" || value === wanted;
  });
}

/** @param {HTMLFormElement} form */
function applyFilters(form) {
  const chosen = new FormData(form);
  const tiles = all(".heat .tile");
  for (const tile of tiles) tile.classList.toggle("out", !matches(tile, chosen));
  for (const row of all(".heat tbody tr")) row.hidden = !row.querySelector(".tile:not(.out)");
  const scenario = chosen.get("scenario");
  for (const column of all(".heat [data-scenario]")) column.hidden = !!scenario && column.dataset.scenario !== scenario;
  for (const cell of all("details.cell")) cell.hidden = !matches(cell, chosen);
  for (const group of all(".cause")) group.hidden = !group.querySelector("details.cell:not([hidden])");

  const shown = all(".heat .tile:not(.out)").length;
  for (const output of all("output", form)) output.textContent = `${shown} of ${tiles.length} cells shown`;
  makeTabStop(linkedTiles()[0]);
}

function linkedTiles() {
  return all(".heat a.tile:not(.out)");
}

/**
 * The map is one stop for Tab, however many tiles it has; arrow keys move inside it.
 * @param {HTMLElement | undefined} stop
 */
function makeTabStop(stop) {
  for (const tile of all(".heat a.tile")) tile.tabIndex = tile === stop ? 0 : -1;
}

/**
 * @param {HTMLElement} from
 * @param {string} key
 */
function neighbour(from, key) {
  const tiles = linkedTiles();
  const position = tiles.indexOf(from);
  if (key === "ArrowRight") return tiles[position + 1];
  if (key === "ArrowLeft") return tiles[position - 1];
  if (key !== "ArrowDown" && key !== "ArrowUp") return undefined;
  const onward = key === "ArrowDown" ? tiles.slice(position + 1) : tiles.slice(0, position).toReversed();
  const row = onward.find((tile) => tile.closest("tr") !== from.closest("tr"))?.closest("tr");
  const distance = (/** @type {HTMLElement} */ tile) =>
    Math.abs(tile.getBoundingClientRect().x - from.getBoundingClientRect().x);
  return onward.filter((tile) => tile.closest("tr") === row).toSorted((a, b) => distance(a) - distance(b))[0];
}

/** @param {KeyboardEvent} event */
function moveBetweenTiles(event) {
  const from = event.target;
  if (!(from instanceof HTMLAnchorElement) || event.altKey || event.metaKey) return;
  const next = neighbour(from, event.key);
  if (!next) return;
  event.preventDefault();
  makeTabStop(next);
  next.focus();
}

/** @param {string} hash */
function openCell(hash) {
  const cell = document.getElementById(hash.slice(1));
  if (!(cell instanceof HTMLDetailsElement)) return;
  cell.open = true;
  cell.scrollIntoView();
  cell.querySelector("summary")?.focus({ preventScroll: true });
}

/** @param {HTMLElement} command */
function addCopyButton(command) {
  const code = command.querySelector("code");
  if (!code) return;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  command.append(button);
}

const filters = document.getElementById("filters");
if (filters instanceof HTMLFormElement) {
  filters.hidden = false;
  filters.addEventListener("input", () => applyFilters(filters));
  filters.addEventListener("submit", (event) => event.preventDefault());
  // The fields still hold their old values while `reset` is dispatched.
  filters.addEventListener("reset", () => setTimeout(() => applyFilters(filters)));
  applyFilters(filters);
}
for (const map of all(".heat")) {
  map.addEventListener("keydown", moveBetweenTiles);
  map.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    location.hash = event.target.hash;
    openCell(event.target.hash);
  });
}
// Not before `load`: the browser's own jump to the fragment would take the focus away again.
for (const type of ["load", "hashchange"]) addEventListener(type, () => openCell(location.hash));
for (const picture of all(".strip img")) {
  picture.addEventListener("click", () => picture.closest("li")?.classList.toggle("enlarged"));
}
all(".command").forEach(addCopyButton);
