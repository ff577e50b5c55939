"""Pools, typed faces, dice expressions and exact odds."""
