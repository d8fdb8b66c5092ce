import type { ReactNode } from "react";
import "../base.css";

export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <head>
        <title>Next.js app</title>
        <link rel="icon" href="data:," />
      </head>
      <body>
        <div id="app">{children}</div>
      </body>
    </html>
  );
}
