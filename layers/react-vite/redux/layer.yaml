title: Redux Toolkit 2 with RTK Query
versions: ["@reduxjs/toolkit", react-redux]
views: [search, create, panels, todos, notes, counter, details, browse]
latent_bugs: [a, b]
discovery: {source: redux, found: true}
