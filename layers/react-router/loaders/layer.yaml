title: Client loaders, actions and fetchers
versions: [react-router]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [b]
