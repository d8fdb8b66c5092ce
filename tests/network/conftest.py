from tests.check.conftest import check, checked, serve

__all__ = ["check", "checked", "serve"]
