/* The gate's answer as text, JSON, JUnit and Markdown. */
#include "host/gate/private.h"
#include "host/report/report.h"

#include <math.h>

static const char *const check_names[GATE_CHECKS] = { "level", "modules", "boot", "loads", "cost" };
static const char *const verdict_names[] = {
	[GATE_PASS] = "pass", [GATE_UNKNOWN] = "unknown", [GATE_FAIL] = "fail"
};

static const char *headline(const struct gate *gate)
{
	static const char *const headlines[] = {
		[GATE_PASS] = "The new kernel passes the gate.",
		[GATE_UNKNOWN] = "The gate can't tell whether the new kernel is fit.",
		[GATE_FAIL] = "The new kernel fails the gate.",
	};

	return headlines[gate_verdict(gate)];
}

void gate_print_text(const struct gate *gate)
{
	puts(headline(gate));
	for (size_t i = 0; i < GATE_CHECKS; i++) {
		auto_free char *start = xasprintf("  %-8s %s", check_names[i],
						  verdict_names[gate->checks[i].verdict]);

		print_wrapped(start, 20, "%s", gate->checks[i].message);
	}
}

void gate_print_json(const struct gate *gate)
{
	json_t *checks = json_array(), *loads = json_array();

	for (size_t i = 0; i < GATE_CHECKS; i++)
		json_array_append_new(checks,
				      json_pack("{ss ss so}", "name", check_names[i], "verdict",
						verdict_names[gate->checks[i].verdict], "message",
						json_text(gate->checks[i].message)));
	for (size_t i = 0; i < gate->load_count; i++)
		json_array_append_new(loads, json_pack("{so so so}", "name",
						       json_text(gate->loads[i].name), "old",
						       json_number(gate->loads[i].old), "new",
						       json_number(gate->loads[i].new)));
	json_print(stdout, json_pack("{ss so so}", "verdict", verdict_names[gate_verdict(gate)],
				     "checks", checks, "loads", loads));
}

/* What is unknown is an error and no skip, so that no pipeline shows it as green. */
static void write_junit_of(FILE *out, const struct gate *gate)
{
	size_t counts[GATE_FAIL + 1] = { 0 };

	for (size_t i = 0; i < GATE_CHECKS; i++)
		counts[gate->checks[i].verdict]++;
	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"bootvet gate\" tests=\"%d\" failures=\"%zu\" "
		"errors=\"%zu\">\n",
		GATE_CHECKS, counts[GATE_FAIL], counts[GATE_UNKNOWN]);
	for (size_t i = 0; i < GATE_CHECKS; i++) {
		const struct gate_answer *answer = &gate->checks[i];

		fprintf(out, "    <testcase classname=\"gate\" name=\"%s\">", check_names[i]);
		fputs(answer->verdict == GATE_PASS   ? "<system-out>"
		      : answer->verdict == GATE_FAIL ? "<failure message=\""
						     : "<error message=\"",
		      out);
		write_markup(out, answer->message);
		fprintf(out, "%s</testcase>\n",
			answer->verdict == GATE_PASS ? "</system-out>" : "\"/>");
	}
	fputs("  </testsuite>\n</testsuites>\n", out);
}

static void write_summary(FILE *out, const struct gate *gate)
{
	fprintf(out, "## %s\n\n| Check | Verdict | Why |\n|---|---|---|\n", headline(gate));
	for (size_t i = 0; i < GATE_CHECKS; i++) {
		auto_free char *line = xstrdup(gate->checks[i].message);

		for (char *end = line; (end = strpbrk(end, "\r\n"));)
			*end = ' ';
		fprintf(out, "| %s | %s | ", check_names[i],
			verdict_names[gate->checks[i].verdict]);
		write_markdown_text(out, line);
		fputs(" |\n", out);
	}
	if (gate->load_count)
		fputs("\nThese are instructions of kernel mode for one operation. They are not "
		      "time.\n\n"
		      "| Load | Old | New | Change |\n|---|--:|--:|--:|\n",
		      out);
	for (const struct gate_load *load = gate->loads; load < gate->loads + gate->load_count;
	     load++)
		if (isnan(load->new))
			fprintf(out, "| %s | %.2f | did not run | |\n", load->name, load->old);
		else
			fprintf(out, "| %s | %.2f | %.2f | %+.2f%% |\n", load->name, load->old,
				load->new, 100 * (load->new / load->old - 1));
}

static int write_file(const struct gate *gate, const char *name,
		      void (*write)(FILE *out, const struct gate *gate))
{
	auto_free char *path = xasprintf("%s/%s", gate->request->folder, name), *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	write(out, gate);
	fclose(out);
	return put_file(path, text, size);
}

int gate_write_files(const struct gate *gate)
{
	int err = write_file(gate, "junit.xml", write_junit_of);

	return err ? err : write_file(gate, "summary.md", write_summary);
}
