title: Apollo Client 4
versions: ["@apollo/client", graphql]
views: [search, create, panels, todos, notes, counter, details, browse]
latent_bugs: [b]
