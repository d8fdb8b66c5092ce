title: HttpClient on XMLHttpRequest
versions: ["@angular/common", rxjs]
views: [search, create, panels, todos, notes, counter, details, browse]
latent_bugs: [a, b]
