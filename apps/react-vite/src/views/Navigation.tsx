import { Link, useLocation, useNavigate, useParams } from "react-router";
import { Button } from "./parts";

export function Navigation() {
  const { layer, page = "start" } = useParams();
  const { pathname, search, hash } = useLocation();
  const navigate = useNavigate();
  const base = `/${layer}/navigation`;
  return (
    <>
      <nav>
        <Link to={`${base}/one`} data-testid="go-one">Page one</Link>
        <Link to={`${base}/two`} data-testid="go-two">Page two</Link>
      </nav>
      <div>
        <Button id="replace-three" onClick={() => navigate(`${base}/three`, { replace: true })}>
          Replace with three
        </Button>
        <Button id="go-same" onClick={() => navigate({ pathname, search, hash })}>Same page</Button>
        <Button id="back" onClick={() => navigate(-1)}>Back</Button>
        <Button id="forward" onClick={() => navigate(1)}>Forward</Button>
      </div>
      <p data-testid="page">{page}</p>
    </>
  );
}
