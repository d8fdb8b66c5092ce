import { createLayer } from "./createLayer";

// The devtools middleware is off in a production build unless it is enabled.
export default createLayer({ name: "app" });
