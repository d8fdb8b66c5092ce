// Runs in the browser before the router and the app's own code; a subject's import goes here.
export default defineNuxtPlugin({ name: "first", enforce: "pre", setup() {} });
