"""A drafted table comes in, and warnings go out. Nothing here changes a value."""
