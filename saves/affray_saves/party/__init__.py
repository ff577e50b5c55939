"""A party's record on disk, and how the changes that fights make reach it."""
