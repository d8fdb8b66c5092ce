title: Zustand 5, devtools enabled
versions: [zustand]
views: [search, create, panels, todos, notes, counter, details, browse]
latent_bugs: [a, b]
discovery: {source: devtools, found: true}
