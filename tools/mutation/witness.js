// Looks for a call that tells a mutant from the native member, by blind trial. It knows nothing of compatctl's
// signatures, recipes or observations, so a mutant counts whether or not compatctl could find it.

const UNSAFE = /^(alert|confirm|prompt|print|open|close|stop|write|writeln|reload|navigate|back|forward|go|traverseTo|submit|requestSubmit|click|eval|wait|location|opener|name|designMode|constructor|caller|arguments|__\w+|request[A-Z]\w+|show\w*Picker|start)$/;
const VALUES = `0|1|2|5|-3|1.5|40|"a"|"div"|"10px"|"red"|"color"|"en-GB"|"beforeend"|"text/html"|"a=1&b=2"|"https://x.invalid/p"|true|false|null|({})|({ k: 1 })|[4, 5]|["b", "a"]|((...args) => (calls.push(args.length), args[0]))|document.createElement("em")|new Text("words")|new Uint8Array([9, 8, 7, 6])|new Blob(["b"])|new Event("a")|new Date(86400000)|new DOMPoint(2, 3)`.split("|");
const TAGS = `a area audio button canvas data details dialog div fieldset form img input label legend li link map meta meter ol optgroup
  option output p progress q select slot source style table td template textarea time tr track video`.split(/\s+/);
const SVG_TAGS = "svg circle rect path text line polygon use image marker mask pattern filter feBlend linearGradient stop".split(" ");
const TRIES = 60;

navigation.addEventListener("navigate", (event) => event.preventDefault());

const valueOf = (code, calls = []) => new Function("calls", `return ${code}`)(calls);
const pick = (random, list) => list[Math.floor(random() * list.length)];

function seeded(seed) {
  return () => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) / 2 ** 24;
}

const globals = Object.getOwnPropertyNames(window).filter((name) => /^[A-Z]|^console$/.test(name) && Object(window[name]) === window[name]);
const holders = ["window", ...globals, ...Object.getOwnPropertyNames(Intl).map((name) => `Intl.${name}`)]
  .filter((path) => typeof valueOf(path) !== "function" || path.replace("Intl.", "") === valueOf(path).name)
  .flatMap((path) => (valueOf(path).prototype ? [path, `${path}.prototype`] : [path]));

const members = holders.flatMap((holder) =>
  Object.entries(Object.getOwnPropertyDescriptors(valueOf(holder)))
    .filter(([name, { configurable }]) => configurable && /^[a-z]/.test(name) && !UNSAFE.test(name))
    .flatMap(([name, own]) => ["value", "get", "set"].filter((part) => typeof own[part] === "function").map((part) => ({ holder, name, part }))),
);

/** By prototype: expressions that give such an object. */
const receivers = new Map();

function offer(code, depth) {
  try {
    const made = valueOf(code);
    const first = Object.getPrototypeOf(made);
    if (made instanceof Promise) made.catch(() => {});
    if (receivers.has(first) && receivers.get(first).isOwn) return;
    for (let prototype = first; prototype; prototype = Object.getPrototypeOf(prototype)) receivers.set(prototype, receivers.get(prototype) ?? []).get(prototype).push(code);
    receivers.get(first).isOwn = true;
    for (const key in depth && Object(made) === made ? made : {}) {
      if (typeof made[key] === "object" && !/parent|owner|view|root/i.test(key)) offer(`${code}[${JSON.stringify(key)}]`, depth - 1);
      if (/^(create|get)[A-Z]/.test(key)) for (const given of ["", "1, 2, 3, 4", '"2d"']) offer(`${code}.${key}(${given})`, key === "getContext" ? 1 : 0);
    }
  } catch {
    // Most guesses are wrong.
  }
}

