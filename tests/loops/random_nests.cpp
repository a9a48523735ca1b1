#include "tests/loops/random_nests.hpp"

#include <vector>

namespace test {
namespace {

using texts = std::vector<std::string>;

class writer {
 public:
  writer(std::mt19937& random, bool is_chained) : random_(random), is_chained_(is_chained) {}

  random_nest function(const std::string& name) {
    const std::size_t kind = below(6);
    const texts types{"uint8_t", "uint16_t", "uint32_t", "uint64_t", "float", "double"};
    is_real_ = kind >= 4;
    reduction_ = pick({"r += @;", "r ^= @;", "r = r > @ ? r : @;", "r -= @;", "r *= @ | 1;",
                       "r = r * 3 + @;", "r = @;", "if (@ & 1) r += 2;"});
    std::string text = "uint64_t " + name + "(void* pa, void* pb, void* pc, ";
    text += "int n, int m, int s, int t) {\n  typedef " + types[kind] + " T;\n";
    text += "  T *a = pa, *b = pb, *c = pc, *p = a;\n  uint64_t r = t;\n";
    text += loop(is_chained_ ? 2 + (below(4) / 3) : 1 + (below(5) / 2));
    return {text + "  return r + (p - a);\n}\n", is_real_ ? (kind - 3) * 4 : 1U << kind, is_real_};
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  std::string pick(const texts& from) { return from[below(from.size())]; }

  static std::string with(std::string text, char mark, const std::string& value) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size())
      text.replace(at, 1, value);
    return text;
  }

  /// `@` is the count, and `#` the variable, which stays within the most that a count can be.
  std::string heading() {
    if (below(is_chained_ ? 5 : 2) != 0) return "for (int # = 0; # < @; ++#) {";
    return pick(
        {"for (long # = 1; # <= @; ++#) {", "for (int # = @ - 1; # >= 0; --#) {",
         "for (int # = -3; # < @; # += 2) {", "for (int # = @; # > 0; # -= 3) {",
         "for (short # = 0; # < @; ++#) {",
         "for (unsigned #_ = -9U; #_ != (unsigned)(@ > 0 ? @ : 0) - 9U; ++#_) { int # = #_;",
         "for (uint8_t #_ = 250; #_ != (uint8_t)(@ > 0 ? @ : 0); ++#_) { int # = #_ / 2;"});
  }

  std::string loop(std::size_t levels) {
    const std::size_t depth = variables_.size();
    const std::string count = depth == 0   ? pick({"n", "n", "n", "(n - m / 4)"})
                              : depth == 1 ? pick({"m", "m", "m", "i", "70"})
                                           : pick({"3", "(t & 7)"});
    variables_.emplace_back(1, "ijk"[depth]);
    const std::string indent(2 * variables_.size(), ' ');
    std::string text = indent + with(with(heading(), '@', count), '#', variables_.back()) + "\n";
    if (is_chained_ && levels == 2) text += indent + "  T x = " + value(0) + ";\n";
    if (levels > 1) text += loop(levels - 1);
    if (is_chained_ && levels <= 2) text += indent + "  " + link(levels == 1) + "\n";
    for (std::size_t n = is_chained_  ? 0
                         : levels > 1 ? below(4) / 3
                                      : 1 + (below(4) / 3);
         n > 0; --n)
      text += indent + "  " + statement() + "\n";
    variables_.pop_back();
    return text + indent + "}\n";
  }

  std::string index() {
    std::string text = variables_.size() == 1
                           ? pick({"i", "i", "i", "2 * i", "-i", "i * s", "n - i"})
                           : pick({"i * s + j", "i * s + j", "i * 330 + j", "i * 330 - 2 * j",
                                   "j * s + i", "(long)i * s + j", "i + j", "j", "i"});
    if (is_chained_ && variables_.size() == 2 && below(3) == 0) text = "j * 330 + i";
    if (variables_.size() == 3) text = "2 * (" + text + ") + k";
    text += pick({"", "", "", "", " + 1", " - 1", " + t", " - s"});
    if (below(5) != 0) return text;
    return with(pick({"(uint8_t)(@)", "(uint16_t)(@)", "(int16_t)(@)", "(int8_t)(@)", "(@) / 2",
                      "(unsigned)(@) + 0xffffff00U + 256U & 0xffff", "@ < 0 ? 0 : @ > m ? m : @"}),
                '@', text);
  }

  std::string value(int depth) {
    if (depth == 0 || below(4) == 0) {
      if (below(6) == 0) return "(T)" + pick({variables_.back(), "t", "7"});
      if (!is_real_ && below(12) == 0) return "c[(uint8_t)b[" + index() + "]]";
      return pick({is_chained_ ? "b" : "a", "b", "b", "b", "c", "c", "c"}) + "[" + index() + "]";
    }
    const std::string first = value(depth - 1);
    return operation(first, value(depth - 1));
  }

  std::string operation(const std::string& first, const std::string& second) {
    // Real numbers never grow, so that there is no NaN, whose bits may differ.
    const std::string form =
        is_real_ ? pick({"(@ * (T)0.3 + # * (T)0.6)", "((@ - #) / 3)", "(@ < # ? @ : -#)"})
                 : pick({"(T)(@ + #)", "(T)(@ - #)", "(T)(1U * @ * #)", "(T)(@ ^ # >> 3)",
                         "(T)(@ < # ? @ : #)", "(T)(@ / (# | 1))", "(T)((int8_t)@ >> (# & 7))"});
    return with(with(form, '@', first), '#', second);
  }

  /// Each iteration of the innermost loop takes `x` from the one before.
  std::string link(bool is_innermost) {
    const texts places = variables_.size() == 1   ? texts{"i", "i", "-i", "3 * i", "i * s"}
                         : variables_.size() == 2 ? texts{"j * 330 + i", "i * 330 + j", "j * s + i"}
                                                  : texts{"i * 330 + j"};
    std::string stored = "a[" + (below(6) == 0 ? index() : pick(places)) + "] = x;";
    if (!is_innermost) return stored;
    const std::string condition = pick({"", "", "if (t & 1) ", "if (j & 2) ", "if (x > 50) "});
    return condition + "x = " + operation("x", value(1)) + "; " + (below(6) == 0 ? stored : "");
  }

  std::string statement() {
    const std::string stored = value(2);
    const std::string place = "a[" + index() + "]";
    switch (below(14)) {
      case 0:
      case 1: return with(reduction_, '@', "(uint64_t)(int64_t)" + stored);
      case 2: return "if (" + value(0) + " > 50) " + place + " = " + stored + ";";
      case 3: return variables_.size() < 3 ? "*p++ = " + stored + ";" : place + " = 0;";
      case 4: return place + " = (" + place + " + " + stored + ") / 2;";
      case 5: return below(3) == 0 ? "if (" + stored + " == 7) break;" : place + " = 0;";
      default: return place + " = " + stored + ";";
    }
  }

  std::mt19937& random_;
  bool is_chained_;
  bool is_real_ = false;
  std::string reduction_;
  texts variables_;
};

}  // namespace

random_nest make_nest(const std::string& name, std::mt19937& random, bool is_chained) {
  return writer(random, is_chained).function(name);
}

}  // namespace test
