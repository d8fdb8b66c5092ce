<script setup lang="ts">
import CreateForm from "../components/CreateForm.vue";
import NameList from "../components/NameList.vue";
import PageFrame from "../components/PageFrame.vue";
import { reportFailure } from "../failure";
import type { Layer } from "../layer";

const { layer } = defineProps<{ layer: Layer }>();
const store = layer.useItems();
store.load().catch(reportFailure);
</script>

<template>
  <PageFrame title="Create">
    <CreateForm :create="store.create" />
    <NameList kind="item" :items="store.items" />
  </PageFrame>
</template>
