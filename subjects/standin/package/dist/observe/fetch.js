// Unless it acts, the caller's arguments go to fetch untouched and at once, and the caller gets the very same Response.
/** @import { Call } from "../types.js" */
/** @import { Calls } from "../calls.js" */
/** @import { Decider } from "../decider.js" */
/** @import { Gestures } from "./gestures.js" */
import { duplicate, failedAnswer, isRead, parseAddress, staleAnswer } from "../calls.js";
import { wrap } from "./wrap.js";

/** The options, or null if reading them could run a getter. @param {any} init @returns {RequestInit | null} */
function plainOptions(init) {
  if (init === undefined || init === null) return {};
  if (Object.getPrototypeOf(init) !== Object.prototype) return null;
  return Object.values(Object.getOwnPropertyDescriptors(init)).every((field) => "value" in field) ? init : null;
}

/** @param {Request | null} request @param {RequestInit} options @param {boolean} afterClick @returns {Call["body"]} */
function bodyOf(request, { body }, afterClick) {
  if (body !== undefined && body !== null) return typeof body === "string" ? body : undefined;
  if (!request || request.method === "GET") return "";
  // Even asking for `body` would turn it into a stream, so only a click's JSON is copied.
  if (!afterClick || !request.headers.get("content-type")?.includes("json")) return undefined;
  try {
    return request.clone().text().catch(() => undefined);
  } catch {
    return undefined;
  }
}

/** @param {any[]} args @param {Call["gesture"]} gesture */
function describe([input, init], gesture) {
  const request = input instanceof Request ? input : null;
  const options = plainOptions(init);
  const method = options?.method ?? request?.method ?? "GET";
  if (!options || typeof method !== "string") return { details: { method: "?", url: null, gesture }, bare: false };
  const url = parseAddress(request ? request.url : input);
  const details = { method: method.toUpperCase(), url, gesture, body: bodyOf(request, options, gesture?.type === "click") };
  const bare = !request && Object.entries(options).every(([key, value]) => key === "method" || value === undefined);
  return { details, bare, signal: options.signal === undefined ? request?.signal : options.signal };
}

/** What a dropped or blocked call gets: nothing, unless the caller aborts. @param {AbortSignal | null | undefined} signal @returns {Promise<never>} */
function silence(signal) {
  return new Promise((_, reject) => {
    if (signal?.aborted) reject(signal.reason);
    else signal?.addEventListener("abort", () => reject(signal.reason));
  });
}

/** @param {boolean | Promise<boolean>} decision @param {(acts: boolean) => Response | Promise<Response>} next */
const once = (decision, next) => (typeof decision === "boolean" ? next(decision) : decision.then(next));

/** @param {Calls} calls @param {Decider} decider @param {Gestures} gestures */
export function observeFetch(calls, decider, gestures) {
  /** @type {WeakMap<Call, {answer: Promise<Response>, copies: Response[], wanted: number}>} Bare GETs that others can join. */
  const joinable = new WeakMap();

  /** @param {Call} call @param {Call} twin @param {any[]} args @param {ReturnType<typeof describe>} described @param {(args: any[]) => Promise<Response>} send */
  function sendTwin(call, twin, args, { bare, signal }, send) {
    const situation = duplicate(twin, call, bare && joinable.has(twin));
    /** @param {"can-wait" | "gone"} state */
    const decide = (state) =>
      typeof call.body === "string" && typeof twin.body === "string"
        ? call.body === twin.body && decider.decide(situation, state)
        : Promise.all([call.body, twin.body]).then(([a, b]) => a !== undefined && a === b && decider.decide(situation, state));
    if (!decider.wouldAct(situation)) {
      void decide("gone");
      return send(args);
    }
    // The caller may change its arguments while the call is held.
    const request = new Request(args[0], args[1]);
    return once(decide("can-wait"), (acts) => {
      if (acts && !isRead(call)) return (calls.end(call), silence(signal));
      const shared = acts && joinable.get(twin);
      if (!shared) return send([request]);
      const index = shared.wanted++;
      return shared.answer.then(() => shared.copies[index]);
    });
  }

  /** @param {Call} call @param {Response} response @param {AbortSignal | null | undefined} signal */
  function deliver(call, response, signal) {
    const shared = joinable.get(call);
    joinable.delete(call);
    shared?.copies.push(...Array.from({ length: shared.wanted }, () => response.clone()));
    calls.end(call, response.ok);
    const failure = response.status === 0 ? undefined : failedAnswer(call, response.status);
    return once(decider.decide(failure ?? staleAnswer(call), "can-wait"), (drops) => {
      if (!drops) return response;
      response.arrayBuffer().catch(() => {});
      return silence(signal);
    });
  }

  wrap(globalThis, "fetch", (send, args) => {
    const described = describe(args, gestures.current());
    const call = calls.begin({ kind: "fetch", ...described.details });
    const twin = calls.twinOf(call);
    /** @type {Promise<Response>} */
    const answer = twin ? new Promise((resolve) => resolve(sendTwin(call, twin, args, described, send))) : send(args);
    if (described.bare && call.method === "GET") joinable.set(call, { answer, copies: [], wanted: 0 });
    return answer.then(
      (response) => deliver(call, response, described.signal),
      (error) => {
        joinable.delete(call);
        calls.end(call);
        if (error instanceof TypeError) void decider.decide(failedAnswer(call, 0));
        throw error;
      },
    );
  });
}
