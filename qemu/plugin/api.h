/*
 * The few functions of QEMU's plugin interface that the plugin calls. Distributions don't ship its
 * header, and one binary has to serve versions 1 (QEMU 7.2) to 7 (QEMU 11.1) of it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* For what only some versions have. */
#define IN_SOME EXPORTED __attribute__((weak))

#define API_NEWEST 7
/* From this version on, inline code adds to a scoreboard, where before it took any address. */
#define API_SCOREBOARDS 2
/* From this version on, an instruction's bytes are copied, where before they were pointed to. */
#define API_COPIES_BYTES 3
/* From this version on, the callback for a new block gets no id before the block. */
#define API_WITHOUT_ID 7

#define INLINE_ADD 0
#define NO_REGISTERS 0
#define READS_AND_WRITES 3

struct qemu_plugin_tb;
struct qemu_plugin_insn;
struct qemu_plugin_scoreboard;

struct qemu_plugin_u64 {
	struct qemu_plugin_scoreboard *board;
	size_t offset;
};

struct qemu_info {
	const char *target_name;
	int oldest_version, version;
};

typedef void run_callback(unsigned int cpu, void *data);
typedef void memory_callback(unsigned int cpu, uint32_t access, uint64_t address, void *data);
/* Each version passes the block in one of these two. */
typedef void translate_callback(void *first, void *second);

EXPORTED extern int qemu_plugin_version;
EXPORTED int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv);

EXPORTED void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, translate_callback *callback,
						    void *data);
EXPORTED void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block,
						   run_callback *callback, int flags, void *data);
EXPORTED void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *instruction,
						     run_callback *callback, int flags, void *data);
EXPORTED void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *instruction,
					       memory_callback *callback, int flags, int accesses,
					       void *data);
EXPORTED size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
EXPORTED struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *block,
							  size_t index);
EXPORTED uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *instruction);
EXPORTED size_t qemu_plugin_insn_size(const struct qemu_plugin_insn *instruction);
/* Before API_COPIES_BYTES, it ignores the last two and returns the bytes. */
EXPORTED const void *qemu_plugin_insn_data(const struct qemu_plugin_insn *instruction, void *copy,
					   size_t size);
EXPORTED bool qemu_plugin_mem_is_store(uint32_t access);

IN_SOME void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_plugin_tb *block, int operation,
						      void *counter, uint64_t amount);
IN_SOME void qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(struct qemu_plugin_tb *block,
							       int operation,
							       struct qemu_plugin_u64 counter,
							       uint64_t amount);
IN_SOME struct qemu_plugin_scoreboard *qemu_plugin_scoreboard_new(size_t bytes);
IN_SOME void *qemu_plugin_scoreboard_find(struct qemu_plugin_scoreboard *board, unsigned int cpu);
