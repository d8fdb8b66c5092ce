title: Push, replace, the same address, back and forward, through the app's router
view: navigation
# Routers disagree on whether the same address adds an entry, so there is no oracle: the controls say what is right.
check_titles:
  "*": moving through the app's pages
steps:
  - {check: start, read: &page "[data-testid=page]"}
  - click: "[data-testid=go-one]"
  - {check: push-one, read: *page, after_ms: 400}
  - click: "[data-testid=go-two]"
  - {check: push-two, read: *page, after_ms: 400}
  - click: "[data-testid=go-same]"
  - {check: push-same, read: *page, after_ms: 400}
  - click: "[data-testid=replace-three]"
  - {check: replace-three, read: *page, after_ms: 400}
  - click: "[data-testid=back]"
  - {check: back-once, read: *page, after_ms: 400}
  - click: "[data-testid=back]"
  - {check: back-twice, read: *page, after_ms: 400}
  - click: "[data-testid=forward]"
  - {check: forward, read: *page, after_ms: 400}
  - click: "[data-testid=go-two]"
  - {check: push-after-back, read: *page, after_ms: 400}
  - click: "[data-testid=back]"
  - {check: back-after-push, read: *page, after_ms: 400}
