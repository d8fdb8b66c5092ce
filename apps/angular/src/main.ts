import { bootstrapApplication } from "@angular/platform-browser";
import { App, appConfig } from "./app/app";

bootstrapApplication(App, appConfig).catch((error: unknown) => console.error(error));
