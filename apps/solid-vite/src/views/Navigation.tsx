import { A, useLocation, useNavigate, useParams } from "@solidjs/router";
import { Page } from "./Page";

export function Navigation() {
  const params = useParams();
  const location = useLocation();
  const navigate = useNavigate();

  function pushCurrentAddress(): void {
    // The router ignores a push of the current address unless the state is a new object.
    navigate(location.pathname, { resolve: false, state: {} });
  }

  return (
    <Page title="Navigation">
      <nav>
        <A data-testid="go-one" href="/navigation/one">
          One
        </A>
        <A data-testid="go-two" href="/navigation/two">
          Two
        </A>
      </nav>
      <button data-testid="replace-three" onClick={() => navigate("/navigation/three", { replace: true })}>
        Replace with three
      </button>
      <button data-testid="go-same" onClick={pushCurrentAddress}>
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
