"""Formulas: which ones total other rows, and the results of plain ones that were saved without any."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal

from tablecrf.grid import cell_name, column_letters, parse_cell_name
from tablecrf.messages import Caution, Harm
from tablecrf.readers.sheets.cells import EMPTY, Cell, with_extra
from tablecrf.readers.sheets.number_formats import parse_format
from tablecrf.readers.sheets.sheet import Area, Sheet

_Position = tuple[int, int]

_CELL = r"(\$?)([A-Z]{1,3})(\$?)([1-9][0-9]{0,6})(?![\w(!])"
_REFERENCE = re.compile(rf"(?<![\w$]){_CELL}")
_LOCAL_AREA = re.compile(rf"(?<![\w$!:]){_CELL}(?::{_CELL})?")
_DIGITS = re.compile("[0-9]+")
_ADDING = re.compile(r"\b(?:SUM|AVERAGE|SUBTOTAL|AGGREGATE)\(|\d\s*\+\s*\$?[A-Z]+\$?\d")
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": sum,
    "AVERAGE": lambda numbers: sum(numbers) / len(numbers),
    "MIN": min,
    "MAX": max,
}
# By the first argument of SUBTOTAL. Adding 100 to it leaves out hidden rows.
_SUBTOTALS = {1: "AVERAGE", 4: "MAX", 5: "MIN", 9: "SUM"}
_LONGEST_FORMULA = 1_000
# Running sums read a quadratic number of cells, so the work has a bound.
_READS_FOR_EACH_CELL = 50
_READS_FOR_ANY_SHEET = 50_000


def totals_other_rows(formula: str, row: int) -> bool:
    """Whether a formula in this row adds or averages cells of its own sheet, all in other rows."""
    if not _ADDING.search(formula):
        return False
    end_rows = {int(number) for area in _LOCAL_AREA.finditer(formula) for number in _DIGITS.findall(area[0])}
    return bool(end_rows) and row + 1 not in end_rows


def is_arithmetic(formula: str) -> bool:
    """Whether a formula can only give a number."""
    functions = set(re.findall(r"([A-Z.]+)\(", formula))
    is_plain = functions <= {*_FUNCTIONS, "SUBTOTAL", "ROUND", "COUNT"} and not re.search('["&!]', formula)
    return is_plain and bool(functions or re.search(r"\w\)*[-+*/^]", formula))


def moved(formula: str, down: int, across: int) -> str:
    """A formula as it reads once copied that far."""

    def move(match: re.Match[str]) -> str:
        row, column = parse_cell_name(match[0])
        fixed_column, letters, fixed_row, number = match.groups()  # A `$` fixes what follows it.
        if not fixed_column:
            letters = column_letters(max(column + across, 0))
        if not fixed_row:
            number = str(row + down + 1)
        return f"{fixed_column}{letters}{fixed_row}{number}"

    return _REFERENCE.sub(move, formula)


def compute_uncached(sheet: Sheet) -> list[str]:
    """Fill in the formulas that have no stored result, and give warnings about them."""
    if not sheet.uncached:
        return []
    calculator = _Calculator(sheet)
    computed: list[_Position] = []
    unknown: list[_Position] = []
    for position, (formula, cell_format) in sheet.uncached.items():
        result = calculator.result(position)
        cell = cell_format.blank if result is None else cell_format.number(repr(result))
        sheet.cells.setdefault(position[0], {})[position[1]] = with_extra(cell, formula=formula)
        (unknown if result is None else computed).append(position)
    warnings: list[str] = []
    if computed:
        warnings.append(Caution(Harm.FORM, "formulas computed", *_told(computed, "computed here")))
    if unknown:
        outcome = "left empty; open and save the file in a spreadsheet program to get their values"
        warnings.append(Caution(Harm.LOST, "formulas without a result", *_told(unknown, outcome)))
    return warnings


def _told(cells: list[_Position], outcome: str) -> tuple[str, list[int]]:
    """The text of a warning about these cells, and their rows."""
    named = cell_name(*cells[0]) + (f" and {len(cells) - 1:,} more" if len(cells) > 1 else "")
    return f"formulas saved without a result ({named}) are {outcome}", sorted({row + 1 for row, _ in cells})


class _Calculator:
    """Arithmetic, SUM, AVERAGE, MIN, MAX and SUBTOTAL over one sheet. Anything else raises ValueError."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._results: dict[_Position, float | None] = {}
        self._reads_left = _READS_FOR_ANY_SHEET + _READS_FOR_EACH_CELL * sum(map(len, sheet.cells.values()))

    def result(self, position: _Position) -> float | None:
        if position not in self._results:
            # Set first, so that a circular reference finds no result.
            self._results[position] = None
            with suppress(ValueError, SyntaxError, ArithmeticError, RecursionError):
                self._results[position] = self._evaluate(_parse(self._sheet.uncached[position].formula))
        return self._results[position]

    def _evaluate(self, node: ast.expr) -> float:
        match node:
            case ast.Constant(int(number) | float(number)):
                return float(number)
            case ast.Constant(str(reference)) if ":" not in reference:
                return self._number(parse_cell_name(reference), skip_text=False) or 0.0
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return self._evaluate(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._evaluate(left), self._evaluate(right))
            case ast.Call(ast.Name(name), arguments) if name in _FUNCTIONS:
                return _FUNCTIONS[name](list(self._numbers(arguments)))
            case ast.Call(ast.Name("SUBTOTAL"), [ast.Constant(int(code)), *arguments]):
                # Which rows it leaves out depends on why they are hidden.
                if code % 100 in _SUBTOTALS and not self._sheet.hidden_rows:
                    numbers = list(self._numbers(arguments, skip_subtotals=True))
                    return _FUNCTIONS[_SUBTOTALS[code % 100]](numbers)
        raise ValueError("not a plain formula")

    def _numbers(self, arguments: list[ast.expr], skip_subtotals: bool = False) -> Iterator[float]:
        for argument in arguments:
            if not (isinstance(argument, ast.Constant) and isinstance(argument.value, str)):
                yield self._evaluate(argument)
                continue
            rows, columns = Area.parse(argument.value)
            if len(rows) * len(columns) > self._reads_left:
                raise ValueError("too much work")
            self._reads_left -= len(rows) * len(columns)
            for position in ((row, column) for row in rows for column in columns):
                if skip_subtotals and "SUBTOTAL(" in self._formula(position):
                    continue
                if (number := self._number(position, skip_text=True)) is not None:
                    yield number

    def _formula(self, position: _Position) -> str:
        if position in self._sheet.uncached:
            return self._sheet.uncached[position].formula.upper()
        extra = self._sheet.cells.get(position[0], {}).get(position[1], EMPTY)[3]
        return extra.formula if extra else ""

    def _number(self, position: _Position, *, skip_text: bool) -> float | None:
        if position in self._sheet.uncached:
            if (result := self.result(position)) is None:
                raise ValueError("depends on an unknown result")
            return result
        cell = self._sheet.cells.get(position[0], {}).get(position[1], EMPTY)
        if not cell[0] or (skip_text and _is_text(cell)):
            return None
        return _stored_number(cell)


