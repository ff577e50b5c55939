"""Running commands against a save. The modules above this one only read and write files."""
