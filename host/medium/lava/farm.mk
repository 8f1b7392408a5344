.PHONY: test-lava

test-lava: all
	@tools/packages.sh install build run test
	@BUILD=$(B) tools/lava-lab.sh tests/farm/lava.bats
