"""The players' page: a read-only view of the fight, for browsers at the table."""
