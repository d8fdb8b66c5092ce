<script setup lang="ts">
import { failed } from "../failure";

defineProps<{ title: string }>();
</script>

<template>
  <main data-ready>
    <h1>{{ title }}</h1>
    <slot />
    <p v-if="failed" data-testid="error" role="alert">Something went wrong.</p>
  </main>
</template>
