<script lang="ts">
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
  const { left, right } = $derived(layer.panels);
</script>

<button data-testid="load-panels" onclick={() => layer.panels.load()}>Load panels</button>
<p data-testid="panel-left">{$left}</p>
<p data-testid="panel-right">{$right}</p>
