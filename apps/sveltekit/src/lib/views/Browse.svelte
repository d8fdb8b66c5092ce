<script lang="ts">
  import CreateForm from "./CreateForm.svelte";
  import NameList from "./NameList.svelte";
  import SearchBox from "./SearchBox.svelte";
  import type { Layer } from "../layer.ts";

  const { layer }: { layer: Layer } = $props();
</script>

<SearchBox model={layer.search} />
<CreateForm model={layer.items} />
<NameList kind="result" entries={layer.search.results} />
<NameList kind="item" entries={layer.items.items} />
