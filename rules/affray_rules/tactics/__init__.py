"""Choosing what a fighter should do, and forecasting a fight in which everyone does that."""
