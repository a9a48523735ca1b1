// The host path, on XRT's no-op driver.
#include <dlfcn.h>

#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <ec/xrt.hpp>
#include <numeric>

#include "examples/devices/scale.hpp"
#include "tests/support/check.hpp"
#include "tests/xrt/bundles.hpp"
#include "tests/xrt/noop_driver.hpp"
#include "tests/xrt/xclbin_writer.hpp"

using test::has;
using floats = std::vector<float>;

namespace {

std::string xclbin_with(const std::string& name) {
  return make_xclbin({{name, {"float*", "uint64_t", "float"}}});
}

struct driver_with_xclbins : noop_driver {
  driver_with_xclbins() {
    home.write("scale.xclbin", xclbin_with("scale"));
    home.write("other.xclbin", xclbin_with("other"));
    setenv("EC_XCLBIN", ("missing.xclbin:" + (home.path() / "scale.xclbin").string()).c_str(), 1);
    ec::add_xclbin(home.path() / "other.xclbin");
  }
};

const noop_driver& driver() {
  static const driver_with_xclbins only;
  return only;
}

/// "ran", or why not.
std::string outcome_of(std::string_view kernel,
                       const std::function<void(ec::xrt_device&)>& action) {
  driver();
  const std::function<void(ec::context&)> inside = [&](ec::context& ctx) { action(ctx.xrt()); };
  if (on_card(kernel, inside)) return "ran";
  return ec::bundle_of<on_card>().explain(kernel, inside).verdicts[0].reason();
}

void nothing(ec::xrt_device& /*card*/) {}

enum class failing : std::uint8_t { none, upload, download, wait };
failing injected = failing::none;

}  // namespace

// These two stand in front of XRT's own.
void xrt::bo::sync(xclBOSyncDirection direction, size_t size, size_t offset) {
  if (injected == (direction == XCL_BO_SYNC_BO_TO_DEVICE ? failing::upload : failing::download)) {
    throw std::runtime_error("injected");
  }
  using real = void (*)(xrt::bo*, xclBOSyncDirection, size_t, size_t);
  reinterpret_cast<real>(dlsym(RTLD_NEXT, "_ZN3xrt2bo4syncE18xclBOSyncDirectionmm"))(
      this, direction, size, offset);
}

ert_cmd_state xrt::run::wait(const std::chrono::milliseconds& timeout) const {
  using real = ert_cmd_state (*)(const xrt::run*, const std::chrono::milliseconds&);
  const auto state = reinterpret_cast<real>(
      dlsym(RTLD_NEXT, "_ZNK3xrt3run4waitERKNSt6chrono8durationIlSt5ratioILl1ELl1000EEEE"))(
      this, timeout);
  return injected == failing::wait ? ERT_CMD_STATE_ERROR : state;
}

// First, since the rest ask for it.
TEST_CASE("the no-op driver is not offered unless it is asked for by name") {
  CHECK(outcome_of("scale", nothing) == has("xrt:noop: it computes nothing"));
  floats v(5000, 1);
  scale(v, 2);
  CHECK(v == floats(5000, 2));

  ec::set_in_service("xrt:noop", true);
  CHECK(outcome_of("other", nothing) == "ran");
  const std::string why = outcome_of("unknown", nothing);
  CHECK(why == has("no xclbin has the kernel 'unknown'"));
  CHECK(why == has("'missing.xclbin': No such file"));
}

TEST_CASE("the example's variant loads the xclbin, moves its data, and runs") {
  floats v(5000);
  std::iota(v.begin(), v.end(), 0.0F);
  const floats sent = v;
  ec::bundle_of<scale>().prepare(v, 2).wait();
  const auto before = ec::transfers();
  scale(v, 2);
  CHECK((ec::transfers() - before == ec::transfer_count{1, 1, 20'000, 20'000}));
  CHECK(v == sent);
  CHECK(outcome_of("other", nothing) == has("which lacks the kernel 'other'"));
}

TEST_CASE("a buffer stays on the card between runs, whole or in slices") {
  ec::buffer<float> data(floats(4096, 3));
  const auto before = ec::transfers();
  CHECK(outcome_of("scale", [&](ec::xrt_device& card) {
          card.run("scale", data, std::uint64_t{4096}, 1.0F);
          card.run("scale", data.slice(1024, 1024), std::uint64_t{1024}, 1.0F);
        }) == "ran");
  CHECK(data.read()[2000] == 3);
  CHECK((ec::transfers() - before == ec::transfer_count{1, 1, 16'384, 16'384}));
  CHECK(outcome_of("scale", [&](ec::xrt_device& card) { card.run("scale", data); }) ==
        has("takes 3 arguments"));
}

TEST_CASE("a fault at any step falls back") {
  for (const auto& [step, said] : {std::pair{failing::upload, "uploading: injected"},
                                   {failing::wait, "running 'scale': it ended in state"},
                                   {failing::download, "reading back: injected"}}) {
    floats v(5000, 1);
    injected = step;
    scale(v, 2);
    injected = failing::none;
    CHECK(v == floats(5000, 2));
    CHECK(ec::bundle_of<scale>().explain(v, 2).str() == has(said));
    ec::set_in_service("xrt:noop", true);
  }
}

TEST_CASE("a file that is not a whole xclbin is refused by name") {
  const std::string whole = xclbin_with("cut");
  const auto complaint = [](const std::string& contents) {
    driver().home.write("bad.xclbin", contents);
    return test::message_of<ec::error>([] { ec::add_xclbin(driver().home.path() / "bad.xclbin"); });
  };
  CHECK(complaint("text") == has("bad.xclbin': it is not an xclbin"));
  for (std::size_t size = 0; size < whole.size(); size += 37)
    CHECK(complaint(whole.substr(0, size)) == has("bad.xclbin"));
  std::string damaged = whole;
  damaged[offsetof(axlf, m_sections) + (4 * sizeof(axlf_section_header)) + 1] = 0x7f;
  CHECK(complaint(damaged) == has("a table in it is damaged"));
}
