// The server finishes this page only once its first part has hydrated, so a page that is held back never loads.
import { Suspense } from "react";
import { Shell } from "./Shell";
import { gateOpened } from "./gate";

async function Late() {
  await gateOpened();
  return <p data-testid="late">The rest of the page</p>;
}

export default function Streamed() {
  return (
    <Shell>
      <Suspense fallback={<p>Loading</p>}>
        <Late />
      </Suspense>
    </Shell>
  );
}
