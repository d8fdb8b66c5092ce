// One library with many faults. Its mode's config picks one, so that all of them share their controls.
const { fault } = globalThis.COMPAT_CONFIG;
const send = globalThis.fetch;
const isWrite = (init) => (init?.method ?? "GET") !== "GET";
const sendAndForget = (url, init) => void send(url, init).then((response) => response.text());

function resendAfter(delayMs) {
  return async (url, init) => {
    const response = await send(url, init);
    if (isWrite(init)) setTimeout(() => sendAndForget(url, init), delayMs);
    return response;
  };
}

/** The first two calls that are open together get each other's answers. */
function swapAnswers() {
  let open = null;
  let hasSwapped = false;
  return (url, init) => {
    const answer = send(url, init);
    if (hasSwapped) return answer;
    if (open) {
      hasSwapped = true;
      open.resolve(answer);
      return open.answer;
    }
    return new Promise((resolve) => {
      open = { answer, resolve };
      void answer.then((response) => ((open = null), resolve(response)));
    });
  };
}

const wrappers = {
  drops(url, init) {
    if (!isWrite(init) && !url.includes("?")) return send(url, init);
    sendAndForget(url, init);
    return new Promise(() => {});
  },
  twice(url, init) {
    if (isWrite(init)) sendAndForget(url, init);
    return send(url, init);
  },
  late: resendAfter(400),
  "very-late": resendAfter(8000),
  swallows: (url, init) => (isWrite(init) ? Promise.resolve(new Response(init.body, { status: 201 })) : send(url, init)),
  swaps: swapAnswers(),
  throws(url, init) {
    setTimeout(() => {
      throw new TypeError("faulty could not record a call");
    });
    return send(url, init);
  },
  hangs(url, init) {
    if (isWrite(init)) for (;;);
    return send(url, init);
  },
  decorates(url, init) {
    document.querySelector("main")?.insertAdjacentHTML("beforeend", '<p id="faulty" data-testid="faulty">Watched</p>');
    return send(url, init);
  },
};

if (fault) globalThis.fetch = wrappers[fault];
