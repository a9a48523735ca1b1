#include "specialize/helper/lower.hpp"

#include <stdexcept>

#include "specialize/helper/instructions.hpp"
#include "specialize/helper/vectorise.hpp"

namespace ec::detail::specialize {
namespace {

using graph::form;
using graph::node_id;
using values = std::vector<LLVMValueRef>;

/// One copy of a loop: its body may be written once for vectors, and again for the turns left over.
struct pass {
  LLVMValueRef first;
  LLVMValueRef end;
  unsigned step = 1;
  /// Whether the last vector moves back to fit.
  bool overlaps = false;
};

class lowering {
 public:
  lowering(const graph::graph_data& graph, unsigned vector_bits, LLVMContextRef context,
           LLVMModuleRef module)
      : graph_(graph),
        layout_(lay_out(graph, vector_bits)),
        context_(context),
        module_(module),
        builder_(owned(LLVMCreateBuilderInContext(context), LLVMDisposeBuilder)),
        make_(context, module, builder()),
        values_(graph.nodes.size()) {}

  LLVMValueRef write(const char* name) {
    LLVMTypeRef parameter = make_.pointer();
    function_ =
        LLVMAddFunction(module_, name, LLVMFunctionType(make_.integer(64), &parameter, 1, 0));
    LLVMPositionBuilderAtEnd(builder(), new_block());
    for (const graph::buffer_record& each : graph_.buffers) {
      arrays_.push_back(
          LLVMBuildCast(builder(), LLVMIntToPtr, whole(each.pointer, 1), parameter, ""));
    }
    write_block(0, graph_.nodes.size(), graph_.does);
    LLVMBuildRet(builder(),
                 graph_.result ? make_.to_word(get(*graph_.result, 1)) : make_.number(0));
    return function_;
  }

 private:
  [[nodiscard]] LLVMBuilderRef builder() const { return builder_.get(); }
  LLVMBasicBlockRef new_block() { return LLVMAppendBasicBlockInContext(context_, function_, ""); }

  [[nodiscard]] variation variation_of(node_id id) const {
    return lanes_ == 1 ? variation::uniform : layout_.variations[position(id)];
  }
  [[nodiscard]] unsigned lanes_for(node_id id) const {
    return variation_of(id) == variation::varying ? lanes_ : 1;
  }

  void define(node_id id, LLVMValueRef value) {
    values_[position(id)] = value;
    defined_.push_back(id);
  }

  /// Nodes in the order in which they were made, which keeps loads and stores in theirs, and leaves
  /// the pressure on registers in the generator's hands.
  void write_block(std::size_t at, std::size_t end, const graph::effects& does) {
    for (auto next_store = does.stores.begin();;) {
      for (; next_store != does.stores.end() && next_store->made_at <= at; ++next_store) {
        write_store(*next_store);
      }
      if (at == end) return;
      const graph::node& made = graph_.nodes[at];
      if (made.is == form::index) {
        if (layout_.is_live[at]) write_loop(made.number);
        at = graph_.loops[made.number].closed_at;
        continue;
      }
      const auto id = static_cast<node_id>(at++);
      if (!layout_.is_live[position(id)] || values_[position(id)] != nullptr) continue;
      if (is_pinned(made) && made.is == form::load) {
        require(made.operands[0]);
        define(id, compute(id));
      }
      require(id);
    }
  }

  /// It has a value only where it was made.
  [[nodiscard]] bool is_pinned(const graph::node& made) const {
    return made.is >= form::index ||
           (made.is == form::load && graph_.buffers[made.number].moves != graph::traffic::in);
  }

  /// Computes it, unless that has been done. What a loop does not change goes ahead of that loop.
  void require(node_id wanted) {
    for (std::vector<node_id> stack{wanted}; !stack.empty();) {
      const node_id id = stack.back();
      const graph::node& made = graph_[id];
      if (values_[position(id)] != nullptr) {
        stack.pop_back();
        continue;
      }
      if (is_pinned(made)) {
        throw std::logic_error(
            "a value from a loop's body is used after it; pass it on by ec::gen::fold or sum");
      }
      for (const node_id each : made.operands) {
        if (values_[position(each)] == nullptr) stack.push_back(each);
      }
      if (stack.back() != id) continue;
      LLVMBasicBlockRef here = LLVMGetInsertBlock(builder());
      if (layout_.depths[position(id)] < depth_)
        LLVMPositionBuilderBefore(builder(), LLVMGetBasicBlockTerminator(preheader_));
      define(id, compute(id));
      LLVMPositionBuilderAtEnd(builder(), here);
    }
  }

  /// With 1 lane, that of a consecutive value is its first.
  operand get(node_id id, unsigned lanes) {
    if (values_[position(id)] == nullptr) require(id);
    LLVMValueRef value = values_[position(id)];
    const bool counts = variation_of(id) == variation::consecutive && lanes > 1;
    return {counts ? make_.count_from(value, lanes) : make_.splat(value, lanes), graph_[id].type,
            layout_.ranges[position(id)]};
  }

