import { HttpClient } from "@angular/common/http";
import { inject, Injectable, signal } from "@angular/core";
import { catchError, EMPTY, type Observable } from "rxjs";

@Injectable()
export class Api {
  private readonly http = inject(HttpClient);
  readonly failed = signal(false);

  /** Emits the answer, or sets `failed` and completes without one. */
  request<T>(method: "GET" | "POST" | "PATCH", path: string, body?: object): Observable<T> {
    return this.http.request<T>(method, `/api/${path}`, { body }).pipe(
      catchError(() => {
        this.failed.set(true);
        return EMPTY;
      }),
    );
  }
}
