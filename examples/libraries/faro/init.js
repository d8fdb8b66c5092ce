import { initializeFaro } from "@grafana/faro-web-sdk";

initializeFaro({ url: `${location.origin}/collect`, app: { name: "compat" } });
