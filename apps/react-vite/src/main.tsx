import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import type { Layer } from "./layer";
import "./base.css";

const layers = import.meta.glob<Layer>("./layers/*/index.{ts,tsx,js,jsx}", { import: "default" });

async function start() {
  const name = location.pathname.split("/")[1];
  const load = Object.entries(layers).find(([path]) => path.startsWith(`./layers/${name}/`))?.[1];
  const page = load ? <App layer={await load()} /> : <h1>No such layer</h1>;
  createRoot(document.getElementById("app")!).render(<StrictMode>{page}</StrictMode>);
}

void start();
