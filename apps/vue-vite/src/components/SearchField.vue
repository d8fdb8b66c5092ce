<script setup lang="ts">
import { ref, watch } from "vue";
import { reportFailure } from "../failure";

const { search } = defineProps<{ search: (query: string) => Promise<void> }>();
const query = ref("");

watch(query, (text) => {
  if (text) search(text).catch(reportFailure);
});
</script>

<template>
  <label>Search<input v-model="query" data-testid="query" autocomplete="off" /></label>
</template>
