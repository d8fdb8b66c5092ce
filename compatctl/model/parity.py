"""The address at which the manual offers the parity check."""

from compatctl.genclass.model.parity import check_parity

__all__ = ["check_parity"]
