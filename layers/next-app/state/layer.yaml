title: React state
versions: [react]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [a, b]
discovery: {source: react, found: true}
