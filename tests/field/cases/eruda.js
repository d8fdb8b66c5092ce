import devtools from "eruda";

devtools.init();
