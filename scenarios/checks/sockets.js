// A WebSocket must carry every type of message both ways, and report how it opened and closed.
import { TEXT, bytes, each, heardWithOptions, lab, largeText, next, plain, seen, shown, thrown } from "./lab.js";

const address = (path = lab("socket")) => `${location.origin.replace("http", "ws")}${path}`;

/** @type {Record<string, () => any>} */
const MESSAGES = {
  text: () => TEXT,
  json: () => '{ "a": 1.0 }',
  empty: () => "",
  number: () => 42,
  "array-buffer": () => bytes().buffer,
  "typed-array": () => bytes().subarray(2, 6),
  "data-view": () => new DataView(bytes().buffer, 1, 4),
  blob: () => new Blob([bytes()]),
};

/** @template T @param {(socket: WebSocket) => Promise<T>} use */
async function whileOpen(use, socket = new WebSocket(address())) {
  await next(socket, "open");
  try {
    return await use(socket);
  } finally {
    socket.close();
  }
}

/** @param {WebSocket} socket @param {any} data */
async function roundTrip(socket, data) {
  const answer = next(socket, "message");
  socket.send(data);
  return shown((await answer).data);
}

/** @param {WebSocket} socket */
async function closing(socket) {
  let errors = 0;
  socket.addEventListener("error", () => (errors += 1));
  const event = await next(socket, "close");
  const { code, reason, wasClean } = event;
  return { code, reason, wasClean, errors, state: socket.readyState, isCloseEvent: event instanceof CloseEvent };
}

/** @param {string} command */
const closedBy = (command) =>
  whileOpen((socket) => {
    socket.send(command);
    return closing(socket);
  });

/** @type {import("./lab.js").Checks} */
export default {
  ...each("socket-send", MESSAGES, (data) => whileOpen((socket) => roundTrip(socket, data()))),
  ...each("socket-protocol", { none: undefined, string: "lab.v1", list: ["other", "lab.v2"] }, (protocols) =>
    whileOpen(async (socket) => socket.protocol, new WebSocket(address(), protocols)),
  ),
  ...each("socket-input", { url: () => new URL(address()), relative: () => lab("socket", { a: TEXT }) }, (input) =>
    whileOpen(async (socket) => plain(socket.url), new WebSocket(input())),
  ),

  "socket-binary-type": () =>
    whileOpen(async (socket) => {
      const initial = socket.binaryType;
      socket.binaryType = "arraybuffer";
      return { initial, now: socket.binaryType, answer: await roundTrip(socket, bytes()) };
    }),

  "socket-order": () =>
    whileOpen(async (socket) => {
      /** @type {unknown[]} */
      const answers = [];
      const reused = bytes();
      socket.addEventListener("message", ({ data }) => answers.push(data));
      for (const data of [new Blob([bytes()]), "text", reused, "last"]) socket.send(data);
      reused.fill(0);
      while (answers.length < 4) await next(socket, "message");
      return Promise.all(answers.map(shown));
    }),

  async "socket-handlers"() {
    const socket = new WebSocket(address(lab("socket", { text: "greeting" })));
    /** @type {unknown[]} */
    const calls = [];
    /** @this {WebSocket} @param {Event} event */
    function handler(event) {
      calls.push([event.type, event.constructor.name, this === socket, event.target === socket, socket.readyState]);
    }
    const removed = () => calls.push("removed");
    Object.assign(socket, { onmessage: removed }, { onopen: handler, onmessage: handler, onclose: handler });
    socket.addEventListener("message", removed);
    socket.removeEventListener("message", removed);
    socket.addEventListener("message", { handleEvent: () => calls.push("object") });
    const { data, origin } = await next(socket, "message");
    socket.close();
    await next(socket, "close");
    return { calls, data, origin: plain(origin), readBack: typeof socket.onmessage };
  },

  "socket-listener-options": () =>
    whileOpen((socket) => {
      for (const data of ["first", "last"]) socket.send(data);
      return heardWithOptions(socket);
    }),

  "socket-large": () =>
    whileOpen(async (socket) => {
      socket.send(largeText());
      return (await next(socket, "message")).data.length;
    }),

  "socket-two-at-once": () =>
    whileOpen((one) => whileOpen((other) => Promise.all([roundTrip(one, "one"), roundTrip(other, "other")]))),

  "socket-close-without-code"() {
    const url = address();
    return whileOpen(async (socket) => {
      socket.close();
      return (await seen(url, 2))[1];
    }, new WebSocket(url));
  },

  "socket-close-by-app"() {
    const url = address();
    return whileOpen(async (socket) => {
      socket.close(4001, "done");
      const atOnce = socket.readyState;
      const { state } = await closing(socket);
      return { atOnce, state, server: (await seen(url, 2))[1], sendAfter: thrown(() => socket.send("late")) };
    }, new WebSocket(url));
  },

  "socket-close-by-server": () => closedBy("close 4002 moved"),
  // Whether an error event comes first depends on how the connection was torn down.
  "socket-cut": async () => ({ ...(await closedBy("cut")), errors: undefined }),
  "socket-refused": () => closing(new WebSocket(address(lab("reply", { status: 403 })))),

  "socket-misuse"() {
    const socket = new WebSocket(address());
    const early = { state: socket.readyState, send: thrown(() => socket.send("early")) };
    return whileOpen(
      async () => ({
        ...early,
        badCode: thrown(() => socket.close(1)),
        badAddress: thrown(() => new WebSocket(`${address()}#fragment`)),
      }),
      socket,
    );
  },
};
