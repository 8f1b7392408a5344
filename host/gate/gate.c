/* The checks that need no boot, and the sweep for the others. */
#include "host/gate/private.h"
#include "host/kernel/kernel.h"
#include "host/medium/medium.h"
#include "lib/count.h"

#include <stdarg.h>

#define LOADS "syscall stat open signal fork exec mmap page-fault pipe unix"

void gate_answer(struct gate *gate, enum gate_check check, enum gate_verdict verdict,
		 const char *format, ...)
{
	struct gate_answer *answer = &gate->checks[check];
	va_list arguments;
	size_t size = 0;
	FILE *out;

	free(answer->message);
	out = xmemstream(&answer->message, &size);
	va_start(arguments, format);
	vfprintf(out, format, arguments);
	va_end(arguments);
	fclose(out);
	answer->verdict = verdict;
}

enum gate_verdict gate_verdict(const struct gate *gate)
{
	enum gate_verdict worst = GATE_PASS;

	for (size_t i = 0; i < GATE_CHECKS; i++)
		if (gate->checks[i].verdict > worst)
			worst = gate->checks[i].verdict;
	return worst;
}

static void check_level(struct gate *gate, const struct scan_result *scan, const struct cpu *cpu)
{
	auto_check_result struct check_result result = { 0 };
	auto_free char *title = cpu_title(cpu);

	judge(scan, cpu, &result);
	if (result.verdict == CHECK_RUNS)
		gate_answer(gate, GATE_LEVEL, GATE_PASS,
			    "its code and that of its %zu modules suit %s", scan->modules_scanned,
			    title);
	else if (result.verdict == CHECK_UNKNOWN)
		gate_answer(gate, GATE_LEVEL, GATE_UNKNOWN, "can't tell whether it runs on %s: %s",
			    title, result.reason);
	else
		gate_answer(gate, GATE_LEVEL, GATE_FAIL, "it will %s on %s: %s (%s); %s",
			    result.verdict == CHECK_FAULTS ? "not run" : "misbehave", title,
			    result.reason, result.evidence ? result.evidence : "no example",
			    result.fix);
}

static void check_modules(struct gate *gate, const struct candidate *old,
			  const struct candidate *new)
{
	size_t count = new->module_files.count;

	if (count)
		gate_answer(gate, GATE_MODULES, GATE_PASS,
			    "it has %zu modules for %s, and the old kernel has %zu", count,
			    new->release, old->module_files.count);
	else if (new->config && !strstr(new->config, "=m\n"))
		gate_answer(gate, GATE_MODULES, GATE_PASS, "its config builds no module");
	else if (new->config)
		gate_answer(gate, GATE_MODULES, GATE_FAIL,
			    "its config builds modules, and none came with it; put the package of "
			    "its modules beside it");
	else
		gate_answer(
			gate, GATE_MODULES, GATE_UNKNOWN,
			"no module came with it, and it has no config that tells whether it needs "
			"any");
}

/* One that loads on any machine, to show that the kernel takes its own modules. */
static const char *module_to_load(const struct candidate *candidate)
{
	static const char *const harmless[] = { "virtio_blk", "loop", "softdog", "nls_utf8",
						"dummy" };

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		if (candidate_module_file(candidate, harmless[i]))
			return harmless[i];
	return NULL;
}

/*
 * The kernels go by links of our own, so that no path of the user's has to fit the file's syntax.
 */
static int link_kernel(const char *folder, const char *name, const char *kernel)
{
	auto_free char *link = xasprintf("%s/%s", folder, name), *real = realpath(kernel, NULL);
	char earlier;

	if (!real)
		return fail("can't open %s: %s", kernel, strerror(errno));
	if (readlink(link, &earlier, 1) > 0)
		unlink(link);
	return symlink(real, link) ? fail("can't make %s: %s", link, strerror(errno)) : 0;
}

static int read_sweep(const char *folder, const char *const modules[2], struct sweep *sweep)
{
	auto_free char *path = xasprintf("%s/gate.ini", folder);
	auto_free char *text =
		xasprintf("[sweep]\nloads = " LOADS "\npreflight = warn\ntimeout = 300\n\n"
			  "[variant old]\nkernel = old-kernel\nadd_modules = %s\n\n"
			  "[variant new]\nkernel = new-kernel\nadd_modules = %s\n",
			  modules[GATE_OLD] ? modules[GATE_OLD] : "",
			  modules[GATE_NEW] ? modules[GATE_NEW] : "");
	int err = put_text(path, text);

	return err ? err : sweep_read(path, sweep);
}

