"""`tablecrf annotate`: documents come in, a person corrects them on a local page, and a corpus goes out.

The server holds the state and draws the tables with the report's renderer, so the page needs no build step.

    server    HTTP on loopback, and a route for each action
    session   the tables being corrected, and the history to undo
    edits     what each action does to a table's labels
    store     the corpus folder: copies of the documents, and `labels.jsonl`
    views     what the page is sent
"""
