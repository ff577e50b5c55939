"""The changes that Affray makes to users' files. Each can be undone, even after a restart."""
