import "@genclass/runtime/auto";
