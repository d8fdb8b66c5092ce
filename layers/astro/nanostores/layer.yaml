title: Nano Stores
versions: [nanostores]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [a, b]
