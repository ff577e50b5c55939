"""What every game shares: the state of a fight, its events, its turns and its history."""
