title: A page that the server streams
apps: [next-app-dev]
url: /streamed
steps:
  - wait_for: "[data-testid=late]"
screen:
  late: "[data-testid=late]"
oracle:
  right:
    screen: {late: [The rest of the page]}
