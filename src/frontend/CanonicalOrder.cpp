// Clang emits an inline function or a template when it has both a use and the definition, and a
// cached header has its definitions ready sooner than its text would. The same code then comes out
// in another order, with other numbers in names such as `.str.3`. The optimiser follows the order of
// functions and of uses, so the object would differ as well.
//
// Here every module gets an order that follows from its contents alone: the user's functions and
// variables as they stand in the source, then the libraries' by name, each followed by the nameless
// things that it is the first to use. Nothing that has a meaning moves. In particular the user's
// constructors keep their order; those of libraries, which C++ leaves unordered, go first.
#include "frontend/CanonicalOrder.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/TypeFinder.h>

#include <map>

using namespace llvm;

namespace warpcc {
namespace {

StringRef withoutNumber(StringRef name) {
  auto [stem, suffix] = name.rsplit('.');
  return !suffix.empty() && all_of(suffix, isDigit) ? stem : name;
}

/// Names `things` afresh in their order: `stem`, `stem.1`, `stem.2`.
template <class Thing>
void renumber(ArrayRef<Thing *> things, function_ref<void(StringRef)> makeRoomFor) {
  std::vector<std::string> stems;
  for (Thing *thing : things) {
    stems.push_back(withoutNumber(thing->getName()).str());
    thing->setName("");
  }
  StringMap<unsigned> counts;
  for (auto [thing, stem] : zip_equal(things, stems)) {
    unsigned earlier = stem.empty() ? 0 : counts[stem]++;
    std::string name = earlier ? stem + "." + utostr(earlier) : stem;
    makeRoomFor(name);
    thing->setName(name);
  }
}

/// Tells apart the things that debug information lists, innermost name first.
std::string fullName(const DIScope *scope) {
  std::string name;
  for (; scope && !isa<DICompileUnit, DIFile>(scope); scope = scope->getScope()) {
    name += (scope->getName() + " ").str();
    if (const auto *function = dyn_cast<DISubprogram>(scope))
      name += function->getLinkageName();
    if (const auto *derived = dyn_cast<DIDerivedType>(scope))
      name += utostr(derived->getTag()) + "(" + fullName(derived->getBaseType()) + ")";
    if (const auto *type = dyn_cast<DIType>(scope))
      name += (type->getFilename() + ":" + Twine(type->getLine())).str();
  }
  return name;
}

class Ordering {
public:
  Ordering(clang::CodeGenerator &generator, const clang::SourceManager &sources)
      : module(*generator.GetModule()), generator(generator), sources(sources) {}

