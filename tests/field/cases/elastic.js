import * as apm from "@elastic/apm-rum";

apm.init({ serverUrl: `${location.origin}/collect`, serviceName: "field" });
