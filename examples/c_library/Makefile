# make [check] [CC=aarch64-linux-gnu-gcc RUN=qemu-aarch64]
CFLAGS ?= -O2 -Wall -Wextra -Wpedantic
OUT ?= build
ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

sources_x86_64 = src/adler32_avx2.c src/crc32c_sse42.S
sources_aarch64 = src/adler32_neon.c src/crc32c_armv8.c
sources = src/crc32c.c $(sources_$(ARCH))
objects = $(sources:%=$(OUT)/%.o)

$(OUT)/libtinysum.so: $(objects) $(OUT)/src/dispatch.c.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -o $@ $^

$(OUT)/src/adler32_avx2.c.o: isa = -mavx2
$(OUT)/src/crc32c_armv8.c.o: isa = -march=armv8-a+crc
$(OUT)/%.o: % include/tinysum.h src/adler32.h
	@mkdir -p $(@D)
	$(CC) -std=c11 -fPIC -fvisibility=hidden -Iinclude $(CPPFLAGS) $(CFLAGS) $(isa) -c -o $@ $<

$(OUT)/known_answers: $(OUT)/test/known_answers.c.o $(OUT)/libtinysum.so
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-rpath,'$$ORIGIN' -o $@ $^

check: $(OUT)/known_answers
	$(RUN) $<

.PHONY: check
# A release leaves this out.
-include maintainer/rules.mk
