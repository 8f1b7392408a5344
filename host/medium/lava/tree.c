#include "host/base/base.h"
#include "host/medium/lava/private.h"

#include <limits.h>
#include <yaml.h>

/* Aliases let a short document hold itself, or grow beyond any memory. */
#define MOST_DEPTH 32
#define MOST_NODES 100000

static json_t *read_scalar(const yaml_node_t *node)
{
	const char *text = (const char *)node->data.scalar.value;

	if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
	    (!*text || streq(text, "~") || strcasecmp(text, "null") == 0))
		return json_null();
	return json_stringn_nocheck(text, node->data.scalar.length);
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it */
static json_t *read_node(yaml_document_t *document, int index, unsigned int depth, size_t *nodes)
{
	const yaml_node_t *node = yaml_document_get_node(document, index);
	json_t *tree;

	if (!node || depth > MOST_DEPTH || ++*nodes > MOST_NODES)
		return json_null();
	if (node->type == YAML_SCALAR_NODE)
		return read_scalar(node);
	if (node->type == YAML_SEQUENCE_NODE) {
		tree = json_array();
		for (const yaml_node_item_t *item = node->data.sequence.items.start;
		     item < node->data.sequence.items.top; item++)
			json_array_append_new(tree, read_node(document, *item, depth + 1, nodes));
		return tree;
	}
	tree = json_object();
	for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
	     pair < node->data.mapping.pairs.top; pair++) {
		const yaml_node_t *key = yaml_document_get_node(document, pair->key);

		if (key->type == YAML_SCALAR_NODE)
			json_object_set_new(tree, (const char *)key->data.scalar.value,
					    read_node(document, pair->value, depth + 1, nodes));
	}
	return tree;
}

json_t *tree_from_yaml(const char *text, size_t size, unsigned int *line)
{
	yaml_document_t document;
	yaml_parser_t parser;
	json_t *tree = NULL;
	size_t nodes = 0;

	if (!yaml_parser_initialize(&parser))
		abort();
	yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
	if (yaml_parser_load(&parser, &document)) {
		tree = read_node(&document, 1, 0, &nodes);
		yaml_document_delete(&document);
	} else if (line) {
		*line = (unsigned int)parser.problem_mark.line + 1;
	}
	yaml_parser_delete(&parser);
	return tree;
}

static int add_scalar(yaml_document_t *document, const char *text, yaml_scalar_style_t style)
{
	return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1, style);
}

/* NOLINTNEXTLINE(misc-no-recursion): the trees are our own */
static int add_node(yaml_document_t *document, json_t *tree)
{
	auto_free char *plain = NULL;
	const char *key;
	json_t *value;
	size_t i;
	int node;

	if (json_is_array(tree)) {
		node = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
		json_array_foreach(tree, i, value) yaml_document_append_sequence_item(
			document, node, add_node(document, value));
		return node;
	}
	if (json_is_object(tree)) {
		node = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
		json_object_foreach(tree, key, value)
		{
			int name = add_scalar(document, key, YAML_ANY_SCALAR_STYLE);

			yaml_document_append_mapping_pair(document, node, name,
							  add_node(document, value));
		}
		return node;
	}
	/* Without quotes, a device named "no" or "1.10" would be no string. */
	if (json_is_string(tree))
		return add_scalar(document, json_string_value(tree),
				  YAML_SINGLE_QUOTED_SCALAR_STYLE);
	plain = json_dumps(tree, JSON_ENCODE_ANY);
	return add_scalar(document, plain, YAML_PLAIN_SCALAR_STYLE);
}

char *tree_to_yaml(json_t *tree)
{
	yaml_document_t document;
	yaml_emitter_t emitter;
	char *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	if (!yaml_emitter_initialize(&emitter) ||
	    !yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1))
		abort();
	yaml_emitter_set_output_file(&emitter, out);
	yaml_emitter_set_width(&emitter, INT_MAX);
	add_node(&document, tree);
	if (!yaml_emitter_dump(&emitter, &document) || !yaml_emitter_close(&emitter))
		abort();
	yaml_emitter_delete(&emitter);
	fclose(out);
	return text;
}

json_t *tree_follow(const json_t *tree, const char *const *keys)
{
	json_t *found = json_object_get(tree, *keys);

	while (*++keys)
		found = json_object_get(found, *keys);
	return found;
}

const char *tree_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

uint32_t tree_u32(const json_t *object, const char *key)
{
	json_int_t value = json_integer_value(json_object_get(object, key));

	return value < 0 || value > UINT32_MAX ? 0 : (uint32_t)value;
}
