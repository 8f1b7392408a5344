# The assembler includes the data file, so the compiler's list of dependencies misses it.
$(B)/objects/qemu/matrix.o: qemu/matrix.txt
