/* Reads what qemu/plugin/count.c writes. */
#include "host/counts/counts.h"
#include "lib/count.h"

#include <inttypes.h>
#include <sys/param.h>

#define CODE_BYTES (UINT64_C(1) << COUNT_CODE_BITS)
/* A stack that is deeper keeps its inner frames. */
#define DEEPEST 64

struct node {
	uint64_t parent;
	const char *function; /* that made the call */
	char *stack;	      /* with a ";" after each function; NULL until it is needed */
	bool apart;
};

struct reader {
	struct function_names *names;
	struct node *nodes;
	size_t node_count;
	struct count_window window;
	uint8_t *lines, *pages; /* a bit for each that the window has touched */
	/* Blocks in a row mostly share their stack, so they are summed before it is spelled out. */
	struct run {
		uint64_t node, instructions;
		const char *function;
		bool apart;
	} run;
};

/*
 * Whether the function and its callees run by the clock, and not at the load's call: the entries of
 * interrupts (arch/x86/include/asm/idtentry.h), and kernel threads. An interrupt that finds soft
 * interrupts off leaves RCU's callbacks and the timers to whoever turns them on again.
 */
static bool stands_apart(const struct reader *reader, uint64_t caller, const char *function)
{
	if (caller == COUNT_NODE_OTHER)
		return !starts_with(function, "ret_from_fork");
	return reader->nodes[caller].apart || starts_with(function, "asm_sysvec_") ||
	       streq(function, "asm_common_interrupt") || streq(function, "kthread") ||
	       starts_with(function, "rcu_core") || streq(function, "rcu_process_callbacks") ||
	       streq(function, "run_timer_softirq");
}

static void take_node(struct reader *reader, uint64_t id, uint64_t parent, uint64_t site)
{
	const char *function;

	if (parent >= id || id != reader->node_count)
		return;
	APPEND(reader->nodes, reader->node_count);
	function = function_name_at(reader->names, site);
	reader->nodes[id] =
		(struct node){ parent, function, NULL, stands_apart(reader, parent, function) };
}

static const struct node *resolve_node(struct reader *reader, uint64_t id)
{
	struct node *node = &reader->nodes[id];
	const char *frames[DEEPEST];
	size_t depth = 0;

	if (node->stack)
		return node;
	for (const struct node *at = node; at->function; at = &reader->nodes[at->parent]) {
		/* Filling the CPU's return stack looks like a deep recursion. */
		if (depth < DEEPEST && (!depth || frames[depth - 1] != at->function))
			frames[depth++] = at->function;
	}
	node->stack = xstrdup("");
	while (depth)
		xappend(&node->stack, "%s;", frames[--depth]);
	return node;
}

/* Gives how many of the lines or pages are new to the set. */
static size_t touch(uint8_t *set, uint64_t address, uint64_t bytes, unsigned int bits)
{
	size_t new = 0;

	for (uint64_t unit = address >> bits; unit <= (address + bytes - 1) >> bits; unit++) {
		new += isclr(set, unit % (CODE_BYTES >> bits));
		setbit(set, unit % (CODE_BYTES >> bits));
	}
	return new;
}

static void end_run(struct reader *reader)
{
	const struct run run = reader->run;
	auto_free char *stack = NULL;

	reader->run = (struct run){ 0 };
	if (!run.function || run.apart) {
		reader->window.apart += run.instructions;
		return;
	}
	stack = xasprintf("%s%s", resolve_node(reader, run.node)->stack, run.function);
	reader->window.instructions += run.instructions;
	json_add_to(reader->window.stacks, stack, (json_int_t)run.instructions);
}

static void take_block(struct reader *reader, const uint64_t numbers[4])
{
	const uint64_t node = numbers[0] < reader->node_count ? numbers[0] : COUNT_NODE_USER;
	const char *function = function_name_at(reader->names, numbers[1]);
	uint64_t bytes = MAX(1, MIN(numbers[2], 64 * KIB));

	if (node != reader->run.node || function != reader->run.function) {
		end_run(reader);
		reader->run =
			(struct run){ node, 0, function, stands_apart(reader, node, function) };
	}
	reader->run.instructions += numbers[3];
	if (reader->run.apart)
		return;
	reader->window.lines += touch(reader->lines, numbers[1], bytes, COUNT_LINE_BITS);
	reader->window.pages += touch(reader->pages, numbers[1], bytes, COUNT_PAGE_BITS);
}

static void start_window(struct reader *reader)
{
	reader->window = (struct count_window){ .stacks = json_object() };
	free(reader->lines);
	free(reader->pages);
	reader->lines = xcalloc((CODE_BYTES >> COUNT_LINE_BITS) / NBBY, 1);
	reader->pages = xcalloc((CODE_BYTES >> COUNT_PAGE_BITS) / NBBY, 1);
}

static void end_window(struct reader *reader, const uint64_t numbers[4],
		       struct count_windows *windows)
{
	end_run(reader);
	reader->window.tag = (uint32_t)numbers[0];
	reader->window.cache_misses = numbers[1];
	reader->window.tlb_misses = numbers[2];
	*APPEND(windows->items, windows->count) = reader->window;
	start_window(reader);
}

int count_windows_read(const char *path, struct function_names *names,
		       struct count_windows *windows)
{
	struct reader reader = { .names = names };
	CLEANUP(close_file) FILE *file = fopen(path, "re");
	int err = file ? 0 : fail("can't read the counts in %s: %s", path, strerror(errno));
	char line[128];

	start_window(&reader);
	while (reader.node_count <= COUNT_NODE_OTHER)
		APPEND(reader.nodes, reader.node_count);
	while (file && fgets(line, sizeof(line), file) && strchr(line, '\n')) {
		char *at = line + strcspn(line, " ");
		uint64_t numbers[4];

		for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
			numbers[i] = strtoull(at, &at, 16);
		if (starts_with(line, "block "))
			take_block(&reader, numbers);
		else if (starts_with(line, "node "))
			take_node(&reader, numbers[0], numbers[1], numbers[2]);
		else if (starts_with(line, "range ") || starts_with(line, "branch "))
			*APPEND(reader.window.edges.items, reader.window.edges.count) =
				(struct count_edge){ *line == 'r' ? EDGE_RANGE : EDGE_BRANCH,
						     numbers[0], numbers[1], numbers[2] };
		else if (starts_with(line, "window "))
			end_window(&reader, numbers, windows);
	}
	for (size_t i = 0; i < reader.node_count; i++)
		free(reader.nodes[i].stack);
	free(reader.nodes);
	json_decref(reader.window.stacks);
	free(reader.window.edges.items);
	free(reader.lines);
	free(reader.pages);
	return err;
}

void count_windows_free(struct count_windows *windows)
{
	for (size_t i = 0; i < windows->count; i++) {
		json_decref(windows->items[i].stacks);
		free(windows->items[i].edges.items);
	}
	free(windows->items);
}
