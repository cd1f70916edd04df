from tests.readers.sheets.workbooks import grid_of, texts

WORKBOOK = """
<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
  xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles>
  <Style ss:ID="b"><Font ss:Bold="1"/></Style>
  <Style ss:ID="p" ss:Parent="b"><NumberFormat ss:Format="Percent"/></Style>
</Styles>
<Worksheet ss:Name="Q1"><Table>
  <Column ss:Index="2" ss:StyleID="p"/><Column ss:Hidden="1"/>
  <Row><Cell ss:MergeAcross="1"><Data ss:Type="String">Margin<Sup>1</Sup></Data></Cell>
    <Cell><Data ss:Type="String">key</Data></Cell></Row>
  <Row ss:Index="3"><Cell><Data ss:Type="DateTime">2024-02-29T00:00:00.000</Data></Cell>
    <Cell><Data ss:Type="Number">0.125</Data></Cell></Row>
  <Row ss:Hidden="1"><Cell><Data ss:Type="DateTime">1899-12-31T08:30:00.000</Data></Cell>
    <Cell ss:Formula="=SUM(R2C:R[-1]C)*2"/></Row>
</Table></Worksheet></Workbook>"""


def test_an_xml_workbook_named_xls():
    grid = grid_of(WORKBOOK, name="export.xls")
    assert grid.id == "Q1"
    assert texts(grid) == [["Margin", "Margin"], ["", ""], ["2024-02-29", "12.5%"], ["08:30:00", "25%"]]
    assert grid.rows[2].styles[1].bold and grid.rows[3].hidden
    assert grid.rows[3].extras[1].formula == "=SUM(B2:B3)*2"
