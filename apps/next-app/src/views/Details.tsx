import { useState } from "react";
import type { ViewProps } from "../layer";
import { Page } from "./Page";

const DETAIL_IDS = ["1", "2", "3", "4", "5", "6"];

function Detail({ layer, id }: ViewProps & { id: string }) {
  const detail = layer.useDetail(id);
  return detail && <li data-testid="detail">{detail.text}</li>;
}

export function Details({ layer }: ViewProps) {
  const [watching, setWatching] = useState(false);
  const [opened, setOpened] = useState<string[]>([]);
  const tick = layer.useTick(watching);
  return (
    <Page title="Details">
      <button data-testid="watch" onClick={() => setWatching(true)}>
        Watch status
      </button>
      {DETAIL_IDS.map((id) => (
        <button key={id} data-testid={`open-${id}`} onClick={() => setOpened((ids) => [...ids, id])}>
          {`Open ${id}`}
        </button>
      ))}
      <p data-testid="tick">{tick}</p>
      <ul data-testid="details">
        {DETAIL_IDS.filter((id) => opened.includes(id)).map((id) => (
          <Detail key={id} layer={layer} id={id} />
        ))}
      </ul>
    </Page>
  );
}
