/** Firefox tells its driver only that an Error was logged. This hands it the message, and still looks native. */
export function spellOutLoggedErrors() {
  const { apply } = Reflect;
  const NativeError = Error;
  const describe = Error.prototype.toString;
  /** @param {unknown} value */
  function spelled(value) {
    try {
      return value instanceof NativeError ? apply(describe, value, []) : value;
    } catch {
      return value;
    }
  }
  for (const name of /** @type {const} */ (["error", "assert"])) {
    /** @type {ProxyHandler<any>} */
    const handler = { apply: (native, owner, values) => apply(native, owner, values.map(spelled)) };
    console[name] = new Proxy(console[name], handler);
  }
}
