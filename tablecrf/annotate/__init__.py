"""`tablecrf annotate`: documents come in, a person corrects them on a local page, and a corpus goes out.

`labels.jsonl` is the only state. An edit writes a line, and the page is then drawn from that line by the
code that `extract --labels` runs, so the two cannot disagree. The server draws the tables with the report's
renderer, so the page in `static/` needs no build step.

    server      HTTP on loopback
    actions     what each route does
    session     the tables being corrected, and the history to undo
    documents   an open document: its grids, its lines, and what `extract` gives for it
    state       a table's labels and what a person has said of it, from a line and back
    edits       what each action does to that state; `ranges` reads the cell ranges that are typed
    effects     whether an edit has changed the result as it was meant to
    store       the corpus folder: copies of the documents, and `labels.jsonl`
    views       what the page is sent; `rows` numbers its rows, and `exports` gives its downloads
"""
