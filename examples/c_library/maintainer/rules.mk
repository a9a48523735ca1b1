# What only a maintainer does. All but `dist` take ecbundle.
headers = include/tinysum.h src/adler32.h
standalone = ecbundle generate --standalone --target x86_64-linux-gnu --target aarch64-linux-gnu \
  -o src/dispatch.c $(headers) $(filter-out src/dispatch.c,$(wildcard src/*.c)) $(if $(PLAN),--plan $(PLAN))

# Run this after a change to an annotation, and commit its output. PLAN=FILE builds that plan in.
dispatch:
	$(standalone) -- -Iinclude
# For CI.
check-dispatch:
	$(standalone) --check -- -Iinclude

# The same objects, behind the full runtime.
$(OUT)/bundles.cpp: $(headers) $(sources) maintainer/adapters.cpp
	@mkdir -p $(@D)
	ecbundle generate -o $@ $^ -- -Iinclude $(CFLAGS)
$(OUT)/libtinysum-full.so: $(OUT)/bundles.cpp maintainer/adapters.cpp $(objects)
	$(CXX) -std=c++20 -fPIC -shared -Iinclude $(CFLAGS) -o $@ $^ $$(pkg-config --cflags --libs ecbundle)
verify: $(OUT)/libtinysum-full.so
	ecbundle verify $<
plan: $(OUT)/libtinysum-full.so
	EC_PLAN=$(or $(PLAN),plan.json) ecbundle plan $<

dist:
	tar -czf tinysum.tar.gz --transform 's,^,tinysum/,' Makefile include src test

.PHONY: dispatch check-dispatch verify plan dist
