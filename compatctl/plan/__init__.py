"""What a run is to do: its selection, trials, specs and shards. Pure."""
