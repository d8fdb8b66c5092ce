# A small package with GenClass's outside surface, run through the same adapter. Its figures are not GenClass's.
name: standin
extends: genclass
packages:
  "@genclass/runtime": ./package
clock: virtual
model:
  folder: files
  manifest: model.json
  host: ../genclass/host.js
  url: https://cdn.jsdelivr.net/npm/@genclass/runtime-model
  config:
    model: {baseUrl: "https://cdn.jsdelivr.net/npm/@genclass/runtime-model@0.2.0/files/"}
