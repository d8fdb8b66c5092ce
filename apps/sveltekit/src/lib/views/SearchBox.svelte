<script lang="ts">
  import type { SearchModel } from "../layer.ts";

  const { model }: { model: SearchModel } = $props();
</script>

<label>
  Search
  <input data-testid="query" autocomplete="off" oninput={(event) => model.search(event.currentTarget.value)} />
</label>
