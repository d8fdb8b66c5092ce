import { type ApplicationConfig, Component, provideZonelessChangeDetection } from "@angular/core";
import { provideClientHydration, withNoIncrementalHydration } from "@angular/platform-browser";
import { provideRouter, RouterOutlet, withComponentInputBinding, withRouterConfig } from "@angular/router";
import { routes } from "./routes";

@Component({ selector: "app-root", imports: [RouterOutlet], template: "<router-outlet />" })
export class App {}

export const appConfig: ApplicationConfig = {
  providers: [
    provideZonelessChangeDetection(),
    // Incremental hydration brings event replay, whose `jsaction` attributes leave the DOM at no fixed moment.
    provideClientHydration(withNoIncrementalHydration()),
    provideRouter(routes, withComponentInputBinding(), withRouterConfig({ paramsInheritanceStrategy: "always" })),
  ],
};
