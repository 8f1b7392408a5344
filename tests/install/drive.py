"""A disk or a flash chip for QEMU, served by NBD, that can lose its power between two requests."""

import random
import socket
import struct
from dataclasses import dataclass, field

# The old style of greeting, and the simple kind of reply: NBD's doc/proto.md
GREETING = struct.Struct(">8sQQI124x")
REQUEST = struct.Struct(">6xH8sQI")
OLD_STYLE, REPLY, TAKES_FLUSHES = 0x420281861253, b"\x67\x44\x66\x98\0\0\0\0", 5
READ, WRITE, DISCONNECT, FLUSH = range(4)
SECTOR = 512


class PowerCut(Exception):
    pass


@dataclass
class Drive:
    data: bytearray
    has_cache: bool
    ignores_flushes: bool = False
    # Writes and flushes so far, and the number of the one that the power fails before.
    changes: int = 0
    cut_at: int | None = None
    # Since the last flush: the offset, what was there, and what was written.
    cached: list[tuple[int, bytes, bytes]] = field(default_factory=list)

    def connect(self) -> tuple[socket.socket, socket.socket]:
        ours, theirs = socket.socketpair()
        ours.sendall(GREETING.pack(b"NBDMAGIC", OLD_STYLE, len(self.data), TAKES_FLUSHES))
        return ours, theirs

    def serve_one(self, link: socket.socket) -> bool:
        """False once QEMU has left."""
        header = link.recv(REQUEST.size, socket.MSG_WAITALL)
        if len(header) < REQUEST.size:
            return False
        kind, cookie, offset, size = REQUEST.unpack(header)
        if kind == DISCONNECT:
            return False
        if kind == WRITE or (kind == FLUSH and self.has_cache):
            if self.changes == self.cut_at:
                raise PowerCut
            self.changes += 1
        if kind == WRITE:
            new = link.recv(size, socket.MSG_WAITALL)
            if self.has_cache:
                self.cached.append((offset, bytes(self.data[offset : offset + size]), new))
            self.data[offset : offset + size] = new
        if kind == FLUSH and not self.ignores_flushes:
            self.cached.clear()
        link.sendall(REPLY + cookie + (self.data[offset : offset + size] if kind == READ else b""))
        return True

    def lose_power(self, chance: random.Random, kept_share: float) -> int:
        """Keeps each unflushed sector with that probability, and gives how many it lost."""
        lost = 0
        for offset, old, _ in reversed(self.cached):
            self.data[offset : offset + len(old)] = old
        for offset, _, new in self.cached:
            for at in range(0, len(new), SECTOR):
                if chance.random() < kept_share:
                    self.data[offset + at : offset + at + SECTOR] = new[at : at + SECTOR]
                else:
                    lost += 1
        self.cached.clear()
        return lost
