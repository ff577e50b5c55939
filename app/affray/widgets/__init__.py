"""The widgets that Textual does not have: panes of toned lines, and a sheet's fields."""
