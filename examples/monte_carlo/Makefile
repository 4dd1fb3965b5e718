CFLAGS += -O2 $(shell pkg-config --cflags cpudev)
LDLIBS += $(shell pkg-config --libs cpudev)
targets := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),x86-64 x86-64-v3 x86-64-v4,aarch64)

monte_carlo: monte_carlo.o prices.o
monte_carlo.o: prices.o

prices.o: prices.cl
	cpudev-cc $< $(targets:%=--target=%) --table-symbol prices --emit-header prices.h -o $@
