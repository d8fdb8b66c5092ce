title: Convert a text, chat, and count the words of a file
window: wide
steps:
  - {type: hello wide world, into: {role: textbox, name: Text}}
  - click: {label: Style}
  - click: {role: option, name: Title}
  - click: {role: button, name: Convert the text}
  - wait_for: {text: "Result: Hello Wide World"}
  - click: {role: tab, name: Chat}
  - {type: good morning, into: {role: textbox, name: Message}}
  - press: Enter
  - wait_for: {text: "You said: good morning"}
  - click: {role: tab, name: Count}
  - {upload: tide.txt, into: "#file input[type=file]"}
  - wait_for: {text: The file has 7 words}
