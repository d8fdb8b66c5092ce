title: copyparty 1.20 file server
check:
  install: $PYTHON -m venv venv && venv/bin/pip install --quiet copyparty==1.20.29
  fill: cp -R files "$DATA/files" && find "$DATA/files" -exec touch -t 202401151200 {} +
  # The bans are off, since every trial comes from one address. The page's JavaScript console is hidden.
  start: >-
    XDG_CONFIG_HOME="$DATA/config" exec copyparty -i 127.0.0.1 -p 19423 -v "$DATA/files::rwmd" -e2dsa --hist "$DATA/index"
    --name Files --http-only --no-crt --no-thumb --no-reload --no-stack --ui-norepl -nid
    --ban-pw no --ban-404 no --ban-403 no --ban-422 no --ban-url no
  target: http://localhost:19423/
  allow_writes: true
  flow: [main.yaml]
