title: SWR 2
versions: [swr]
views: [search, create, panels, todos, notes, counter, details, browse]
latent_bugs: [b]
