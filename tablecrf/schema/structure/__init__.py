"""A labelled Region comes in, and a Draft goes out: columns, headers and groups, still as text."""
