title: Fava 1.30 accounts
check:
  install: $PYTHON -m venv venv && venv/bin/pip install --quiet fava==1.30.16
  fill: cp home.beancount "$DATA"
  start: exec fava --host 127.0.0.1 --port 19429 "$DATA/home.beancount"
  target: http://localhost:19429/home/income_statement/
  allow_writes: true
  flow: [main.yaml]
