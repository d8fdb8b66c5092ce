import { Link, useLocation, useNavigate } from "react-router";
import { Page } from "../views/Page";
import type { Route } from "./+types/navigation";

export default function NavigationRoute({ params }: Route.ComponentProps) {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const base = `/${params.layer}/navigation`;
  return (
    <Page title="Navigation">
      <nav>
        <Link data-testid="go-one" to={`${base}/one`}>
          One
        </Link>
        <Link data-testid="go-two" to={`${base}/two`}>
          Two
        </Link>
      </nav>
      <button data-testid="replace-three" onClick={() => navigate(`${base}/three`, { replace: true })}>
        Replace with three
      </button>
      <button data-testid="go-same" onClick={() => navigate(pathname)}>
        Same page
      </button>
      <button data-testid="back" onClick={() => navigate(-1)}>
        Back
      </button>
      <button data-testid="forward" onClick={() => navigate(1)}>
        Forward
      </button>
      <p data-testid="page">{params.page ?? "start"}</p>
    </Page>
  );
}
