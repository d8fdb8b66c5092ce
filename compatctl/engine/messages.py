"""What the scheduler and a worker process say to each other, as lines.

The worker is sent a `Job` and then each `Assignment`. It answers with `record LANE JSON` for each order, or with
`bug JSON`. Whoever carries its lines ends them with `exit CAUSE`.
"""

from pydantic import BaseModel

from compatctl.builders.materials import Materials
from compatctl.plan.spec import Order

MOST_LANES = 5


class Job(BaseModel, frozen=True):
    materials: Materials
    keeps_servers: bool = False
    """An app's server usually stops when its worker moves on to another app."""


class Assignment(BaseModel, frozen=True):
    lane: int
    orders: tuple[Order, ...]
