title: Django 5.2 admin
check:
  install: >-
    $PYTHON -m venv venv && venv/bin/pip install --quiet django==5.2.20 &&
    rm -rf template && mkdir template && export DATA=template DJANGO_SETTINGS_MODULE=settings &&
    venv/bin/python -m django migrate --run-syncdb --verbosity 0 &&
    venv/bin/python -m django loaddata --verbosity 0 books.json &&
    DJANGO_SUPERUSER_PASSWORD=made-up-password
    venv/bin/python -m django createsuperuser --noinput --username ada --email ada@example.org
  fill: cp template/db.sqlite3 "$DATA"
  start: exec python -m django runserver --settings settings --noreload 127.0.0.1:19421
  target: http://localhost:19421/admin/
  allow_writes: true
  login: login.yaml
  flow: [main.yaml]
