module.exports = {
  uiHost: "127.0.0.1",
  uiPort: 19406,
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  diagnostics: { enabled: false, ui: false },
  externalModules: {
    autoInstall: false,
    palette: { allowInstall: false, allowUpdate: false, allowUpload: false },
    modules: { allowInstall: false },
  },
  editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
  // A crawl presses every button, so no node may run code, touch a file or open a connection.
  nodesExcludes: [
    "10-function.js",
    "90-exec.js",
    "10-file.js",
    "23-watch.js",
    "05-tls.js",
    "06-httpproxy.js",
    "10-mqtt.js",
    "21-httpin.js",
    "21-httprequest.js",
    "22-websocket.js",
    "31-tcpin.js",
    "32-udp.js",
  ],
};
