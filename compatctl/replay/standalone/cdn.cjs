// Serves the library's packages at the addresses of their CDN.
const { join, posix } = require("node:path");
const { findFile, recording } = require("./files.cjs");

/** Only for a library that needs a CDN, because routing makes Playwright answer CORS preflights itself. @param {any} context @param {import("./subject.cjs").OtherSubject} [other] */
async function serveCdn(context, other) {
  for (const [index, mount] of recording.cdn.entries()) {
    const folder = other && mount.package ? join(other.packages, mount.package) : join(__dirname, "cdn", `${index}`);
    const inside = (/** @type {URL} */ { origin, pathname }) =>
      (origin + pathname).startsWith(mount.url) && /^(?:@[^/]+)?(?:\/(.*))?$/.exec((origin + pathname).slice(mount.url.length));
    await context.route(
      (/** @type {URL} */ url) => Boolean(inside(url)),
      (/** @type {any} */ route) => {
        const path = (inside(new URL(route.request().url())) || [])[1] || mount.main || "";
        const file = findFile(folder, posix.relative(`/${mount.inner}`, `/${path}`));
        const headers = { "access-control-allow-origin": "*", "cross-origin-resource-policy": "cross-origin" };
        return route.fulfill(file ? { body: file.body, contentType: file.type, headers } : { status: 404, headers });
      },
    );
  }
}

module.exports = { serveCdn };
