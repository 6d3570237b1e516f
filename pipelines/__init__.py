"""Item pipelines: the stages that a fetched page passes on its way to the store."""
