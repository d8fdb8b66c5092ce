import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

export function Counter({ layer }: ViewProps) {
  const { value, increment } = layer.useCounter();
  return (
    <Page title="Counter">
      <button data-testid="increment" onClick={() => increment().catch(reportFailure)}>
        Add one
      </button>
      <p data-testid="counter">{value}</p>
    </Page>
  );
}
