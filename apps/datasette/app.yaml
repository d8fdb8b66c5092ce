title: Datasette 0.65
check:
  install: $PYTHON -m venv venv && venv/bin/pip install --quiet datasette==0.65.7
  fill: >-
    python -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())'
    "$DATA/park.db" < park.sql
  start: exec datasette "$DATA/park.db" --host 127.0.0.1 --port 19428 --metadata metadata.json --secret made-up-key
  target: http://localhost:19428/
  allow_writes: true
  flow: [main.yaml]
