// Finds state through the globals that React, Redux and Zustand offer to their browser extensions.
/** @import { Store } from "./types.js" */

/** @param {Function[]} functions */
const compose = (functions) => (/** @type {unknown} */ value) => functions.reduceRight((inner, outer) => outer(inner), value);

/** The components under a fiber that hold useState or useReducer state. @param {any} root @returns {Store[]} */
function reactStores(root) {
  /** @type {Store[]} */
  const stores = [];
  for (const fibers = [root]; fibers.length > 0; ) {
    const fiber = fibers.pop();
    fibers.push(...[fiber.sibling, fiber.child].filter(Boolean));
    if (typeof fiber.type !== "function") continue;
    let fields = 0;
    for (let hook = fiber.memoizedState; hook; hook = hook.next) if (hook.queue?.lastRenderedReducer) fields++;
    const name = fiber.type.displayName || fiber.type.name;
    if (fields > 0) stores.push({ name, kind: "observed", source: "react", writable: false, fields, version: 0 });
  }
  return stores;
}

/** Installs the globals, and returns a function that lists what has been found. */
export function discoverState() {
  const page = /** @type {any} */ (globalThis);
  /** @type {Set<any>} */
  const roots = new Set();
  /** @type {Store[]} */
  const connected = [];

  /** @param {Store["source"]} source @param {{name?: string} | undefined} options @returns {(state: unknown) => void} */
  function register(source, options) {
    /** @type {Store} */
    const store = { name: options?.name ?? source, kind: "observed", source, writable: false, fields: 0, version: 0 };
    connected.push(store);
    return (state) => void Object.assign(store, { fields: Object.keys(state ?? {}).length, version: store.version + 1 });
  }

  /** @param {{name?: string}} [options] */
  const enhancer = (options) => (/** @type {Function} */ createStore) => (/** @type {unknown[]} */ ...args) => {
    const store = createStore(...args);
    const update = register("redux", options);
    update(store.getState());
    store.subscribe(() => update(store.getState()));
    return store;
  };

  /** @param {{name?: string}} [options] */
  function connect(options) {
    const update = register("devtools", options);
    const send = (/** @type {unknown} */ _action, /** @type {unknown} */ state) => update(state);
    return { init: update, send, subscribe: () => () => {}, unsubscribe() {}, error() {} };
  }

  /** Takes either enhancers, or options and then enhancers. @param {any[]} args */
  function composeEnhancers(...args) {
    if (typeof args[0] !== "object") return compose([...args, enhancer()]);
    return (/** @type {Function[]} */ ...enhancers) => compose([...enhancers, enhancer(args[0])]);
  }

  const renderers = new Map();
  page.__REACT_DEVTOOLS_GLOBAL_HOOK__ ??= {
    renderers,
    supportsFiber: true,
    inject: (/** @type {unknown} */ renderer) => renderers.set(renderers.size + 1, renderer).size,
    onCommitFiberRoot: (/** @type {number} */ _renderer, /** @type {unknown} */ root) => void roots.add(root),
    onCommitFiberUnmount() {},
  };
  page.__REDUX_DEVTOOLS_EXTENSION__ ??= Object.assign(enhancer, { connect });
  page.__REDUX_DEVTOOLS_EXTENSION_COMPOSE__ ??= composeEnhancers;
  return () => [...[...roots].flatMap((root) => reactStores(root.current)), ...connected];
}