  LLVMValueRef whole(node_id id, unsigned lanes) { return make_.widened(get(id, lanes)); }

  /// `cast<T>(rint(x))` is one instruction, if an `int` holds every T.
  [[nodiscard]] bool is_short_rounding(const graph::node& conversion) const {
    const graph::node& from = graph_[conversion.operands[0]];
    return from.is == form::operation && static_cast<graph::op>(from.number) == graph::op::rint &&
           conversion.type > graph::kind::boolean && conversion.type <= graph::kind::i32;
  }

  LLVMValueRef compute(node_id id) {
    const graph::node& made = graph_[id];
    const operand result{nullptr, made.type, layout_.ranges[position(id)]};
    const auto from = [&](std::size_t i) { return get(made.operands[i], lanes_for(id)); };
    switch (made.is) {
      case form::literal: return make_.from_word(make_.number(made.number), made.type);
      case form::parameter:
        return make_.from_word(
            load(graph::kind::u64,
                 address(LLVMGetParam(function_, 0), graph::kind::u64, make_.number(made.number)),
                 1),
            made.type);
      case form::load:
        return load(made.type, element(made.number, made.type, made.operands[0], lanes_for(id)),
                    lanes_for(id));
      case form::fusion:
        return make_.intrinsic("llvm.fma", {make_.type_of(made.type, lanes_for(id))},
                               {from(0).value, from(1).value, from(2).value});
      case form::conversion:
        if (!is_short_rounding(made)) return make_.convert(result, from(0));
        return make_.nearest_integer(made.type,
                                     whole(graph_[made.operands[0]].operands[0], lanes_for(id)));
      case form::choice: return make_.choose(result, from(0), from(1), from(2));
      default:
        return make_.apply(static_cast<graph::op>(made.number), result, from(0),
                           from(made.operands.size() - 1));
    }
  }

  LLVMValueRef address(LLVMValueRef array, graph::kind type, LLVMValueRef index) {
    return LLVMBuildGEP2(builder(), make_.type_of(type), array, &index, 1, "");
  }

  /// One address if the lanes' elements are side by side, and otherwise one for each.
  LLVMValueRef element(std::size_t array, graph::kind type, node_id index, unsigned lanes) {
    return address(arrays_[array], type,
                   whole(index, variation_of(index) == variation::consecutive ? 1 : lanes));
  }

  LLVMValueRef all_lanes() { return LLVMConstAllOnes(make_.type_of(graph::kind::boolean, lanes_)); }

  /// The operands of a gather or a scatter. Since LLVM 22 the alignment is none of them.
  std::vector<LLVMValueRef> unmasked(std::vector<LLVMValueRef> operands, unsigned alignment,
                                     std::initializer_list<LLVMValueRef> after_mask) {
    if constexpr (LLVM_VERSION_MAJOR < 22) operands.push_back(make_.number(alignment, 32));
    operands.push_back(all_lanes());
    operands.insert(operands.end(), after_mask);
    return operands;
  }

  LLVMValueRef load(graph::kind type, LLVMValueRef from, unsigned lanes) {
    LLVMTypeRef loaded = make_.type_of(type, lanes);
    const unsigned alignment = bits_of(type) / 8;
    if (lanes_of(from) > 1) {
      return make_.intrinsic("llvm.masked.gather", {loaded, LLVMTypeOf(from)},
                             unmasked({from}, alignment, {LLVMGetPoison(loaded)}));
    }
    LLVMValueRef made = LLVMBuildLoad2(builder(), loaded, from, "");
    LLVMSetAlignment(made, alignment);
    return made;
  }

  void write_store(const graph::store_record& asked) {
    const graph::kind type = graph_[asked.value].type;
    LLVMValueRef value = whole(asked.value, lanes_);
    LLVMValueRef into = element(static_cast<std::size_t>(asked.into), type, asked.index, lanes_);
    const unsigned alignment = bits_of(type) / 8;
    if (lanes_of(into) == 1)
      return LLVMSetAlignment(LLVMBuildStore(builder(), value, into), alignment);
    make_.intrinsic("llvm.masked.scatter", {LLVMTypeOf(value), LLVMTypeOf(into)},
                    unmasked({value, into}, alignment, {}));
  }

