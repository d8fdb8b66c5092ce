<script setup lang="ts">
const route = useRoute();
const router = useRouter();
const base = `/${route.params.layer}/navigation`;

function pushCurrentAddress(): void {
  // Without `force`, the router ignores a push of the current address.
  void navigateTo({ path: route.path, force: true });
}
</script>

<template>
  <PageFrame title="Navigation">
    <nav>
      <NuxtLink data-testid="go-one" :to="`${base}/one`">One</NuxtLink>
      <NuxtLink data-testid="go-two" :to="`${base}/two`">Two</NuxtLink>
    </nav>
    <button data-testid="replace-three" @click="navigateTo(`${base}/three`, { replace: true })">Replace with three</button>
    <button data-testid="go-same" @click="pushCurrentAddress">Same page</button>
    <button data-testid="back" @click="router.back()">Back</button>
    <button data-testid="forward" @click="router.forward()">Forward</button>
    <p data-testid="page">{{ route.params.page || "start" }}</p>
  </PageFrame>
</template>
