# shellcheck shell=bash

cat >plain <<'EOF'
[sweep]
name = march
baseline = generic
boots = 3 ; of each
runs: 2
timeout = 600
loads = syscall, fork quick
console = ttyS0,115200
preflight = warn
report.margin = 1.5
counters = yes
idle.window = 2

[variant generic]
kernel = generic/bzImage
modules = none
firmware = a "b c" ~/d

[variant "t h p"]
from = generic
cmdline = mitigations=off a="b c" -- d # why
tune.thp = always
tune.sysctl.vm.swappiness = 10
tune.sysfs.kernel/mm/ksm/run = 1
EOF
cat >factors <<'EOF'
[sweep]
boots = auto
budget = 1h 30min
loads += udp
search.goal = fork:2 pipe

[variant base]
source = linux
cmdline = a -- b

[variant one]
from = base
options += A=y, B=n

[variant two]
from = base
cmdline += c

[variant both]
from = one, two

[factor f]
fragments = no-tracing

[factor g]
cmdline += pti=off
EOF
cat >payloads <<'EOF'
[sweep]
loads = all xz
[variant a]
kernel = /a
[load own]
command = echo 1; echo 2 ; comment
env.SIZE = 4
metric.rate = MB/s higher rate ([0-9]+)
fixed_time = on
timeout = 900
files = x y
[load disk]
recipe = fio
env.mib = 1
needs = CONFIG_X
EOF
sed 's/$/\r/' plain | iconv -t UTF-16 >utf-16
cp "$TOP"/configs/sweeps/demo.ini .
cat >built <<'EOF'
[variant a]
source = linux
ref = v6.12
config = defconfig
march = x86-64, x86-64-v3
compiler = gcc, clang
[variant b]
source = linux.tar.xz
options = CONFIG_HZ_250=y CONFIG_LOCALVERSION="-b"
patches = a.patch "b c.diff"
fragments = one.config two
ablation = cumulative
lto = thin
optimize = 3
post_link = echo a, b
[variant c]
from = b
cmdline = quiet
EOF
