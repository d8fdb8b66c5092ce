// These are installed only where the checks run.
declare module "@arethetypeswrong/core";
declare module "publint";
declare module "publint/utils";
