// The page names the bundle, as the other bundlers need it to; Vite starts from the page instead.
export default { resolve: { alias: { "/main.js": "/src/main.js" } }, build: { reportCompressedSize: false } };
