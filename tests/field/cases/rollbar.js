import Rollbar from "rollbar";

export const rollbar = new Rollbar({
  endpoint: `${location.origin}/collect/`,
  accessToken: "field",
  autoInstrument: { networkResponseBody: true, network: true },
});
