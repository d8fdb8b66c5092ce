<script lang="ts">
  import { onMount } from "svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
  const { value } = $derived(layer.counter);

  onMount(() => {
    layer.counter.load();
  });
</script>

<button data-testid="increment" onclick={() => layer.counter.increment()}>+1</button>
<p>Count: <span data-testid="counter">{$value}</span></p>
