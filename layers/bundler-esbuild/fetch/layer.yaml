title: fetch
views: [browse]
primary: true
