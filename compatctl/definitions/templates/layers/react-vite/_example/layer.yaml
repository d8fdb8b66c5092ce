# yaml-language-server: $schema=../../../schemas/layer.schema.json
# Rename this folder to use it: a name that starts with _ is not read. Its path is layers/APP/LAYER.
# The files beside this one are copied into the app's `layers_dir` before the build.

# npm packages beyond the app's own.
packages: {}
# The scenarios with these views run on this layer.
views: [counter]
# Scenarios in which this layer may end wrong even without the subject.
latent_bugs: []
