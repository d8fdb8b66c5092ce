<script setup lang="ts">
import { RouterLink, useRouter } from "vue-router";
import PageFrame from "../components/PageFrame.vue";

defineProps<{ page?: string }>();
const router = useRouter();

function pushCurrentAddress(): void {
  // Without `force`, the router ignores a push of the current address.
  void router.push({ path: router.currentRoute.value.path, force: true });
}
</script>

<template>
  <PageFrame title="Navigation">
    <nav>
      <RouterLink data-testid="go-one" to="/navigation/one">One</RouterLink>
      <RouterLink data-testid="go-two" to="/navigation/two">Two</RouterLink>
    </nav>
    <button data-testid="replace-three" @click="router.replace('/navigation/three')">Replace with three</button>
    <button data-testid="go-same" @click="pushCurrentAddress">Same page</button>
    <button data-testid="back" @click="router.back()">Back</button>
    <button data-testid="forward" @click="router.forward()">Forward</button>
    <p data-testid="page">{{ page || "start" }}</p>
  </PageFrame>
</template>
