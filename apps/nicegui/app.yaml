title: NiceGUI 4.2 task list
check:
  install: $PYTHON -m venv venv && venv/bin/pip install --quiet nicegui==4.2.0
  start: NICEGUI_STORAGE_PATH="$DATA/storage" exec python app.py
  target: http://localhost:19426/
  allow_writes: true
  flow: [main.yaml]
