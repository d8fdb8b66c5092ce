import hotkeys from "hotkeys-js";

hotkeys("ctrl+shift+9", () => console.info("The shortcut was pressed."));
