// SvelteKit loads its runtime, which wraps `fetch`, in parallel with this module, so either could run first.
// Importing the runtime fixes the order: SvelteKit's wrapper, then this module, then the app.
import "$app/navigation";
