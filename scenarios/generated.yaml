title: Generated calls to whatever the subject has patched
view: lab
clock: real
steps:
  - exercise: footprint
