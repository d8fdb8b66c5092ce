// The client entry: SvelteKit runs this module in the browser before it hydrates the page.
export {};
