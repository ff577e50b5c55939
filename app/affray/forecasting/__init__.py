"""Playing forecasts on every core, while the screen or the shell shows how far they have got."""
