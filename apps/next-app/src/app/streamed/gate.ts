// On globalThis, since the page and the route handler are bundled apart.
const shared = globalThis as { openGate?: () => void };

export const gateOpened = () => new Promise<void>((resolve) => (shared.openGate = resolve));
export const openGate = () => shared.openGate?.();
