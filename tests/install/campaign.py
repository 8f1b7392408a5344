#!/usr/bin/env python3
"""Power cuts under OVMF, in install, the sweep, resume and uninstall.

usage: campaign.py DISK FIRMWARE VARIABLES CUTS SEED [ignore-flushes]

Home (guest/tiny-home.sh) does by itself what the sweep's state calls for. A round goes from a clean
machine to a clean machine. Only a write or a flush changes what outlasts a cut, so a cut falls
before a random one of those, on the disk or on the firmware's flash. A slot that ends sooner, as a
dead kernel's does, is cut at its end.
"""

import random
import re
import select
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import nvram
from drive import Drive, PowerCut

MIB = 1 << 20
ESP, ROOT = 1 * MIB, 41 * MIB
# How often a phase that starts is cut. Install and uninstall start again until they get through.
CUT_SHARES = {"slot": 0.95, "install": 0.82, "uninstall": 0.7, "resume": 0.65}
# After a torn variable, the firmware rewrites its flash byte by byte, which takes as long as ten boots.
FLASH_SHARE = 0.06
MOST_BOOTS = 300
SILENT_SECONDS = 300
FRAME = re.compile(rb"@BV1 [0-9a-f]{16} ([1-9]\d*) [1-9][^\r\n]* \*[0-9a-f]{8}")


@dataclass
class Machine:
    firmware: str
    disk: Drive
    flash: Drive
    chance: random.Random
    # For each phase, the changes to the disk and to the flash in each run of it with no cut planned.
    lengths: dict[str, list[tuple[int, int]]]
    cuts: bool
    phase: str = ""
    log: bytearray = field(default_factory=bytearray)

    def cut_is_planned(self) -> bool:
        return self.disk.cut_at is not None or self.flash.cut_at is not None

    def enter(self, phase: str) -> None:
        if not self.cut_is_planned():
            self.lengths.setdefault(self.phase, []).append((self.disk.changes, self.flash.changes))
        self.phase = phase
        for drive in (self.disk, self.flash):
            drive.changes, drive.cut_at = 0, None
        if self.cuts and phase in self.lengths and self.chance.random() < CUT_SHARES.get(phase, 0):
            which = int(self.chance.random() < FLASH_SHARE)
            length = self.chance.choice(self.lengths[phase])[which]
            (self.disk, self.flash)[which].cut_at = self.chance.randrange(max(length, 1))

    def hear(self, output: bytes) -> None:
        start = self.log.rfind(b"\n") + 1
        self.log += output
        for phase in re.findall(rb"home: (\w+)\r?\n", self.log[start:]):
            self.enter(phase.decode())

    def command(self, disk: int, flash: int) -> list[str]:
        served = "format=raw,file.driver=nbd,file.server.type=fd,file.server.str="
        return [
            *"qemu-system-x86_64 -machine q35,sata=off -accel tcg -cpu qemu64 -m 256 -nodefaults".split(),
            *"-display none -no-reboot -serial stdio -device virtio-blk-pci,drive=disk".split(),
            *("-drive", f"if=pflash,format=raw,readonly=on,file={self.firmware}"),
            *("-drive", f"if=pflash,{served}{flash}", "-drive", f"if=none,id=disk,{served}{disk}"),
        ]

    def boot(self) -> str:
        """One boot, until the machine resets or powers off. Says where it was cut, if it was."""
        self.enter("slot" if any(one.name == "BootNext" for one in nvram.read(self.flash.data)) else "")
        (disk, disk_end), (flash, flash_end) = self.disk.connect(), self.flash.connect()
        ends = (disk_end.fileno(), flash_end.fileno())
        links = {disk.fileno(): (self.disk, disk), flash.fileno(): (self.flash, flash)}
        with disk, flash, subprocess.Popen(
            self.command(*ends), bufsize=0, pass_fds=ends, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        ) as qemu:
            disk_end.close()
            flash_end.close()
            assert qemu.stdout
            console = qemu.stdout.fileno()
            try:
                while links:
                    ready = select.select([console, *links], [], [], SILENT_SECONDS)[0]
                    assert ready, "the machine hangs"
                    if console in ready:
                        self.hear(qemu.stdout.read(MIB))
                    for fd in set(ready) & set(links):
                        if not links[fd][0].serve_one(links[fd][1]):
                            links.pop(fd)[1].close()
                return "after the last write" if self.phase == "slot" and self.cut_is_planned() else ""
            except PowerCut:
                return "on the disk" if self.flash.cut_at is None else "on the flash"
            finally:
                qemu.kill()
                self.log += qemu.stdout.read() + b"\n"


