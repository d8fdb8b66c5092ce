title: Wagtail 8.1 admin
check:
  install: >-
    $PYTHON -m venv venv && venv/bin/pip install --quiet wagtail==8.1.1 django==5.2.20 &&
    rm -rf template blog/migrations && mkdir template && export DATA=template DJANGO_SETTINGS_MODULE=settings &&
    venv/bin/python -m django makemigrations --verbosity 0 blog &&
    venv/bin/python -m django migrate --verbosity 0 &&
    venv/bin/python -m django shell --verbosity 0 --command "import seed"
  fill: cp template/db.sqlite3 "$DATA"
  start: exec python -m django runserver --settings settings --noreload 127.0.0.1:19422
  target: http://localhost:19422/admin/
  allow_writes: true
  login: login.yaml
  flow: [main.yaml]
