import type { ReactNode } from "react";
import { Links, Meta, Outlet, Scripts, ScrollRestoration } from "react-router";
import "./base.css";

const TITLE = "React Router app";
const SITE = JSON.stringify({ "@context": "https://schema.org", "@type": "WebSite", name: TITLE });

export function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{TITLE}</title>
        <link rel="icon" href="data:," />
        <Meta />
        <Links />
      </head>
      <body>
        {/* React hydrates this script, so a subject that puts its own before the page's first one can break that. */}
        <script type="application/ld+json" dangerouslySetInnerHTML={{ __html: SITE }} />
        <div id="app">{children}</div>
        <ScrollRestoration />
        <Scripts />
      </body>
    </html>
  );
}

export default function Root() {
  return <Outlet />;
}
