# yaml-language-server: $schema=../../schemas/subject.schema.json
# Rename this folder to use it: a name that starts with _ is not read. Then: compatctl run --subject FOLDER_NAME
name: my-library

# npm versions or tags, or tarballs or folders relative to this file, such as {my-library: ../../../my-library}
packages: {}
# Each app imports this module first. It starts the library.
entry: init.js

# Without this, a library that never started would pass.
active_when: {replaces: [fetch]}

# A same-origin address for the library's own reporting, which is not compared.
# collector: {path: /collect}
