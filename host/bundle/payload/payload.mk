# The recipes, and the script that unpacks their packages, lie beside the command.
RECIPE_PARTS := $(patsubst configs/loads/%,$(B)/recipes/%,$(wildcard configs/loads/*))
TOOL_PARTS := $(B)/tools/debian-root.sh $(B)/tools/common.sh
PROGRAMS += $(RECIPE_PARTS) $(TOOL_PARTS)

$(RECIPE_PARTS): $(B)/recipes/%: configs/loads/%
	@mkdir -p $(@D) && cp $< $@

$(TOOL_PARTS): $(B)/tools/%: tools/%
	@mkdir -p $(@D) && cp $< $@

TEST_PROGRAMS += $(B)/tests/name-partitions

$(B)/tests/name-partitions: $(B)/objects/tests/payload/name-partitions.o $(HOST_OBJECTS)
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HOST_LIBS)

# Runs each recipe once under QEMU; RECIPES="xz fio" picks some.
.PHONY: test-recipes
test-recipes: all
	@BUILD=$(abspath $(B)) tests/recipes/run.sh $(RECIPES)
