"""Lets gdb print tiles, tensors and 16-bit floats with their values. `ascsim gdb` loads it."""

import itertools
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import gdb

# By ascsim's numbers for them.
BUFFERS = ["global memory", "UB", "L1", "L0A", "L0B", "L0C", "bias", "scaling", "left scales", "right scales"]
BUFFER_OF_POSITION = [0, 2, 3, 2, 4, 2, 6, 5, 0, 1, 1, 1, 2, 2, 7, 7, 1]
DYNAMIC = -1
LENGTH_IF_UNKNOWN = 64
MOST_ELEMENTS = 1 << 14  # gdb refuses a value above 64 KiB


def name_of(kind: gdb.Type) -> str:
    return str(kind.strip_typedefs().unqualified())


def float16_reader(kind: gdb.Type) -> Callable[[bytes], float] | None:
    found = re.match(r"ascsim::isa::Float16<(\d+)", name_of(kind))
    if found is None:
        return None
    if found[1] == "10":
        return lambda bits: float(struct.unpack("<e", bits)[0])
    return lambda bits: float(struct.unpack("<f", b"\0\0" + bits)[0])


def start_of(buffer: int) -> int:
    """In the core whose code has stopped."""
    return int(gdb.parse_and_eval(f"(*(unsigned long**)&ascsim_buffers)[{buffer}]"))


@dataclass
class Matrix:
    """Where the elements of a tile or tensor lie in the program's memory."""

    title: str
    element: gdb.Type
    rows: int
    cols: int
    address_of: Callable[[int, int], int]

    def row(self, row: int) -> gdb.Value:
        size, cols = self.element.sizeof, min(self.cols, MOST_ELEMENTS * 4 // max(self.element.sizeof, 4))
        memory = gdb.selected_inferior()
        elements = [bytes(memory.read_memory(self.address_of(row, col), size)) for col in range(cols)]
        read = float16_reader(self.element)
        if read is not None:
            return gdb.Value(struct.pack(f"{cols}f", *map(read, elements)), gdb.lookup_type("float").array(cols - 1))
        if size == 1:  # which gdb would print as text
            signed = name_of(self.element) in ("signed char", "char")
            numbers = [int.from_bytes(element, "little", signed=signed) for element in elements]
            return gdb.Value(struct.pack(f"{cols}i", *numbers), gdb.lookup_type("int").array(cols - 1))
        return gdb.Value(b"".join(elements), self.element.array(cols - 1))

    def to_string(self) -> str:
        return f"{self.rows} x {self.cols} in {self.title}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        for row in range(self.rows if self.cols > 0 else 0):
            yield f"[{row}]", self.row(row)


def tile(value: gdb.Value, kind: gdb.Type) -> Matrix:
    element = kind.template_argument(1)
    size: int = element.sizeof
    place, rows, cols, outer, valid_rows, valid_cols, inner, fractal_bytes = (
        int(kind.template_argument(index)) for index in (0, 2, 3, 4, 5, 6, 7, 8)
    )
    valid_rows = min(int(value["RowMaskInternal"]) if valid_rows == DYNAMIC else valid_rows, rows)
    valid_cols = min(int(value["ColMaskInternal"]) if valid_cols == DYNAMIC else valid_cols, cols)
    line = {1024: 16, 32: 2}.get(fractal_bytes, 32 // size)
    height, width = [(1, 1), (16, line), (line, 16)][inner]
    buffer = place + 1
    is_packed = int(kind.template_argument(10)) == 1 or BUFFERS[buffer] == "L0C"
    if is_packed and inner != 0:
        rows, cols = -(-valid_rows // height) * height, -(-valid_cols // width) * width
    offset = int(value["address_"]["pointer"]) & 0xFFFFFFFF
    start = start_of(buffer) + offset

    def address_of(row: int, col: int) -> int:
        along_rows = row // height * (cols // width) + col // width
        along_cols = col // width * (rows // height) + row // height
        inside = row % height * width + col % width if inner != 2 else col % width * height + row % height
        return start + ((along_cols if outer else along_rows) * height * width + inside) * size

    return Matrix(f"{BUFFERS[buffer]} at byte {offset}", element, valid_rows, valid_cols, address_of)


def global_view(value: gdb.Value, kind: gdb.Type) -> Matrix:
    """PTO's five dimensions, with the first four as rows."""
    element, start = kind.template_argument(0), int(value["data_"])
    shape = [int(value["shape_"]["shape"][dim]) for dim in range(5)]
    strides: list[int] = [int(value["stride_"]["stride"][dim]) * int(element.sizeof) for dim in range(5)]
    indices = itertools.islice(itertools.product(*map(range, shape[:4])), MOST_ELEMENTS)
    starts: list[int] = [
        start + sum(i * stride for i, stride in zip(index, strides[:4], strict=True)) for index in indices
    ]
    return Matrix(BUFFERS[0], element, len(starts), shape[4], lambda row, col: starts[row] + col * strides[4])


def run_of(title: str, element: gdb.Type, start: int, length: int) -> Matrix:
    if length == 0:
        title, length = f"{title}, of unknown length", LENGTH_IF_UNKNOWN
    return Matrix(title, element, 1, length, lambda _, col: start + col * int(element.sizeof))


def local_tensor(value: gdb.Value, kind: gdb.Type) -> Matrix:
    element, place = kind.template_argument(0), value["address_"]
    buffer, offset = BUFFER_OF_POSITION[int(place["logicPos"])], int(place["bufferAddr"])
    length = int(place["dataLen"]) // element.sizeof
    return run_of(f"{BUFFERS[buffer]} at byte {offset}", element, start_of(buffer) + offset, length)


def global_tensor(value: gdb.Value, kind: gdb.Type) -> Matrix:
    return run_of(BUFFERS[0], kind.template_argument(0), int(value["address_"]), int(value["bufferSize_"]))


VIEWS = {
    "pto::Tile<": tile,
    "pto::GlobalTensor<": global_view,
    "AscendC::LocalTensor<": local_tensor,
    "AscendC::GlobalTensor<": global_tensor,
}


def matrix_of(value: gdb.Value) -> Matrix | None:
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    kind = value.type.strip_typedefs().unqualified()
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return None
    view = next((view for start, view in VIEWS.items() if str(kind).startswith(start)), None)
    return None if view is None else view(value, kind)


@dataclass
class Number:
    value: float

    def to_string(self) -> str:
        return f"{self.value:.5g}"


def printer_for(value: gdb.Value) -> Matrix | Number | None:
    read = float16_reader(value.type) if value.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT else None
    if read is not None:
        return Number(read(struct.pack("<H", int(value["bits_"]))))
    try:
        return matrix_of(value)
    except (gdb.error, RuntimeError, IndexError):  # a variable before its constructor then prints as plain members
        return None


class Row(gdb.Function):  # type: ignore[misc]
    """$row(TILE, R) gives a row of a tile or tensor as an array, as in $row(scores, 3)[5]."""

    def __init__(self) -> None:
        super().__init__("row")

    def invoke(self, value: gdb.Value, row: gdb.Value) -> gdb.Value:
        matrix = matrix_of(value)
        if matrix is None or not 0 <= int(row) < matrix.rows:
            raise gdb.GdbError("$row takes a tile or tensor, and the number of one of its rows")
        return matrix.row(int(row))


Row()
gdb.pretty_printers.append(printer_for)
gdb.execute("set environment ASCSIM_STEP 1")
gdb.execute("set print pretty on")
