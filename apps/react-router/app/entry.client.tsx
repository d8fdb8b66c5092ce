import { StrictMode, startTransition } from "react";
import { hydrateRoot } from "react-dom/client";
import { HydratedRouter } from "react-router/dom";

const app = (
  <StrictMode>
    <HydratedRouter />
  </StrictMode>
);

startTransition(() => void hydrateRoot(document, app));
