import os

# Only the builders' own tests use containers, with an engine that they start.
os.environ["COMPATCTL_BUILDER"] = "local"
os.environ.pop("COMPAT_MODEL_DIR", None)
