# Recovery with the distribution's kernel, whose drivers are modules. Too slow for "make test".

.PHONY: recovery-matrix
recovery-matrix: all
	@tools/packages.sh install build run test
	@BUILD=$(B) tests/run.sh $(wildcard tests/recovery/*.bats)
