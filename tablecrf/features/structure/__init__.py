"""Cues from the build of a whole table: its tree of parents and totals, or its being a plain export."""
