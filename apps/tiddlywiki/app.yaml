title: TiddlyWiki 5.4.1
check:
  install: npm install --no-save --no-package-lock --no-audit --no-fund --prefix . tiddlywiki@5.4.1
  fill: tiddlywiki "$DATA/wiki" --init server && cp -r tiddlers "$DATA/wiki"
  start: tiddlywiki "$DATA/wiki" --listen host=127.0.0.1 port=19405
  target: http://localhost:19405/
  allow_writes: true
  flow: [main.yaml]
