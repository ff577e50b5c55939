"""The only part that knows Textual: keys come in here, and pictures go out."""
