/** Firefox says that it is driven, whatever its settings, and many libraries then stay idle. */
export function hideTheDriver() {
  const native = Object.getOwnPropertyDescriptor(Navigator.prototype, "webdriver");
  if (native?.get && navigator.webdriver) Object.defineProperty(Navigator.prototype, "webdriver", { get: new Proxy(native.get, { apply: () => false }) });
}
