import { route, type RouteConfig } from "@react-router/dev/routes";

export default [
  route(":layer/navigation/:page?", "routes/navigation.tsx"),
  route(":layer/:view", "routes/view.tsx"),
] satisfies RouteConfig;
