"""Many recordings in one Parquet store, converted and queried with Spark. docs/fleet.md is the manual."""


class FleetError(Exception):
    """A fault of the set-up, not of one recording."""
