"use client";

import Link from "next/link";
import { useParams, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Page } from "./Page";

// router.push replaces when the address is unchanged. Next's router also follows the native call, which does not.
function pushCurrentAddress(): void {
  window.history.pushState(null, "", window.location.href);
}

export function Navigation({ children }: { children: ReactNode }) {
  const router = useRouter();
  const base = `/${useParams<{ layer: string }>().layer}/navigation`;
  return (
    <Page title="Navigation">
      <nav>
        <Link data-testid="go-one" href={`${base}/one`} prefetch={false}>
          One
        </Link>
        <Link data-testid="go-two" href={`${base}/two`} prefetch={false}>
          Two
        </Link>
      </nav>
      <button data-testid="replace-three" onClick={() => router.replace(`${base}/three`)}>
        Replace with three
      </button>
      <button data-testid="go-same" onClick={pushCurrentAddress}>
        Same page
      </button>
      <button data-testid="back" onClick={() => router.back()}>
        Back
      </button>
      <button data-testid="forward" onClick={() => router.forward()}>
        Forward
      </button>
      {children}
    </Page>
  );
}
