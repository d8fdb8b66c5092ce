"""Lists a real app's calls whose answers could be made late, and tells when those that were late came."""

from compatctl.trial.visit import Instrument, Visit


class Turns(Instrument):
    async def at_end(self, visit: Visit) -> None:
        assert visit.backend.site
        network = visit.backend.site.network
        calls = [
            {
                "turn": list(each.turn),
                "step": each.step,
                "method": each.asked.method,
                "address": each.asked.address,
                "writes": each.asked.writes,
                "came": network.came.get(each.turn),
            }
            for each in network.met
        ]
        self.reading = {"calls": calls}