  void run() {
    dropUnusedDeclarations();
    std::vector<GlobalValue *> named = rankNamedValues();
    sortRegistrations();
    for (StringRef list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
      sortList(list, [&](Constant &item) {
        return rankOf(isa<ConstantStruct>(item) ? item.getOperand(0) : &item);
      });
    sortList("llvm.global_ctors", [&](Constant &item) {
      // The third field is the template's or the inline variable that is being initialised.
      unsigned rank = rankOf(item.getOperand(2));
      return rank >= usersValues && rank != unranked ? rank : unranked;
    });

    for (GlobalValue *value : named)
      place(*value);
    for (GlobalValue &unreferenced : module.global_values())
      place(unreferenced);
    arrange();
    renumberTypes();
    for (DICompileUnit *unit : module.debug_compile_units())
      sortDebugLists(*unit);
  }

private:
  static constexpr unsigned unranked = ~0U;

  void dropUnusedDeclarations() {
    SmallVector<GlobalValue *> unused;
    for (GlobalValue &value : module.global_values()) {
      value.removeDeadConstantUsers();
      if (value.isDeclaration() && value.use_empty())
        unused.push_back(&value);
    }
    for (GlobalValue *value : unused)
      value->eraseFromParent();
  }

  /// Leaves out those whose names Clang made up.
  std::vector<GlobalValue *> rankNamedValues() {
    enum class Origin { UsersHeader, Source, Library, LlvmList };
    std::vector<std::tuple<Origin, StringRef, unsigned, StringRef, GlobalValue *>> keyed;
    for (GlobalValue &value : module.global_values()) {
      StringRef name = value.getName();
      const clang::Decl *declaration = generator.GetDeclForMangledName(name);
      if (!declaration && value.hasLocalLinkage() &&
          (name.contains('.') || !name.starts_with("_Z")))
        continue;
      clang::SourceLocation place = declaration
                                        ? sources.getExpansionLoc(declaration->getLocation())
                                        : clang::SourceLocation();
      if (place.isInvalid() || declaration->isImplicit() || sources.isInSystemHeader(place)) {
        keyed.emplace_back(value.hasAppendingLinkage() ? Origin::LlvmList : Origin::Library, "", 0,
                           name, &value);
        continue;
      }
      keyed.emplace_back(sources.isWrittenInMainFile(place) ? Origin::Source : Origin::UsersHeader,
                         sources.getFilename(place), sources.getFileOffset(place), name, &value);
      ++usersValues;
    }
    sort(keyed);
    std::vector<GlobalValue *> named;
    for (const auto &key : keyed) {
      ranks[std::get<GlobalValue *>(key)] = named.size();
      named.push_back(std::get<GlobalValue *>(key));
    }
    return named;
  }

  unsigned rankOf(const Value *value) const {
    return ranks.lookup_or(value->stripPointerCasts(), unranked);
  }

  /// That function is a run of calls with constant operands, one for each kernel and variable.
  void sortRegistrations() {
    Function *registrar = module.getFunction("__cuda_register_globals");
    if (!registrar)
      return;
    std::multimap<unsigned, Instruction *> calls;
    for (Instruction &instruction : registrar->front())
      if (isa<CallInst>(instruction))
        calls.emplace(rankOf(instruction.getOperand(1)), &instruction);
    for (Instruction *call : make_second_range(calls))
      call->moveBefore(registrar->front().getTerminator()->getIterator());
  }

  void sortList(StringRef name, function_ref<unsigned(Constant &)> key) {
    GlobalVariable *list = module.getNamedGlobal(name);
    auto *array = list ? dyn_cast<ConstantArray>(list->getInitializer()) : nullptr;
    if (!array)
      return;
    std::multimap<unsigned, Constant *> items;
    for (Value *item : array->operands())
      items.emplace(key(*cast<Constant>(item)), cast<Constant>(item));
    list->setInitializer(ConstantArray::get(array->getType(), to_vector(make_second_range(items))));
  }

  /// Numbers `user`, then the constants and nameless values that are reached through it.
  void visit(User &user) {
    positions.try_emplace(&user, positions.size());
    for (Value *operand : user.operand_values()) {
      auto *constant = dyn_cast_or_null<Constant>(operand);
      if (!constant || isa<ConstantData>(constant) || ranks.contains(constant) ||
          positions.contains(constant))
        continue;
      if (auto *value = dyn_cast<GlobalValue>(constant)) {
        place(*value);
      } else {
        constants.push_back(constant);
        visit(*constant);
      }
    }
  }

  void place(GlobalValue &value) {
    if (positions.contains(&value))
      return;
    order.push_back(&value);
    constants.push_back(&value);
    visit(value);
    if (auto *function = dyn_cast<Function>(&value))
      for (Instruction &instruction : instructions(*function)) {
        visit(instruction);
        // This is an offset in Clang's table of the files that it happened to load.
        instruction.setMetadata(sourceOffset, nullptr);
      }
  }

  void arrange() {
    std::vector<GlobalValue *> madeUp;
    for (GlobalValue *value : order) {
      if (!ranks.contains(value))
        madeUp.push_back(value);
      if (auto *function = dyn_cast<Function>(value)) {
        module.getFunctionList().splice(module.end(), module.getFunctionList(), function);
      } else if (auto *variable = dyn_cast<GlobalVariable>(value)) {
        module.removeGlobalVariable(variable);
        module.insertGlobalVariable(variable);
      } else if (auto *alias = dyn_cast<GlobalAlias>(value)) {
        module.removeAlias(alias);
        module.insertAlias(alias);
      }
    }
    renumber<GlobalValue>(madeUp, [](StringRef) {});
    // The newest use comes first, as it would had the module been built in this order.
    for (Constant *constant : constants)
      constant->sortUseList([&](const Use &a, const Use &b) {
        return std::pair(positions.lookup(a.getUser()), a.getOperandNo()) >
               std::pair(positions.lookup(b.getUser()), b.getOperandNo());
      });
  }

  void renumberTypes() {
    TypeFinder found;
    found.run(module, /*onlyNamed=*/true);
    renumber<StructType>(std::vector(found.begin(), found.end()), [&](StringRef name) {
      if (StructType *unused = StructType::getTypeByName(module.getContext(), name))
        unused->setName("");
    });
  }

  void sortDebugLists(DICompileUnit &unit) {
    DenseMap<const MDNode *, unsigned> holders;
    for (GlobalVariable &variable : module.globals())
      if (MDNode *description = variable.getMetadata(LLVMContext::MD_dbg))
        holders[description] = positions.lookup(&variable);
    auto sorted = [&](MDTuple *list, auto key) -> MDTuple * {
      if (!list)
        return nullptr;
      std::multimap<decltype(key(list)), Metadata *> items;
      for (Metadata *item : list->operands())
        items.emplace(key(cast<MDNode>(item)), item);
      return MDTuple::get(module.getContext(), to_vector(make_second_range(items)));
    };
    auto scopeKey = [](MDNode *scope) { return fullName(cast<DIScope>(scope)); };
    unit.replaceEnumTypes(sorted(unit.getEnumTypes().get(), scopeKey));
    unit.replaceRetainedTypes(sorted(unit.getRetainedTypes().get(), scopeKey));
    unit.replaceGlobalVariables(sorted(unit.getGlobalVariables().get(), [&](MDNode *item) {
      DIGlobalVariable *variable = cast<DIGlobalVariableExpression>(item)->getVariable();
      return std::tuple(holders.lookup_or(item, unranked), variable->getName(),
                        fullName(variable->getScope()));
    }));
  }

  Module &module;
  clang::CodeGenerator &generator;
  const clang::SourceManager &sources;
  unsigned sourceOffset = module.getContext().getMDKindID("srcloc");
  DenseMap<const Value *, unsigned> ranks;
  /// They have the first ranks.
  unsigned usersValues = 0;
  DenseMap<const User *, unsigned> positions;
  std::vector<GlobalValue *> order;
  std::vector<Constant *> constants;
};

} // namespace

void putInCanonicalOrder(clang::CodeGenerator &generator, const clang::SourceManager &sources) {
  Ordering(generator, sources).run();
}

} // namespace warpcc
