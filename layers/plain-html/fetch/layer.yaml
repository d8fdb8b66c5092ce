title: fetch
versions: []
views: [search, create, panels, todos, notes, counter, details, browse, navigation, lab]
primary: true
latent_bugs: [a, b]
