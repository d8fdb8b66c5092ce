<script lang="ts">
  import NameList from "./NameList.svelte";
  import SearchBox from "./SearchBox.svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
</script>

<SearchBox model={layer.search} />
<NameList kind="result" entries={layer.search.results} />
