title: Gradio 6.34 text tools
check:
  install: $PYTHON -m venv venv && venv/bin/pip install --quiet gradio==6.34.0
  start: GRADIO_ANALYTICS_ENABLED=False HF_HUB_OFFLINE=1 GRADIO_TEMP_DIR="$DATA/uploads" exec python app.py
  target: http://localhost:19425/
  allow_writes: true
  flow: [main.yaml]
