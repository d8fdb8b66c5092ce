<script setup lang="ts">
import NameList from "../components/NameList.vue";
import PageFrame from "../components/PageFrame.vue";
import SearchField from "../components/SearchField.vue";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.useSearch();
</script>

<template>
  <PageFrame title="Search">
    <SearchField :search="store.search" />
    <NameList kind="result" :items="store.results" />
  </PageFrame>
</template>
