title: Streamlit 1.69 dashboard
check:
  install: $PYTHON -m venv venv && venv/bin/pip install --quiet streamlit==1.69.0
  start: >-
    exec streamlit run app.py --server.address 127.0.0.1 --server.port 19424 --server.headless true
    --server.fileWatcherType none --browser.gatherUsageStats false --client.toolbarMode viewer
    --client.showErrorLinks false
  target: http://localhost:19424/
  allow_writes: true
  flow: [main.yaml]
