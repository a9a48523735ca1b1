#include "bundler/link/languages.hpp"

#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

void take_types(function& into, const function& from) {
  into.result = from.result;
  into.written_result = from.written_result;
  into.layouts = from.layouts;
  for (std::size_t i = 0; i < from.parameters.size(); ++i) {
    std::string name = std::move(into.parameters[i].name);
    into.parameters[i] = from.parameters[i];
    into.parameters[i].name = std::move(name);
  }
}

void spell_in_cxx(std::string& text) {
  text = renamed(text, {{"_Bool", "bool"}, {"restrict", "__restrict"}, {"_Alignof", "alignof"}});
}

void spell_in_cxx(function& declared) {
  for (std::string* type : {&declared.result, &declared.written_result, &declared.spelled_result})
    spell_in_cxx(*type);
  for (parameter& each : declared.parameters) {
    for (std::string* type : {&each.type, &each.written, &each.spelled}) spell_in_cxx(*type);
  }
}

void spell_in_cxx(std::optional<measure>& given) {
  if (!given) return;
  spell_in_cxx(given->owner);
  spell_in_cxx(given->expression.code);
}

class joiner {
 public:
  joiner(program& read, bool is_output_c) : read_(read), is_output_c_(is_output_c) {}

  void join() {
    for (variant& each : read_.variants) {
      each.declared.is_c != is_output_c_ ? translate(each) : note_c_linkage(each.declared);
    }
    for (bundle& each : read_.bundles) {
      if (!each.declared.is_c) note_c_linkage(each.declared);
      if (is_output_c_ || !each.declared.is_c) continue;
      spell_in_cxx(each.declared);
      spell_in_cxx(each.metric);
      spell_in_cxx(each.key);
    }
  }

 private:
  /// A header need not say `extern "C"` for C to include it.
  void note_c_linkage(function& declared) const {
    if (is_output_c_ || declared.c_linkage) return;
    declared.is_c = read_.foreign.contains(declared.qualified_name());
  }

  void translate(variant& each) const {
    const auto seen = read_.foreign.find(each.bundle_name);
    const auto own = std::ranges::find_if(read_.bundles, [&](const bundle& one) {
      return one.declared.is_c == is_output_c_ && one.declared.name == each.bundle_name &&
             one.declared.parameters.size() == each.declared.parameters.size();
    });
    if (seen != read_.foreign.end() && own != read_.bundles.end() &&
        seen->second.signature() == each.declared.signature()) {
      take_types(each.declared, own->declared);
      if (each.metric) take_types(each.metric->owner, own->declared);
    }
    if (is_output_c_) return;
    spell_in_cxx(each.declared);
    spell_in_cxx(each.metric);
    for (clause& part : each.clauses) spell_in_cxx(part.code);
  }

  program& read_;
  bool is_output_c_;
};

}  // namespace

void join_languages(program& read, bool is_output_c) { joiner(read, is_output_c).join(); }

}  // namespace ec::bundler
