title: HttpClient on fetch
versions: ["@angular/common", rxjs]
views: [search, create, panels, todos, notes, counter, details, browse, navigation]
primary: true
latent_bugs: [a, b]
