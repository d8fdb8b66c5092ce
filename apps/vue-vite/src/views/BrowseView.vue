<script setup lang="ts">
import CreateForm from "../components/CreateForm.vue";
import NameList from "../components/NameList.vue";
import PageFrame from "../components/PageFrame.vue";
import SearchField from "../components/SearchField.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const searchStore = layer.useSearch();
const itemStore = layer.useItems();
itemStore.load().catch(reportFailure);
</script>

<template>
  <PageFrame title="Browse">
    <SearchField :search="searchStore.search" />
    <CreateForm :create="itemStore.create" />
    <NameList kind="result" :items="searchStore.results" />
    <NameList kind="item" :items="itemStore.items" />
  </PageFrame>
</template>
