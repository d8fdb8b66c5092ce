import os

# Only the builders' own tests use containers, with an engine that they start.
os.environ["COMPATCTL_BUILDER"] = "local"
# These two cost more than a small run's cells. The tests that need them turn them on.
os.environ["COMPATCTL_CLOCK_SAMPLE"] = os.environ["COMPATCTL_BOOT_CHECKS"] = "off"
os.environ.pop("COMPAT_MODEL_DIR", None)
