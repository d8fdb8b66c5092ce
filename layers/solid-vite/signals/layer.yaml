title: Signals and createResource
versions: [solid-js]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [b]
