#!/usr/bin/env python3
"""Reads and changes the variables in OVMF's flash, while the machine is off.

usage: nvram.py FILE list                 the variables that must be as before, with checksums
       nvram.py FILE drop NAME            as firmware that loses a variable
       nvram.py FILE fill                 leaves no room for another
       nvram.py FILE unfill
       nvram.py FILE own-keys CERTIFICATE the only key of Secure Boot, as DER
       nvram.py FILE mok CERTIFICATE...   as MokManager enrols them
       nvram.py FILE entry NUMBER DESCRIPTION PARTUUID PATH    a boot entry, first in the order
       nvram.py FILE next NUMBER
"""

import struct
import sys
import uuid
import zlib
from dataclasses import dataclass
from pathlib import Path

GLOBAL = uuid.UUID("8be4df61-93ca-11d2-aa0d-00e098032b8c")
SECURITY = uuid.UUID("d719b2cb-3d3a-4596-a3bc-dad00e67656f")
SHIM = uuid.UUID("605dab50-e046-4300-abb6-3dd810dd8b23")
X509 = uuid.UUID("a5c059a1-94e4-4aa7-87b5-ab155c2bf072")
FILLER = uuid.UUID("b0071e57-0000-4000-8000-000000000001")

# EDK II: MdeModulePkg/Include/Guid/VariableFormat.h
STORE_HEADER = 28
HEADER = struct.Struct("<HBxI28xII16s")
START, ADDED, BEING_REPLACED = 0x55AA, 0x3F, 0x3E
BOOT_ONLY, LASTING, AUTHENTICATED = 3, 7, 0x27
LARGEST = 8000
# The firmware changes these by itself. HDDP remembers which disk has an entry's partition.
RESTLESS = {"HDDP", "MTC", "MemoryTypeInformation", "VarErrorFlag"}


@dataclass
class Variable:
    name: str
    guid: uuid.UUID
    attributes: int
    value: bytes

    def packed(self) -> bytes:
        name = wide(self.name)
        header = HEADER.pack(START, ADDED, self.attributes, len(name), len(self.value), self.guid.bytes_le)
        whole = header + name + self.value
        return whole + b"\xff" * (-len(whole) % 4)


def bounds(flash: bytearray) -> tuple[int, int]:
    (store,) = struct.unpack_from("<H", flash, 0x30)
    (size,) = struct.unpack_from("<I", flash, store + 16)
    return store + STORE_HEADER, store + size


def read(flash: bytearray) -> list[Variable]:
    at, end = bounds(flash)
    found: dict[tuple[str, bytes], Variable] = {}
    while at + HEADER.size <= end:
        start, state, attributes, name_size, size, guid = HEADER.unpack_from(flash, at)
        if start != START:
            break
        # A header that a power cut has torn stands for itself alone.
        if state == 0xFF or 0xFFFFFFFF in (attributes, name_size, size):
            name_size = size = 0
        name_at = at + HEADER.size
        value_at = name_at + name_size
        if state in (ADDED, BEING_REPLACED):
            name = flash[name_at : value_at - 2].decode("utf-16-le")
            value = bytes(flash[value_at : value_at + size])
            found[name, guid] = Variable(name, uuid.UUID(bytes_le=guid), attributes, value)
        at = (value_at + size + 3) & ~3
    return list(found.values())


def write(flash: bytearray, variables: list[Variable]) -> None:
    start, end = bounds(flash)
    packed = b"".join(variable.packed() for variable in variables)
    assert len(packed) <= end - start
    flash[start:end] = packed.ljust(end - start, b"\xff")


def listing(flash: bytearray) -> list[str]:
    return sorted(
        f"{variable.name} {zlib.crc32(variable.value):08x}"
        for variable in read(flash)
        if variable.name not in RESTLESS and variable.guid != FILLER
    )


def fillers(room: int) -> list[Variable]:
    added: list[Variable] = []
    while True:
        empty = Variable(f"Fill{len(added):03}", FILLER, LASTING, b"")
        size = min(LARGEST, room - len(empty.packed())) & ~3
        if size <= 0:
            return added
        added.append(Variable(empty.name, FILLER, LASTING, b"x" * size))
        room -= len(added[-1].packed())


def signature_list(path: str) -> bytes:
    entry = FILLER.bytes_le + Path(path).read_bytes()
    return X509.bytes_le + struct.pack("<III", 28 + len(entry), 0, len(entry)) + entry


def wide(text: str) -> bytes:
    return (text + "\0").encode("utf-16-le")


def with_entry(variables: list[Variable], number: str, description: str, partition: str, path: str) -> list[Variable]:
    """The partition is the ESP of home.bash."""
    nodes = struct.pack("<BBHIQQ16sBB", 4, 1, 42, 2, 2 << 11, 96 << 11, uuid.UUID(partition).bytes_le, 2, 2)
    nodes += struct.pack("<BBH", 4, 4, 4 + len(wide(path))) + wide(path) + b"\x7f\xff\4\0"
    option = struct.pack("<IH", 1, len(nodes)) + wide(description) + nodes
    order = b"".join(variable.value for variable in variables if variable.name == "BootOrder")
    return [variable for variable in variables if variable.name != "BootOrder"] + [
        Variable(f"Boot{number}", GLOBAL, LASTING, option),
        Variable("BootOrder", GLOBAL, LASTING, struct.pack("<H", int(number, 16)) + order),
    ]


def changed(flash: bytearray, command: str, argument: str = "", *more: str) -> list[Variable]:
    variables = read(flash)
    if command == "entry":
        return with_entry(variables, argument, *more)
    if command == "next":
        return variables + [Variable("BootNext", GLOBAL, LASTING, struct.pack("<H", int(argument, 16)))]
    if command == "drop":
        assert any(variable.name == argument for variable in variables), argument
        return [variable for variable in variables if variable.name != argument]
    if command == "unfill":
        return [variable for variable in variables if variable.guid != FILLER]
    if command == "fill":
        start, end = bounds(flash)
        return variables + fillers(end - start - sum(len(one.packed()) for one in variables))
    if command == "mok":
        return variables + [Variable("MokList", SHIM, BOOT_ONLY, b"".join(map(signature_list, (argument, *more))))]
    assert command == "own-keys", command
    places = (("PK", GLOBAL), ("KEK", GLOBAL), ("db", SECURITY))
    return variables + [Variable(*place, AUTHENTICATED, signature_list(argument)) for place in places]


def main(path: str, command: str, *arguments: str) -> None:
    flash = bytearray(Path(path).read_bytes())
    if command == "list":
        print("\n".join(listing(flash)))
        return
    write(flash, changed(flash, command, *arguments))
    Path(path).write_bytes(flash)


if __name__ == "__main__":
    main(*sys.argv[1:])
