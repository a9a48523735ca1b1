// Whether a generator applies to a call, and what is done about it if it has no kernel.
#include "base/clock.hpp"
#include "base/lazy.hpp"
#include "base/text.hpp"
#include "dispatch/judge.hpp"
#include "planning/runtime/experience.hpp"
#include "planning/runtime/loaded.hpp"
#include "specialize/compile_queue.hpp"
#include "specialize/settings.hpp"
#include "specialize/usage.hpp"

namespace ec::detail::specialize {
namespace {

/// Times the variant that runs for want of a kernel.
class kernel_stopwatch : public stopwatch {
 public:
  explicit kernel_stopwatch(const request& asked) : stopwatch{{stop}}, wanted_(asked) {}

 private:
  static void stop(holding& started) noexcept {
    const std::unique_ptr<kernel_stopwatch> own(static_cast<kernel_stopwatch*>(&started));
    const double seconds = now() - own->start_;
    if (own->ran != nullptr && !own->ran->record->may_decline && std::uncaught_exceptions() == 0)
      planning::note_call(*own->ran, own->key, planning::resources_in(*own->held), own->metric,
                          seconds);
    if (note_time(own->wanted_.asked(), static_cast<float>(seconds)))
      lazy<compile_queue>().compile_later(own->wanted_.asked());
  }

  job wanted_;
  double start_ = now();
};

/// Stands in the ticket of a call that is to go by way of the runtime.
constinit hazard detour;

struct [[nodiscard]] releasing {
  pinned held;
  ~releasing() { held.release(); }
};

/// Returns nothing, and sets `why`, if there can be no entry.
pinned cached_now(const request& asked, const char*& why) {
  for (;;) {
    if (const pinned held = find_cached(asked); held.found != nullptr) return held;
    // With a tiny cache, another thread's kernel may push it out before it is found.
    why = lazy<compile_queue>().compile_now(asked);
    if (why != nullptr) return {};
  }
}

std::string why_cold(const request& asked) {
  if (lazy<compile_queue>().is_pending(asked)) return "it is being compiled";
  return "not compiled yet: calls with them have taken " + duration_text(seconds_spent(asked)) +
         ", and compiling takes about " + duration_text(asked.of->compile_seconds);
}

}  // namespace

ticket find_kernel(kernel_source& of, key_view key) noexcept {
  const gen::mode mode = current_mode();
  if (mode == gen::mode::off) return {};
  const request asked{&of, key};
  if (const pinned held = find_cached(asked); held.found != nullptr) {
    if (held.found->code.start != nullptr) return {held.found->code.start, held.guard};
    held.release();
    return {};
  }
  if (compile_queue::why_closed() != nullptr) return {};
  return {nullptr, mode == gen::mode::blocking || note_use(asked, false) ? &detour : nullptr};
}

bool request_kernel(kernel_source& of, const encoded_key& key, bool arrays_overlap, lease& into) {
  const auto refuse = [&](std::string_view why) {
    return into.refuse([&] { return std::string(why); });
  };
  const gen::mode mode = current_mode();
  if (mode == gen::mode::off) return refuse("specialisation is off");
  if (arrays_overlap) return refuse("an array that it writes overlaps another");
  if (!key.fits()) {
    return into.refuse([&] {
      return "its key has " + std::to_string(key.size() * sizeof(word)) +
             " bytes, and the limit is " + std::to_string(most_key_words * sizeof(word));
    });
  }
  const request asked{&of, key.view()};
  const char* obstacle = compile_queue::why_closed();
  const bool waits =
      obstacle == nullptr && (mode == gen::mode::blocking || into.asked == urgency::demand);
  if (const pinned held = waits ? cached_now(asked, obstacle) : find_cached(asked);
      held.found != nullptr) {
    const releasing at_the_end{held};
    return held.found->code.start != nullptr || refuse(held.found->failure);
  }
  if (obstacle != nullptr) return refuse(obstacle);
  into.refuse([&] { return why_cold(asked); });
  put_off(into.asked == urgency::call && note_use(asked, true) ? new kernel_stopwatch(asked)
                                                               : nullptr);
  return false;
}

ticket take_kernel(kernel_source& of, key_view key) {
  const char* obstacle = nullptr;
  const pinned held = cached_now({&of, key}, obstacle);
  if (held.found == nullptr) throw declined(obstacle);
  if (held.found->code.start != nullptr) return {held.found->code.start, held.guard};
  const releasing at_the_end{held};
  throw declined(held.found->failure);
}

}  // namespace ec::detail::specialize
