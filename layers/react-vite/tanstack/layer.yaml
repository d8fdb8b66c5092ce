title: TanStack Query 5
versions: ["@tanstack/react-query"]
views: [search, create, panels, todos, notes, counter, details, browse]
latent_bugs: [b]
