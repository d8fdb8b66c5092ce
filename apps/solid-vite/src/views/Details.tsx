import { For } from "solid-js";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

const DETAIL_IDS = ["1", "2", "3", "4", "5", "6"];

export function Details(props: ViewProps) {
  const { tick, watch } = props.layer.createStatus();
  const rows = DETAIL_IDS.map((id) => ({ id, ...props.layer.createDetail(id) }));
  const loaded = () => rows.flatMap((row) => row.detail() ?? []);
  return (
    <Page title="Details">
      <button data-testid="watch" onClick={() => watch()}>
        Watch status
      </button>
      <For each={rows}>
        {(row) => (
          <button data-testid={`open-${row.id}`} onClick={() => row.load()}>
            {`Open ${row.id}`}
          </button>
        )}
      </For>
      <p data-testid="tick">{tick()}</p>
      <ul data-testid="details">
        <For each={loaded()}>{(detail) => <li data-testid="detail">{detail.text}</li>}</For>
      </ul>
    </Page>
  );
}
