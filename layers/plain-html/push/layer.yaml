title: WebSocket and EventSource
versions: []
views: [search, panels, todos, details, browse]
latent_bugs: [a]
