// Installed only in an app's staging copy.
declare module "@genclass/runtime/auto";
declare module "https://cdn.jsdelivr.net/npm/@genclass/runtime/dist/index.js";