def run(*command: str) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


def files_of(disk: bytearray) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Of the ESP, and of /var/lib/bootvet. fsck.fat keeps lost clusters as FSCK0000.REC."""
    with tempfile.TemporaryDirectory() as name:
        image, esp, root = (Path(name, part) for part in ("image", "esp", "bootvet"))
        image.write_bytes(disk)
        esp.mkdir()
        run("mcopy", "-s", "-i", f"{image}@@{ESP}", "::/*", str(esp))
        run("debugfs", "-R", f"rdump /var/lib/bootvet {name}", f"{image}?offset={ROOT}")
        found = [
            {
                str(path.relative_to(top)): path.read_bytes() if path.is_file() else b""
                for path in top.rglob("*")
                if not path.match("FSCK*.REC")
            }
            for top in (esp, root)
        ]
    return found[0], found[1]


def check_records(log: bytes, store: bytes) -> int:
    """From its first step on the store, a slot prints a record only after flushing it."""
    frames = [(match[1], match[0]) for match in FRAME.finditer(log)]
    begun = Counter(slot for slot, frame in frames if b" 1 begin " in frame)
    assert all(count == 1 for count in begun.values()), f"a slot ran twice: {begun}"
    stored = {slot for slot, frame in frames if b" step name=idle " in frame}
    flushed = {frame for slot, frame in frames if slot in stored}
    lost = sorted(frame for frame in flushed if frame not in store)
    assert not lost, f"flushed records are lost: {lost[:3]}"
    return len(flushed)


def run_round(machine: Machine, esp: dict[str, bytes], tally: Counter[str], wanted: int) -> None:
    for _ in range(MOST_BOOTS):
        machine.cuts &= tally["cuts"] < wanted
        if place := machine.boot():
            tally.update(["cuts", f"in {machine.phase}", place])
            tally["that lost writes"] += machine.disk.lose_power(machine.chance, machine.chance.choice((0, 0.5, 1))) > 0
        assert machine.phase, "home does not start"
        assert machine.phase != "failed", "a command failed at home"
        if machine.phase == "clean":
            break
    assert machine.phase == "clean", "the machine does not come to rest"
    esp_now, own = files_of(machine.disk.data)
    changed = [name for name in esp | esp_now if esp.get(name) != esp_now.get(name)]
    assert not changed, f"the ESP has changed: {changed}"
    stores = [name for name in own if name.endswith(".store")]
    assert len(stores) == 1 and set(own) <= {"results", "results/last", *stores}, sorted(own)
    tally["flushed records"] += check_records(bytes(machine.log), own[stores[0]])
    tally["rounds"] += 1


def main(disk: str, firmware: str, variables: str, cuts: str, seed: str, fault: str = "") -> None:
    image, flash = Path(disk).read_bytes(), Path(variables).read_bytes()
    esp = files_of(bytearray(image))[0]
    lengths: dict[str, list[tuple[int, int]]] = {}
    tally: Counter[str] = Counter()
    chance = random.Random(int(seed))
    before: list[str] = []
    while tally["cuts"] < int(cuts):
        drives = Drive(bytearray(image), True, bool(fault)), Drive(bytearray(flash), False)
        machine = Machine(firmware, *drives, chance, lengths, cuts=bool(before))
        try:
            if not before:
                # The firmware makes its own variables at the first boot, which home only ends.
                machine.boot()
                image, flash = bytes(machine.disk.data), bytes(machine.flash.data)
                before = nvram.listing(machine.flash.data)
            run_round(machine, esp, tally, int(cuts))
            after = nvram.listing(machine.flash.data)
            assert after == before, f"variables have changed: {set(after) ^ set(before)}"
        except AssertionError:
            Path(f"failed-{seed}.log").write_bytes(machine.log)
            Path(f"failed-{seed}.img").write_bytes(machine.disk.data)
            raise
        print(f"seed {seed}:", ", ".join(f"{count} {what}" for what, count in sorted(tally.items())), flush=True)
    assert tally["flushed records"]


if __name__ == "__main__":
    main(*sys.argv[1:])
