"""Builds Word files from their XML, for what python-docx cannot write."""

from docx.oxml.ns import nsdecls

from tests.readers.sheets.workbooks import zipped

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_NAMESPACES = nsdecls("w", "r", "w14", "wp") + ' xmlns:v="urn:schemas-microsoft-com:vml"'


def run(text, font=""):
    content = text if text.startswith("<") else f'<w:t xml:space="preserve">{text}</w:t>'
    return f"<w:r><w:rPr>{font}</w:rPr>{content}</w:r>"


def paragraph(content="", layout=""):
    if content and not content.startswith("<"):
        content = run(content)
    return f"<w:p><w:pPr>{layout}</w:pPr>{content}</w:p>"


def table(*rows):
    """A cell is a text, runs or blocks."""

    def cell(content):
        is_block = content.startswith(("<w:p>", "<w:altChunk", "<w:tcPr"))
        return f"<w:tc>{content if is_block else paragraph(content)}</w:tc>"

    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    written = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{written}</w:tbl>"


def word_file(body, chunk=None, **parts):
    """`parts` has the content of parts such as `styles`. `chunk` is the embedded file with the id `chunk`."""

    def listing(*relations):
        written = (
            f'<Relationship Id="{id}" Type="{_OFFICE}/{kind}" Target="{to}"/>' for id, kind, to in relations
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(written)}</Relationships>'

    related = [(name, name, f"{name}.xml") for name in parts]
    members = {
        f"word/{name}.xml": f"<w:{name} {_NAMESPACES}>{content}</w:{name}>"
        for name, content in {"document": f"<w:body>{body}<w:p/></w:body>", **parts}.items()
    }
    if chunk is not None:
        related.append(("chunk", "aFChunk", "chunk.dat"))
        members["word/chunk.dat"] = chunk
    members["_rels/.rels"] = listing(("main", "officeDocument", "word/document.xml"))
    members["word/_rels/document.xml.rels"] = listing(*related)
    members["[Content_Types].xml"] = (
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Override PartName="/word/document.xml" '
        'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
    )
    return zipped(members)
