#include "loops/pass/sites.hpp"

#include <ec/detail/wire.hpp>

#include "loops/pass/clones.hpp"

namespace ec::detail::loops {
namespace {

constexpr const char* site_mark = "ec-loops-site";

IRBuilder<> new_function(GlobalVariable& beside, ArrayRef<Type*> parameters, const Twine& suffix) {
  LLVMContext& context = beside.getContext();
  // These attributes have the module's branch protection, which an indirect call may need.
  Function* made = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(context), parameters, false), GlobalValue::InternalLinkage,
      0, beside.getName() + suffix, beside.getParent());
  made->setComdat(beside.getComdat());
  made->setDoesNotThrow();
  return IRBuilder<>(ReturnInst::Create(context, BasicBlock::Create(context, "", made)));
}

}  // namespace

CallInst* call_runtime(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments,
                       bool returns_bool) {
  SmallVector<Type*> parameters;
  for (const Value* each : arguments) parameters.push_back(each->getType());
  auto* type = FunctionType::get(returns_bool ? builder.getInt1Ty() : builder.getVoidTy(),
                                 parameters, false);
  CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
  call->setDoesNotThrow();
  return call;
}

void call_at_load(StringRef name, GlobalVariable& table, int priority) {
  Module& module = *table.getParent();
  IRBuilder<> builder = new_function(table, {}, ".load");
  auto* library = cast<GlobalValue>(module.getOrInsertGlobal("__dso_handle", builder.getInt8Ty()));
  library->setVisibility(GlobalValue::HiddenVisibility);
  call_runtime(builder, name,
               {&table, builder.getInt64(table.getValueType()->getArrayNumElements()), library});
  appendToGlobalCtors(module, builder.GetInsertBlock()->getParent(), priority,
                      table.hasComdat() ? &table : nullptr);
}

GlobalVariable& site_table::declare(Function& owner) {
  static_assert(offsetof(site, gate) == 0 && offsetof(site, length) == 40 && sizeof(site) == 96);
  Type* word = Type::getInt64Ty(module_.getContext());
  Type* pointer = PointerType::getUnqual(module_.getContext());
  auto* made =
      new GlobalVariable(module_,
                         StructType::get(word, pointer, pointer, pointer, pointer, word, pointer,
                                         pointer, pointer, pointer, pointer, pointer),
                         false, GlobalValue::InternalLinkage, nullptr, owner.getName() + ".site");
  made->setComdat(owner.getComdat());
  made->addAttribute(site_mark);
  sites_[owner.getComdat()].push_back(made);
  return *made;
}

void site_table::define(GlobalVariable& site, const description& about, Function* merge,
                        const reordered_clones& reordered,
                        const std::array<Function*, clone_levels.size()>& clones) {
  Type* word = Type::getInt64Ty(module_.getContext());
  IRBuilder<> builder = new_function(site, {word, site.getType()}, ".publish");
  Function* publish = builder.GetInsertBlock()->getParent();
  call_runtime(builder, "ec_loop_publish_4", {&site, publish->getArg(0), publish->getArg(1)});

  const bytes text = packed(about);
  GlobalVariable* stored =
      builder.CreateGlobalString(text, site.getName() + ".text", 0, &module_, false);
  stored->setComdat(site.getComdat());
  Constant* null = ConstantPointerNull::get(site.getType());
  const auto or_null = [&](Constant* value) { return value != nullptr ? value : null; };
  // The gate is shut until the site has been registered.
  site.setInitializer(
      ConstantStruct::getAnon({builder.getInt64(~std::uint64_t{0}), null, publish, or_null(merge),
                               stored, builder.getInt64(text.size()), or_null(reordered.tiled),
                               or_null(reordered.in_wide_lanes), or_null(reordered.in_narrow_lanes),
                               or_null(clones[0]), or_null(clones[1]), or_null(clones[2])}));
}

void site_table::add_registrations() {
  for (const auto& [comdat, sites] : sites_) {
    auto* type = ArrayType::get(sites.front()->getType(), sites.size());
    auto* table =
        new GlobalVariable(module_, type, true, GlobalValue::InternalLinkage,
                           ConstantArray::get(type, sites), sites.front()->getName() + "s");
    table->setComdat(comdat);
    // As generated bundles are, ahead of the program's own initialisers.
    call_at_load("ec_loop_register_4", *table, 101);
  }
}

bool drop_idle_clones(Module& module, FunctionAnalysisManager& /*manager*/) {
  bool has_changed = false;
  for (GlobalVariable& each : module.globals()) {
    if (!each.hasAttribute(site_mark) || !each.hasInitializer()) continue;
    each.setAttributes({});  // A sanitizer may yet change its layout.
    SmallVector<Constant*> fields;
    for (Value* field : each.getInitializer()->operand_values())
      fields.push_back(cast<Constant>(field));
    const auto clones = MutableArrayRef(fields).take_back(clone_levels.size());
    for (Constant*& wide : clones.drop_front()) {
      auto* body = dyn_cast<Function>(wide);
      if (body == nullptr || !narrow_if_idle(*body)) continue;
      if (clones.front()->isNullValue()) clones.front() = body;
      wide = ConstantPointerNull::get(each.getType());
      has_changed = true;
    }
    each.setInitializer(ConstantStruct::getAnon(fields));
  }
  return has_changed;
}

}  // namespace ec::detail::loops
