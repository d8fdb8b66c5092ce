title: MailDev 3.0.0
check:
  install: npm install --no-save --no-package-lock --no-audit --no-fund --prefix . maildev@3.0.0
  fill: cp -r mail "$DATA"
  start: exec maildev --web-ip 127.0.0.1 --web 19407 --ip 127.0.0.1 --smtp 19417 --mail-directory "$DATA/mail"
  target: http://localhost:19407/
  allow_writes: true
  flow: [main.yaml]
