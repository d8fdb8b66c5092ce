// A page whose work is done by widely used libraries, which call far more of the platform than an app's own code does.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { css } from "@emotion/css";
import { BarController, BarElement, CategoryScale, Chart, LinearScale } from "chart.js";
import Sortable from "sortablejs";

const part = <Kind extends HTMLElement>(name: string) => document.querySelector<Kind>(`[data-testid=${name}]`)!;
const main = document.querySelector("main")!;
const tasks = () => [...part("tasks").children].map((task) => task.textContent ?? "");

function showTheme(color: string) {
  main.className = css({
    font: "16px sans-serif",
    h1: { color, margin: 0 },
    li: { width: 200, padding: 6, borderLeft: `4px solid ${color}` },
    "@media (min-width: 400px)": { paddingLeft: 24 },
    // Browsers refuse each other's prefixes, and the library counts on being told so.
    "input::-moz-placeholder": { color },
  });
}

Chart.register(BarController, BarElement, CategoryScale, LinearScale);
const chart = new Chart(part<HTMLCanvasElement>("chart"), {
  type: "bar",
  data: { labels: tasks(), datasets: [{ data: [0, 0, 0], backgroundColor: "teal" }] },
  options: { animation: false, responsive: false, events: [] },
});

function showChart() {
  const lines = editor.state.doc.toString().split("\n");
  chart.data.labels = tasks();
  chart.data.datasets[0].data = tasks().map((_, nth) => lines[nth]?.length ?? 0);
  chart.update();
}

const editor: EditorView = new EditorView({
  parent: part("editor"),
  extensions: [
    lineNumbers(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.updateListener.of((update) => update.docChanged && showChart()),
  ],
});

Sortable.create(part("tasks"), { forceFallback: true, onEnd: showChart });
part("theme").addEventListener("click", () => showTheme("darkred"));
part("save").addEventListener("click", async () => {
  const body = JSON.stringify({ tasks: tasks().join(", "), notes: editor.state.doc.toString() });
  const response = await fetch("/api/plans", { method: "POST", headers: { "content-type": "application/json" }, body });
  part("status").textContent = response.ok ? "Saved" : "Could not save";
});
showTheme("navy");
main.dataset.ready = "";
