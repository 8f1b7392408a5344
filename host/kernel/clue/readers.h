/* The readers of texts about a kernel. Each gives -ENOMSG, silently, for another format. */
#pragma once

#include "host/kernel/kernel.h"

/* An oops, from dmesg, the journal, syslog or a console. */
int clue_read_oops(const char *name, const char *text, const struct cpu *cpu, struct clue *clue);
/* A .config, or some of its lines. */
int clue_read_config(const char *name, const char *text, const struct cpu *cpu, struct clue *clue);
