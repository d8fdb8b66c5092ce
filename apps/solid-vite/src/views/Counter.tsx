import { reportFailure } from "../failure";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

export function Counter(props: ViewProps) {
  const { value, increment } = props.layer.createCounter();
  return (
    <Page title="Counter">
      <button data-testid="increment" onClick={() => increment().catch(reportFailure)}>
        Add one
      </button>
      <p data-testid="counter">{value()}</p>
    </Page>
  );
}
