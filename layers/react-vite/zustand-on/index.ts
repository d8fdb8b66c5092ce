import { createLayer } from "../zustand/createLayer";

export default createLayer({ name: "app", enabled: true });
