title: JupyterLab 4.7
check:
  install: >-
    $PYTHON -m venv venv && venv/bin/pip install --quiet jupyterlab==4.7.0 &&
    mkdir -p venv/share/jupyter/lab/settings && cp overrides.json page_config.json venv/share/jupyter/lab/settings
  fill: cp -R work "$DATA/work" && touch -t 202401151200 "$DATA"/work/*
  start: >-
    JUPYTER_CONFIG_DIR="$DATA/config" JUPYTER_DATA_DIR="$DATA/share" IPYTHONDIR="$DATA/ipython"
    exec jupyter lab --config "$PWD/server.json" --ServerApp.root_dir "$DATA/work"
  target: http://localhost:19427/lab
  allow_writes: true
  login: login.yaml
  flow: [main.yaml]
