"""What the players may know of a fight. `watch`, their page and `--players` tell no more."""
