declare module "axe-core";
