"""`--links`: after each column that has links, a column of their targets."""

from dataclasses import replace

from tablecrf.schema.draft import Draft, Field


def with_links(draft: Draft) -> Draft:
    fields = []
    for field in draft.fields:
        fields.append(field)
        # A URL has no space in it, so a space parts the several links of one cell.
        targets = {
            at: " ".join(dict.fromkeys(extra.links)) for at, extra in field.extras.items() if extra.links
        }
        if targets:
            texts = [targets.get(at, "") for at in range(draft.height)]
            fields.append(
                Field((), texts, field.cell, made_name=f"{field.header or ''} link", is_verbatim=True)
            )
    return replace(draft, fields=fields)
