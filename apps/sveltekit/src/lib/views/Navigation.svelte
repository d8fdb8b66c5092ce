<script lang="ts">
  import { goto } from "$app/navigation";
  import { page } from "$app/state";
  import type { Layer } from "../layer.ts";

  // Every view is given the layer; this one needs no data.
  const _props: { layer: Layer } = $props();
  const base = $derived(`/${page.params.layer}/navigation`);
</script>

<nav>
  <a data-testid="go-one" href="{base}/one">One</a>
  <a data-testid="go-two" href="{base}/two">Two</a>
</nav>
<button data-testid="replace-three" onclick={() => goto(`${base}/three`, { replace: true })}>Replace with three</button>
<button data-testid="go-same" onclick={() => goto(page.url.href)}>Same page</button>
<button data-testid="back" onclick={() => history.back()}>Back</button>
<button data-testid="forward" onclick={() => history.forward()}>Forward</button>
<p>Page: <span data-testid="page">{page.params.step ?? "start"}</span></p>
