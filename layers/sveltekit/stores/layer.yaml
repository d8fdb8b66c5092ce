title: Svelte stores
versions: [svelte]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [a, b]
