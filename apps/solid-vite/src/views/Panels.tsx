import type { ViewProps } from "../layer";
import { Page } from "./Page";

export function Panels(props: ViewProps) {
  const left = props.layer.createPanel("left");
  const right = props.layer.createPanel("right");

  function loadBoth(): void {
    left.load();
    right.load();
  }

  return (
    <Page title="Panels">
      <button data-testid="load-panels" onClick={loadBoth}>
        Load panels
      </button>
      <p data-testid="panel-left">{left.text()}</p>
      <p data-testid="panel-right">{right.text()}</p>
    </Page>
  );
}
