import { Location } from "@angular/common";
import { Component, inject } from "@angular/core";
import { toSignal } from "@angular/core/rxjs-interop";
import { ActivatedRoute, NavigationEnd, Router, RouterLink } from "@angular/router";
import { filter, map } from "rxjs";

@Component({
  selector: "app-navigation",
  imports: [RouterLink],
  template: `
    <nav>
      <a data-testid="go-one" routerLink="one">One</a>
      <a data-testid="go-two" routerLink="two">Two</a>
    </nav>
    <button data-testid="replace-three" routerLink="three" replaceUrl>Replace with three</button>
    <button data-testid="go-same" (click)="pushCurrentAddress()">Same page</button>
    <button data-testid="back" (click)="location.back()">Back</button>
    <button data-testid="forward" (click)="location.forward()">Forward</button>
    <p>Page: <span data-testid="page">{{ step() }}</span></p>
  `,
})
export class NavigationView {
  protected readonly location = inject(Location);
  private readonly route = inject(ActivatedRoute);
  protected readonly step = toSignal(
    inject(Router).events.pipe(
      filter((event) => event instanceof NavigationEnd),
      map(() => this.currentStep()),
    ),
    { initialValue: this.currentStep() },
  );

  // Router never pushes the current address: it ignores the navigation or replaces the entry.
  protected pushCurrentAddress(): void {
    this.location.go(this.location.path(), "", this.location.getState());
  }

  private currentStep(): string {
    return this.route.snapshot.firstChild?.paramMap.get("step") ?? "start";
  }
}
