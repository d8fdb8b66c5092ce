title: useFetch and $fetch
versions: [nuxt, ofetch]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [b]
