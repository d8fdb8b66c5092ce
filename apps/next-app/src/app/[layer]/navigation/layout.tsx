import type { ReactNode } from "react";
import { Navigation } from "../../../views/Navigation";

export default function NavigationLayout({ children }: { children: ReactNode }) {
  return <Navigation>{children}</Navigation>;
}
