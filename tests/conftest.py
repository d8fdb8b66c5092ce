import os

# Only the builders' own tests use containers, with an engine that they start.
os.environ["COMPATCTL_BUILDER"] = "local"
# These cost more than a small run's cells. The tests that need them turn them on.
os.environ |= dict.fromkeys(("COMPATCTL_CLOCK_SAMPLE", "COMPATCTL_BOOT_CHECKS", "COMPATCTL_TRACE_CAUSES"), "off")
# No test's trials depend on another's.
os.environ["COMPATCTL_STORE_CONTROLS"] = "off"
os.environ.pop("COMPAT_MODEL_DIR", None)
