# yaml-language-server: $schema=schemas/matrix.schema.json
# What `compatctl run` runs from this folder. A key that you remove keeps its built-in value.
# Definitions in apps/, layers/, scenarios/ and subjects/ add to the built-in ones, or replace those of the same name.
# `compatctl list` shows every name.

# The library under test: a subject's name, or a subject file relative to this one.
subject: standin

# all, a list such as [react-vite, plain-html], or apps with their layers: {react-vite: [state, redux], next-app: all}
apps: all

# all, or a list such as [a, b, d]. Each runs on the apps and layers that it applies to.
scenarios: all

# The subject's modes. The controls always run.
modes: all

# How many latency schedules each cell is run under.
seeds: 10

# The least impact that fails a run: app, api (also a valid, ordinary call that differs) or edge (any difference).
fail_on: api

# Differences that are shown but do not fail a run.
known: known.yaml

# Each value of an axis runs every cell once more, under other page conditions or another config of the subject.
# axes:
#   page: [hidden, slow-bodies]
#   sampling: {none: {config: {sampleRate: 0}}}

# `--preset quick`. The built-in smoke and pr take a sample of the selection above, with all your own definitions.
presets:
  quick: {seeds: 1}
