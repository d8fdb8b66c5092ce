import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

export function Panels({ layer }: ViewProps) {
  const left = layer.usePanel("left");
  const right = layer.usePanel("right");
  return (
    <Page title="Panels">
      <button data-testid="load-panels" onClick={() => Promise.all([left.load(), right.load()]).catch(reportFailure)}>
        Load panels
      </button>
      <p data-testid="panel-left">{left.text}</p>
      <p data-testid="panel-right">{right.text}</p>
    </Page>
  );
}
