# Too slow for "make test": it builds the matrix of test kernels, and boots each on nine models.
.PHONY: smoke-matrix
smoke-matrix:
	@tools/packages.sh install build run test matrix
	@$(MAKE) $(AGAIN) all
	@BUILD=$(B) tests/smoke/agreement.sh
