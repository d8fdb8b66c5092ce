// Installed only in an app's staging copy.
declare module "@genclass/runtime/auto";
declare module "@genclass/runtime";