  void write_loop(std::size_t which) {
    const graph::loop& own = graph_.loops[which];
    const auto [lanes, is_idempotent] = layout_.loops[which];
    LLVMValueRef end = whole(own.end, 1);
    LLVMValueRef done = make_.number(0);
    values carried;
    for (const node_id each : own.variables) {
      carried.push_back(layout_.is_live[position(each)] ? whole(graph_[each].operands[0], lanes_)
                                                        : nullptr);
    }
    const bool is_all_vectors =
        lanes > 1 && is_idempotent && layout_.ranges[position(own.end)].low >= lanes;
    if (is_all_vectors) {
      done = end;
    } else if (lanes > 1 && is_idempotent) {
      LLVMValueRef is_short = LLVMBuildICmp(builder(), LLVMIntULT, end, make_.number(lanes), "");
      done = LLVMBuildSelect(builder(), is_short, done, end, "");
    } else if (lanes > 1) {
      done = LLVMBuildBinOp(builder(), LLVMAnd, end, make_.number(-std::uint64_t{lanes}), "");
    }
    if (lanes > 1) write_vectors(own, {make_.number(0), done, lanes, is_idempotent}, carried);
    if (!is_all_vectors) carried = write_pass(own, {done, end}, carried);
    for (std::size_t i = 0; i < carried.size(); ++i) {
      define(static_cast<node_id>(own.closed_at + i), carried[i]);
    }
  }

  /// Each lane makes a part of each sum.
  void write_vectors(const graph::loop& own, const pass& turns, values& sums) {
    values parts;
    for (LLVMValueRef each : sums) {
      parts.push_back(each != nullptr ? LLVMConstNull(LLVMVectorType(LLVMTypeOf(each), turns.step))
                                      : nullptr);
    }
    lanes_ = turns.step;
    parts = write_pass(own, turns, parts);
    lanes_ = 1;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (sums[i] != nullptr)
        sums[i] = make_.add_lanes(sums[i], parts[i], graph_[own.variables[i]].type);
    }
  }

  LLVMValueRef phi(LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMValueRef made = LLVMBuildPhi(builder(), LLVMTypeOf(value), "");
    LLVMAddIncoming(made, &value, &from, 1);
    return made;
  }

  /// Takes the first value of each variable, null for one that is dead, and returns the last.
  values write_pass(const graph::loop& own, const pass& turns, values carried) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder());
    LLVMBasicBlockRef outer_preheader = std::exchange(preheader_, new_block());
    LLVMBasicBlockRef body = new_block();
    LLVMBasicBlockRef after = new_block();
    const auto goes_on = [&](LLVMValueRef turn) {
      return LLVMBuildICmp(builder(), LLVMIntULT, turn, turns.end, "");
    };
    LLVMBuildCondBr(builder(), goes_on(turns.first), preheader_, after);
    LLVMPositionBuilderAtEnd(builder(), preheader_);
    LLVMValueRef last = LLVMBuildBinOp(builder(), LLVMSub, turns.end, make_.number(turns.step), "");
    LLVMBuildBr(builder(), body);

    LLVMPositionBuilderAtEnd(builder(), body);
    const std::size_t defined_outside = defined_.size();
    ++depth_;
    LLVMValueRef turn = phi(turns.first, preheader_);
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (carried[i] != nullptr) define(own.variables[i], phi(carried[i], preheader_));
    }
    define(own.index,
           turns.overlaps ? make_.intrinsic("llvm.umin", {make_.integer(64)}, {turn, last}) : turn);
    write_block(position(own.index) + 1, own.closed_at, own.does);
    values next(carried.size());
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (carried[i] != nullptr) next[i] = whole(own.next_values[i], lanes_);
    }
    LLVMValueRef next_turn = LLVMBuildBinOp(builder(), LLVMAdd, turn, make_.number(turns.step), "");
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder());
    LLVMAddIncoming(turn, &next_turn, &latch, 1);
    LLVMBuildCondBr(builder(), goes_on(next_turn), body, after);

    LLVMPositionBuilderAtEnd(builder(), after);
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (carried[i] == nullptr) continue;
      LLVMAddIncoming(values_[position(own.variables[i])], &next[i], &latch, 1);
      carried[i] = phi(carried[i], before);
      LLVMAddIncoming(carried[i], &next[i], &latch, 1);
    }
    --depth_;
    preheader_ = outer_preheader;
    for (; defined_.size() > defined_outside; defined_.pop_back()) {
      values_[position(defined_.back())] = nullptr;
    }
    return carried;
  }

  const graph::graph_data& graph_;
  const kernel_layout layout_;
  LLVMContextRef context_;
  LLVMModuleRef module_;
  std::unique_ptr<LLVMOpaqueBuilder, void (*)(LLVMBuilderRef)> builder_;
  instructions make_;
  LLVMValueRef function_ = nullptr;
  values arrays_;
  /// Of each node that has one in the block being written; and those nodes, in order.
  values values_;
  std::vector<node_id> defined_;
  std::size_t depth_ = 0;
  /// Runs once before the innermost loop, if that has any turn.
  LLVMBasicBlockRef preheader_ = nullptr;
  unsigned lanes_ = 1;
};

}  // namespace

LLVMValueRef lower(const graph::graph_data& graph, unsigned vector_bits, const char* name,
                   LLVMContextRef context, LLVMModuleRef module) {
  return lowering(graph, vector_bits, context, module).write(name);
}

}  // namespace ec::detail::specialize
