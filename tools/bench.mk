# make bench: every figure of docs/figures.md, one benchmark after another.

.PHONY: bench bench-boot bench-count

bench:
	@for part in scan boot count loads report; do \
		echo "== $$part"; $(MAKE) --no-print-directory bench-$$part || exit; \
	done

bench-boot bench-count:
	@tools/packages.sh install build run test
	@$(MAKE) $(AGAIN) all
	@tools/$@.sh $(B)
