/* The readers of files that describe a CPU. Each gives -ENOMSG, silently, for another format. */
#pragma once

#include "host/target/target.h"

/* A dump from "cpuid -r", libcpuid or AIDA64. */
int cpu_read_dump(const char *path, const char *text, struct cpu *cpu);
/* /proc/cpuinfo, or what lscpu or inxi prints, or "lscpu --json". */
int cpu_read_cpuinfo(const char *path, const char *text, struct cpu *cpu);
/* "gcc -march=native -Q --help=target". */
int cpu_read_gcc(const char *path, const char *text, struct cpu *cpu);
/* "ld.so --help". */
int cpu_read_loader(const char *path, const char *text, struct cpu *cpu);
/* False if QEMU has no such model, or is not there. */
bool cpu_read_qemu_model(const char *name, struct cpu *cpu);

/* One CPU's flags, as far as they were pasted. */
struct flag_list {
	struct feature_set shown;
	struct feature_set open; /* they would stand after its end, or in a part that it has lost */
	bool cut;		 /* it is known not to be whole */
};

struct flag_list flags_read(const char *flags);