def _is_text(cell: Cell) -> bool:
    """False for errors, and for what may be a number that its format turned into a code or a word."""
    text, value, style, _, _ = cell
    kinds = {meaning.kind for meaning in parse_format(style.number_format).meanings}
    return value is None and not text.startswith("#") and kinds == {"number"}


def _stored_number(cell: Cell) -> float:
    """Undo the scaling of a percentage, or of a figure in thousands."""
    _, value, style, _, _ = cell
    kinds, shifts = zip(*((each.kind, each.shift) for each in parse_format(style.number_format).meanings))
    if type(value) not in (int, Decimal) or set(kinds) != {"number"} or len(set(shifts)) > 1:
        raise ValueError("not a plain number")
    return float(f"{cell[0].rstrip('%')}e{-shifts[0]}")


def _parse(formula: str) -> ast.expr:
    """Plain formulas are Python expressions once their references are quoted. They are never run."""
    formula = formula.removeprefix("=").upper().strip()
    if len(formula) > _LONGEST_FORMULA or not re.fullmatch(r"[A-Z0-9$:.,()+*/ -]+", formula):
        raise ValueError("not a plain formula")
    if re.search(r"\d(?!E[+-]?\d)[A-Z]", formula):
        raise ValueError("not a plain number")
    return ast.parse(_LOCAL_AREA.sub(r'"\g<0>"', formula), mode="eval").body
