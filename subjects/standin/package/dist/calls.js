// The open calls, and the rules that relate one to another. Only calls from two separate uses of one control are
// related for certain; overlapping calls that a script makes are at most a possible finding, and never acted on.
/** @import { Bus, Call, Situation } from "./types.js" */
import { now } from "./native.js";

const TWIN_MS = 100;
const READS = ["GET", "HEAD", "OPTIONS"];

/** @param {Call} earlier @param {Call} later @param {string} type */
function repeatsGesture({ gesture: first }, { gesture: second }, type) {
  return first?.type === type && second?.type === type && first !== second && first.control === second.control;
}

/** @param {Call} older @param {Call} newer */
function asksAnotherQuery(older, newer) {
  if (!older.url || !newer.url || older.method !== "GET" || newer.method !== "GET") return false;
  const samePath = older.url.origin === newer.url.origin && older.url.pathname === newer.url.pathname;
  return samePath && older.url.search !== newer.url.search;
}

/** @param {Call} call @param {boolean} certain @param {Situation["action"]} action */
function verdict(call, certain, action) {
  /** @type {Pick<Situation, "detection" | "action">} */
  const result = { detection: certain ? "likely" : "possible" };
  if (certain && call.url?.origin === location.origin) result.action = action;
  return result;
}

/** Reads an address only where that runs none of the caller's code. @param {unknown} address */
export function parseAddress(address) {
  return typeof address === "string" || address instanceof URL ? URL.parse(address, document.baseURI) : null;
}

/** @param {Call} call @returns {Situation | undefined} */
export function staleAnswer(call) {
  if (!call.overtakenBy) return undefined;
  const certain = repeatsGesture(call, call.overtakenBy, "input");
  const subject = `response to ${call.name} (#${call.id})`;
  return { trigger: "delivery", subject, diagnosis: "stale", ...verdict(call, certain, "discard") };
}

/** @param {Call} call @param {number} status 0 for a network failure. @returns {Situation | undefined} */
export function failedAnswer(call, status) {
  if (status < 500 && ![0, 408, 429].includes(status)) return undefined;
  return { trigger: "failure", subject: `${call.name} (#${call.id})`, diagnosis: "failing", detection: "likely" };
}

/** @param {Call} twin @param {Call} call @param {boolean} canJoin @returns {Situation} */
export function duplicate(twin, call, canJoin) {
  const action = READS.includes(call.method) ? (canJoin ? "coalesce" : undefined) : "block";
  const certain = repeatsGesture(twin, call, "click");
  const subject = `${call.name} (#${call.id})`;
  return { trigger: "request", subject, diagnosis: "duplicate", ...verdict(call, certain, action) };
}

/** @param {Bus} bus */
export function createCalls(bus) {
  /** @type {Set<Call>} */
  const open = new Set();
  let lastId = 0;
  return {
    inflight: () => [...open].map(({ id, kind, name, start }) => ({ id, kind, name, start, attempt: 1, data: new Map() })),

    /** @param {Pick<Call, "kind" | "method" | "url" | "gesture" | "body">} details @returns {Call} */
    begin(details) {
      const { method, url, kind } = details;
      const call = { ...details, id: ++lastId, start: now(), name: `${method} ${url ? url.pathname + url.search : "?"}` };
      open.add(call);
      bus.emit("event", { t: call.start, kind: "op.start", name: call.name, op: call.id, data: { kind } });
      return call;
    },

    /** @param {Call} call @param {boolean} [ok] Whether a good answer's headers arrived. */
    end(call, ok = false) {
      if (!open.delete(call)) return;
      for (const older of open) if (ok && older.id < call.id && asksAnotherQuery(older, call)) older.overtakenBy = call;
      bus.emit("event", { t: now(), kind: "op.end", name: call.name, op: call.id, data: { kind: call.kind, ok } });
    },

    /** The latest open call with this one's method and address; for a write, one that has only just begun. @param {Call} call */
    twinOf(call) {
      if (!call.url || call.body === undefined) return undefined;
      return [...open].findLast(
        (other) =>
          other !== call &&
          other.body !== undefined &&
          other.method === call.method &&
          other.url?.href === call.url?.href &&
          (READS.includes(call.method) || call.start - other.start < TWIN_MS),
      );
    },
  };
}

/** @typedef {ReturnType<typeof createCalls>} Calls */
export const isRead = (/** @type {Call} */ call) => READS.includes(call.method);
