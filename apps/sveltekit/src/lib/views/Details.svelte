<script lang="ts">
  import { onDestroy } from "svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
  const { tick, details } = $derived(layer.details);
  const ids = ["1", "2", "3", "4", "5", "6"];

  onDestroy(() => layer.details.stopWatching());
</script>

<button data-testid="watch" onclick={() => layer.details.watch()}>Watch</button>
{#each ids as id}
  <button data-testid="open-{id}" onclick={() => layer.details.open(id)}>Open {id}</button>
{/each}
<p>Tick: <span data-testid="tick">{$tick}</span></p>
<ul data-testid="details">
  {#each $details as detail (detail.id)}<li data-testid="detail">{detail.text}</li>{/each}
</ul>
