<script lang="ts">
  import type { Readable } from "svelte/store";
  import type { Item } from "../layer.ts";

  const { kind, entries }: { kind: "result" | "item"; entries: Readable<Item[]> } = $props();
</script>

<ul data-testid="{kind}s">
  {#each $entries as entry}<li data-testid={kind}>{entry.name}</li>{/each}
</ul>
