import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import "nprogress/nprogress.css";
import { client } from "./api.ts";
import { App } from "./App.tsx";
import "./style.css";

createRoot(document.getElementById("app")!).render(
  <QueryClientProvider client={client}>
    <BrowserRouter>
      <App />
    </BrowserRouter>
  </QueryClientProvider>,
);
