"""The bundled labelled tables, installed as `tablecrf.shipped_tables`."""
