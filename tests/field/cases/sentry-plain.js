import { init } from "@sentry/browser";

init({ dsn: `http://field@${location.host}/collect/1` });
