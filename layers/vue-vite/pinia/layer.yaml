title: Pinia 4
versions: [pinia]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [a, b]
