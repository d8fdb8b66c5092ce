title: Add a book with an author, a genre and a note, and go on editing it
window: wide
steps:
  - click: {role: link, name: Books}
  - click: {role: link, name: Add book}
  - {type: Frankenstein, into: {label: "Title:"}}
  - click: .field-author .select2-selection
  - {type: Shel, into: .select2-search__field}
  - click: {role: option, name: Mary Shelley}
  - double_click: {role: option, name: Gothic}
  - click: {text: Add another Note}
  - {type: First edition, into: "#id_note_set-0-text"}
  - click: {role: button, name: Save and continue editing}
  - wait_for: {role: heading, name: Change book}
  - wait_for: "#id_genres_to option[title=Gothic]"
  - wait_for: input[value="First edition"]
