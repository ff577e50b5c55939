"""The files that users write: libraries, encounters, rosters and the config."""
