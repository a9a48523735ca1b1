// A library that is loaded and unloaded at run time.
#include <ec/bundle.hpp>

extern "C" EC_BUNDLE
EC_API int plugin_answer();

EC_VARIANT(plugin_answer)
EC_REQUIRES(ec::resource("dma", 1))
EC_TRAITS(quick)
int answer_with_dma() { return 42; }
EC_VARIANT(plugin_answer)
EC_REQUIRES(ec::setting("answer") == "long")
EC_RANK(3)
int answer_at_length() { return 4242; }
EC_VARIANT(plugin_answer)
int answer_plainly() { return 0; }
