declare module "posthog-js/*";
