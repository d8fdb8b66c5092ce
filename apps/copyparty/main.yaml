title: Open a folder, upload a file to it and read the file
window: wide
steps:
  - click: {role: link, name: recipes/}
  - wait_for: {role: link, name: bread.txt}
  - click: "#opa_up"
  - {upload: shopping.txt, into: "#file1"}
  - click: "#modal-ok"
  - wait_for: '#files a[href$="shopping.txt"]'
  - click: '#files a[href*="doc=shopping.txt"]'
  - wait_for: {text: "Apples, oats and tea"}
