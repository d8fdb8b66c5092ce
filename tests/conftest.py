import os

# Only the builders' own tests use containers, with an engine that they start.
os.environ["COMPATCTL_BUILDER"] = "local"
# The sample starts a second browser in each small run. The tests that need it turn it on.
os.environ["COMPATCTL_CLOCK_SAMPLE"] = "off"
os.environ.pop("COMPAT_MODEL_DIR", None)
