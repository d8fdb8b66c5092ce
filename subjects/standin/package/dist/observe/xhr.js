// An XHR is never held: the rules act on it at once, and the model catches up.
/** @import { Call } from "../types.js" */
/** @import { Calls } from "../calls.js" */
/** @import { Decider } from "../decider.js" */
/** @import { Gestures } from "./gestures.js" */
import { duplicate, failedAnswer, parseAddress, staleAnswer } from "../calls.js";
import { wrap } from "./wrap.js";

/** @param {Calls} calls @param {Decider} decider @param {Gestures} gestures */
export function observeXhr(calls, decider, gestures) {
  const { prototype } = XMLHttpRequest;
  const { open, addEventListener } = prototype;
  /** @type {WeakMap<XMLHttpRequest, {method: string, url: URL | null, waits: boolean, call?: Call, silenced?: boolean}>} */
  const uses = new WeakMap();

  /** @param {XMLHttpRequest} xhr */
  function forget(xhr) {
    const use = uses.get(xhr);
    uses.delete(xhr);
    if (use?.call) calls.end(use.call);
    return use;
  }

  /** @this {XMLHttpRequest} */
  function onStateChange() {
    const use = uses.get(this);
    if (!use?.call || this.readyState < this.HEADERS_RECEIVED) return;
    const { call } = use;
    use.call = undefined;
    calls.end(call, this.status >= 200 && this.status < 300);
    if (!decider.decide(failedAnswer(call, this.status) ?? staleAnswer(call))) return;
    // Opening it again abandons the answer without a load, error or abort event.
    use.silenced = true;
    open.call(this, call.method, String(call.url), true);
  }

  wrap(prototype, "open", (callOriginal, args, xhr) => {
    const [method, address] = args;
    const before = uses.get(xhr);
    const use = { method: typeof method === "string" ? method.toUpperCase() : "?", url: parseAddress(address), waits: args.length > 2 && !args[2] };
    // Set first: open() fires readystatechange, whose listener may call send().
    if (xhr instanceof XMLHttpRequest) uses.set(xhr, use);
    try {
      callOriginal(args);
    } catch (error) {
      if (before) uses.set(xhr, before);
      else uses.delete(xhr);
      throw error;
    }
    if (before?.call) calls.end(before.call);
  });

  wrap(prototype, "send", (send, args, xhr) => {
    const use = uses.get(xhr);
    if (!use || use.call || xhr.readyState !== xhr.OPENED) return send(args);
    const body = args[0] ?? "";
    const gesture = use.waits ? null : gestures.current();
    const call = calls.begin({ kind: "xhr", method: use.method, url: use.url, gesture, body: typeof body === "string" ? body : undefined });
    const twin = calls.twinOf(call);
    use.silenced = Boolean(twin && twin.body === call.body && decider.decide(duplicate(twin, call, false)));
    if (use.silenced) return calls.end(call);
    use.call = call;
    addEventListener.call(xhr, "readystatechange", onStateChange);
    try {
      return send(args);
    } catch (error) {
      use.call = undefined;
      calls.end(call);
      throw error;
    }
  });

  wrap(prototype, "abort", (abort, args, xhr) => {
    const use = uses.get(xhr);
    if (use?.call || use?.silenced) forget(xhr);
    abort(args);
    if (use?.silenced) for (const type of ["abort", "loadend"]) xhr.dispatchEvent(new ProgressEvent(type));
  });
}
