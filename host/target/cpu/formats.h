/* The readers of files that describe a CPU. Each gives -ENOMSG, silently, for another format. */
#pragma once

#include "host/target/target.h"
#include "probes/cpu/cpu.h"

/* A dump from "cpuid -r", libcpuid or AIDA64. */
int cpu_read_dump(const char *path, const char *text, struct processor *processor);
/* /proc/cpuinfo, or what lscpu prints, with or without --json. */
int cpu_read_cpuinfo(const char *path, const char *text, struct processor *processor);
/* False if QEMU has no such model, or is not there. */
bool cpu_read_qemu_model(const char *name, struct cpu *cpu);
