/*
 * Differential flame graphs, as nested boxes that need no script. A box is as wide as the larger of
 * its two costs, so that what the variant has lost shows too. Its colour is the difference in the
 * function's own cost.
 */
#include "host/explain/explain.h"
#include "host/report/report.h"

#include <math.h>

/* Of the whole width: a narrower box would not show. */
#define NARROWEST 0.002
#define ROOT 0
/* Each adds about half a megabyte to a report. */
#define MOST_IN_A_REPORT 8

struct box {
	char *name;
	size_t parent, first_child, next; /* ROOT for none */
	double own[SIDES], all[SIDES];
	double width;
};

struct graph {
	struct box *boxes; /* a parent comes before its children */
	size_t count;
	double largest; /* of the differences */
};

static size_t child_named(struct graph *graph, size_t parent, const char *name, size_t length)
{
	size_t *link = &graph->boxes[parent].first_child, next;
	char *wanted = xasprintf("%.*s", (int)length, name);

	while (*link && strcmp(graph->boxes[*link].name, wanted) < 0)
		link = &graph->boxes[*link].next;
	if (*link && streq(graph->boxes[*link].name, wanted)) {
		free(wanted);
		return *link;
	}
	next = *link;
	*link = graph->count;
	*APPEND(graph->boxes, graph->count) = (struct box){ wanted, parent, .next = next };
	return graph->count - 1;
}

static void add_stack(struct graph *graph, const char *stack, enum side side, double cost)
{
	size_t box = ROOT;

	while (*stack) {
		size_t length = strcspn(stack, ";");

		box = child_named(graph, box, stack, length);
		stack += length + (stack[length] == ';');
	}
	graph->boxes[box].own[side] += cost;
}

static void build_graph(const struct metric_costs *metric, struct graph *graph)
{
	APPEND(graph->boxes, graph->count)->name = xstrdup(metric->name);
	for (enum side side = 0; side < SIDES; side++) {
		double operations = fmax(1, metric_total(metric, side, "operations"));
		const char *stack;
		json_t *count;

		json_object_foreach(json_object_get(metric->costs[side], "stacks"), stack, count)
			add_stack(graph, stack, side, json_number_value(count) / operations);
	}
	for (size_t i = graph->count; i--;) {
		struct box *box = &graph->boxes[i], *parent = &graph->boxes[box->parent];

		box->width += fmax(box->own[SIDE_BASELINE], box->own[SIDE_VARIANT]);
		graph->largest = fmax(graph->largest,
				      fabs(box->own[SIDE_VARIANT] - box->own[SIDE_BASELINE]));
		for (enum side side = 0; side < SIDES; side++) {
			box->all[side] += box->own[side];
			parent->all[side] += i ? box->all[side] : 0;
		}
		parent->width += i ? box->width : 0;
	}
}

static void open_box(FILE *out, const struct graph *graph, const struct box *box)
{
	double difference = box->own[SIDE_VARIANT] - box->own[SIDE_BASELINE];
	double strength = graph->largest > 0 ? sqrt(fabs(difference) / graph->largest) : 0;

	fprintf(out,
		"<div style=\"width:%.3f%%\"><p style=\"background:hsl(%d %.0f%% %.0f%%)\" "
		"title=\"",
		100 * box->width / graph->boxes[box->parent].width, difference > 0 ? 10 : 210,
		90 * fmin(1, 4 * strength), 90 - 28 * strength);
	write_markup(out, box->name);
	fprintf(out, ": from %.2f to %.2f with its callees, and %+.2f of its own\">",
		box->all[SIDE_BASELINE], box->all[SIDE_VARIANT], difference);
	write_markup(out, box->name);
	fputs("</p>", out);
}

static size_t first_shown(const struct graph *graph, size_t box)
{
	while (box && graph->boxes[box].width < NARROWEST * graph->boxes[ROOT].width)
		box = graph->boxes[box].next;
	return box;
}

static void put_boxes(FILE *out, const struct graph *graph)
{
	size_t at = ROOT;

	do {
		size_t next = first_shown(graph, graph->boxes[at].first_child);

		open_box(out, graph, &graph->boxes[at]);
		while (!next) {
			fputs("</div>", out);
			if (at == ROOT)
				break;
			next = first_shown(graph, graph->boxes[at].next);
			at = graph->boxes[at].parent;
		}
		at = next;
	} while (at != ROOT);
}

static void put_metric(FILE *out, const struct metric_costs *metric, const char *unit)
{
	struct graph graph = { 0 };
	const double *all;

	build_graph(metric, &graph);
	all = graph.boxes[ROOT].all;
	fputs("<details><summary>", out);
	write_markup(out, metric->name);
	fprintf(out, ": from %.2f to %.2f ", all[SIDE_BASELINE], all[SIDE_VARIANT]);
	write_markup(out, unit);
	fprintf(out, " (%+.2f)</summary>\n<figure class=\"flames\">",
		all[SIDE_VARIANT] - all[SIDE_BASELINE]);
	if (graph.boxes[ROOT].width > 0)
		put_boxes(out, &graph);
	fputs("</figure></details>\n", out);
	for (size_t i = 0; i < graph.count; i++)
		free(graph.boxes[i].name);
	free(graph.boxes);
}

static void put_flames(FILE *out, const struct explanation *explanation)
{
	fputs("<h3>Where ", out);
	write_markup(out, explanation->names[SIDE_VARIANT]);
	fputs(" differs from ", out);
	write_markup(out, explanation->names[SIDE_BASELINE]);
	fputs("</h3>\n<p>Open a metric for its flame graph. Each box is a function of the kernel, "
	      "as wide as its cost for one operation, with its callees below it. A red function "
	      "has a higher cost of its own in the variant, and a blue one a lower. Point at a box "
	      "for its figures.</p>\n",
	      out);
	for (size_t i = 0; i < explanation->metric_count; i++)
		put_metric(out, &explanation->metrics[i], explanation->unit);
}

void explanation_write_html(FILE *out, const struct explanation *explanation)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width\"><title>bootvet "
	      "explain</title>\n"
	      "<style>body{font:15px/1.4 sans-serif;margin:1em}" FLAMES_STYLE "</style>\n",
	      out);
	put_flames(out, explanation);
	fputs("</html>\n", out);
}

char *flames_for_report(const struct results_list *list, const char *baseline)
{
	const struct plan *plan = list->count == 1 ? &list->sweeps->plan : NULL;
	size_t size = 0, shown = 0;
	char *text = NULL;
	FILE *out;

	if (!plan)
		return NULL;
	baseline = baseline ? baseline : plan->variants[plan->baseline].name;
	out = xmemstream(&text, &size);
	for (uint32_t i = 0; i < plan->variant_count && shown < MOST_IN_A_REPORT; i++) {
		const struct explain_request request = { list->sweeps->source,
							 plan->variants[i].name, baseline,
							 .metric = NULL };
		CLEANUP(explanation_free) struct explanation explanation = { 0 };

		if (!strcasecmp(request.variant, baseline) ||
		    explain(list, &request, &explanation) || explanation.unknown ||
		    explanation.sampled)
			continue;
		put_flames(out, &explanation);
		shown++;
	}
	fclose(out);
	if (shown)
		return text;
	free(text);
	return NULL;
}