static int inspect(struct gate *gate, const struct cpu *cpu, const char *modules[2])
{
	const struct gate_request *request = gate->request;
	auto_scan_result struct scan_result scan = { 0 };
	auto_sweep struct sweep sweep = { 0 };
	struct candidate *both = NULL;
	int err = read_sweep(request->folder, modules, &sweep);

	if (!err)
		err = candidates_open(&sweep, &both);
	if (!err)
		err = scan_run(&(struct scan_request){ both[GATE_NEW].kernel,
						       both[GATE_NEW].modules, NULL },
			       &scan);
	if (!err) {
		check_level(gate, &scan, cpu);
		check_modules(gate, &both[GATE_OLD], &both[GATE_NEW]);
		modules[GATE_OLD] = module_to_load(&both[GATE_OLD]);
		modules[GATE_NEW] = module_to_load(&both[GATE_NEW]);
	}
	candidates_free(both, sweep.variant_count);
	return err;
}

static int count(struct gate *gate, const char *const modules[2])
{
	const struct qemu_options options = { .folder = gate->request->folder,
					      .measure = MEASURE_COUNT,
					      .guest = { .cpu = gate->request->cpu },
					      .force = true };
	CLEANUP(results_list_free) struct results_list results = { 0 };
	auto_medium struct medium *medium = qemu_medium(&options);
	auto_sweep struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = { 0 };
	int err = read_sweep(options.folder, modules, &sweep);

	if (!err)
		err = medium_run(medium, &sweep, &bundle, &results);
	return err ? err : gate_judge_sweep(gate, &results, modules[GATE_NEW]);
}

static int make_checks(struct gate *gate)
{
	const struct gate_request *request = gate->request;
	const char *modules[2] = { NULL, NULL };
	struct cpu cpu;

	if (cpu_open(request->cpu, &cpu) ||
	    link_kernel(request->folder, "old-kernel", request->old) ||
	    link_kernel(request->folder, "new-kernel", request->new) ||
	    inspect(gate, &cpu, modules))
		return failure();
	if (gate->checks[GATE_LEVEL].verdict != GATE_FAIL)
		return count(gate, modules);
	for (enum gate_check check = GATE_BOOT; check < GATE_CHECKS; check++)
		gate_answer(gate, check, GATE_UNKNOWN, "not tried, since it does not suit the CPU");
	return 0;
}

/* An earlier gate's folder is ours to replace, and so is one with none of these names in it. */
static int check_folder(const char *folder)
{
	static const char *const names[] = { "disk.img", "console.log", "junit.xml", "summary.md" };
	auto_free char *own = xasprintf("%s/gate.ini", folder);

	for (size_t i = 0; i < ARRAY_SIZE(names) && !is_file(own); i++) {
		auto_free char *path = xasprintf("%s/%s", folder, names[i]);

		if (!access(path, F_OK))
			return fail("%s is not from an earlier gate, so it stays as it is; choose "
				    "another -o",
				    path);
	}
	return is_file(own) ? 0 : put_text(own, "");
}

int gate_run(const struct gate_request *request, struct gate *gate)
{
	int err;

	*gate = (struct gate){ .request = request };
	for (enum gate_check check = 0; check < GATE_CHECKS; check++)
		gate_answer(gate, check, GATE_UNKNOWN,
			    "not tried: the gate ended early, and its output says why");
	/* Now too, so that a gate that is killed leaves no earlier verdict behind. */
	if (check_folder(request->folder) || gate_write_files(gate))
		return failure();
	err = make_checks(gate);
	return gate_write_files(gate) ? failure() : err;
}

void gate_free(struct gate *gate)
{
	for (size_t i = 0; i < GATE_CHECKS; i++)
		free(gate->checks[i].message);
	for (size_t i = 0; i < gate->load_count; i++)
		free(gate->loads[i].name);
	free(gate->loads);
}
