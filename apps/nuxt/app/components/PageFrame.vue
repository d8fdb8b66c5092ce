<script setup lang="ts">
import { failed } from "../failure";

defineProps<{ title: string }>();
const ready = ref(false);
onMounted(() => (ready.value = true));
</script>

<template>
  <main :data-ready="ready ? '' : undefined">
    <h1>{{ title }}</h1>
    <slot />
    <p v-if="failed" data-testid="error" role="alert">Something went wrong.</p>
  </main>
</template>