const shown = (markup) => `document.body.appendChild(document.createRange().createContextualFragment(${JSON.stringify(markup)}).firstChild)`;
for (const code of ['"some words"', "12.345", "[4, 6, 5]", "/o/", "new Date(86400000)", "new OfflineAudioContext(1, 128, 8000)", 'new DOMParser().parseFromString("<p>a", "text/html")']) offer(code, 1);
for (const code of ["navigator", "screen", "history", "crypto", "localStorage", "customElements", "getSelection()", `${shown("<style>a { top: 0 } @media all { b {} }</style>")}.sheet`]) offer(code, 2);
for (const tag of TAGS) offer(`Object.assign(document.body.appendChild(document.createElement("${tag}")), { innerHTML: "<u>one</u>two" })`, 1);
for (const tag of SVG_TAGS) offer(`${shown(`<svg><${tag}/></svg>`)}.firstChild`, 2);
for (const path of holders.filter((each) => !/prototype|Worker|Socket|Source$|Transport|RTCPeer|AudioContext|Notification|Speech|Payment|Presentation/.test(each))) {
  for (const given of ["", '"a"', "4", "4, 4", '"https://x.invalid/p?a=1"', "() => {}", '["a"], "a"', "new ArrayBuffer(16)"]) offer(`new ${path}(${given})`, 1);
}

function show(value, depth) {
  try {
    if (Object(value) !== value) return `${typeof value} ${String(value)}`;
    if (value instanceof Promise) return (value.catch(() => {}), "promise");
    if (value === window || value === document || value === document.body || typeof value === "function" || depth < 0) return typeof value;
    const canvas = value.canvas instanceof HTMLCanvasElement ? value.canvas.toDataURL() : "";
    const parts = [value.outerHTML ?? String(value), canvas, value[Symbol.iterator] && !value.next ? [...value].slice(0, 20).map((each) => show(each, depth - 1)) : ""];
    for (const key in depth ? value : {}) if (Object(value[key]) !== value[key] && !/time|Time|Top$|Modified/.test(key)) parts.push(`${key}=${value[key]}`);
    return parts.join(" ");
  } catch (error) {
    return error.name;
  }
}

function outcome(mutant, receiver, given, isMutated) {
  const calls = [];
  document.body.replaceChildren();
  localStorage.clear();
  const [it, args] = [valueOf(receiver), given.map((code) => valueOf(code, calls))];
  const restore = isMutated ? globalThis.mutate(mutant) : () => {};
  let [result, threw] = [undefined, false];
  try {
    result = mutant.part === "value" ? it[mutant.name](...args) : mutant.part === "get" ? it[mutant.name] : void (it[mutant.name] = args[0]);
  } catch (error) {
    [result, threw] = [error.name, true];
  }
  restore();
  return { threw, isEmpty: result === undefined, text: [threw, show(result, 1), show(it, 1), args.map((each) => show(each, 0)), calls].join("\n") };
}

/** A mutant with its witness, or null if this draw has none. */
globalThis.draw = (seed, fault) => {
  const random = seeded(seed);
  random();
  const member = pick(random, members);
  const owner = valueOf(member.holder);
  const ways = member.holder.endsWith(".prototype") ? receivers.get(owner) : [member.holder];
  const isMethod = member.part === "value";
  if (!ways || (fault === "dropped-argument" && !isMethod)) return null;
  const required = isMethod ? owner[member.name].length : Number(member.part === "set");
  for (let attempt = 0, alike = 0; attempt < (member.part === "get" ? 2 : TRIES) && alike < 4; attempt++) {
    const count = required + (isMethod ? Math.floor(random() * 3) : 0);
    const [receiver, given] = [pick(random, ways), Array.from({ length: count }, () => pick(random, VALUES))];
    const mutant = { ...member, fault, kept: count - 1 };
    // Without a required argument the call would only throw, which is no small fault.
    if (fault === "dropped-argument" && count <= required) continue;
    try {
      const native = outcome(mutant, receiver, given, false);
      if (native.threw !== (fault === "swallowed-error") || (fault === "late" && !native.isEmpty) || (fault === "changed-result" && native.isEmpty)) continue;
      const differs = outcome(mutant, receiver, given, true).text !== native.text;
      alike += Number(!differs);
      if (differs === (fault === "faithful") || outcome(mutant, receiver, given, false).text !== native.text) continue;
      const use = isMethod ? `(${given.join(", ")})` : given.map((code) => ` = ${code}`).join("");
      return { ...mutant, witness: `(${receiver}).${member.name}${use}` };
    } catch {
      return null;
    }
  }
  return null;
};
