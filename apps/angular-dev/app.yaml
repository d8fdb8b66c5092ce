title: Angular's dev server
extends: angular
install_route: dev-server
start: ng serve --host 127.0.0.1 --port $PORT
hot_edit: src/app/page.ts
