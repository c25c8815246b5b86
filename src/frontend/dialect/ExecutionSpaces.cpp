// To Clang, `__host__` and `__device__` are part of a function's signature. To nvcc they are only a
// property of the function, which its declarations add up to:
//
//   __host__ __device__ int twice(int);
//   int twice(int v) { return 2 * v; }      // Clang: a second function. nvcc: the same one.
//
// Overloading by side stays possible where nvcc would see a redefinition, and against system
// headers, because that is how the prelude gives the C library its device versions.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/Sema/Lookup.h>

namespace warpcc::dialect {
namespace {

struct Spaces {
  bool host = false, device = false, global = false;

  static Spaces statedBy(const FunctionDecl &function) {
    return {function.hasAttr<CUDAHostAttr>(), function.hasAttr<CUDADeviceAttr>(),
            function.hasAttr<CUDAGlobalAttr>()};
  }

  bool isUnstated() const { return !host && !device && !global; }
  Spaces orHost() const { return {host || isUnstated(), device, global}; }
  bool operator==(const Spaces &) const = default;

  Spaces operator|(const Spaces &other) const {
    if (global || other.global)
      return {.global = true};
    return {host || other.host, device || other.device};
  }
};

template <class Attribute> void setAttribute(FunctionDecl &function, bool wanted) {
  if (!wanted)
    function.dropAttr<Attribute>();
  else if (!function.hasAttr<Attribute>())
    function.addAttr(Attribute::Create(function.getASTContext(), function.getLocation()));
}

void setSpaces(FunctionDecl &function, Spaces spaces) {
  for (FunctionDecl *declaration : function.redecls()) {
    setAttribute<CUDAHostAttr>(*declaration, spaces.host);
    setAttribute<CUDADeviceAttr>(*declaration, spaces.device);
    setAttribute<CUDAGlobalAttr>(*declaration, spaces.global);
  }
}

bool overloadsBySide(const FunctionDecl &earlier, Spaces later) {
  Spaces first = Spaces::statedBy(earlier).orHost();
  bool areOpposite =
      first.host != first.device && later.host == first.device && later.device == first.host;
  const SourceManager &sources = earlier.getASTContext().getSourceManager();
  return areOpposite && (earlier.isDefined() || (!isa<CXXMethodDecl>(earlier) &&
                                                 sources.isInSystemHeader(earlier.getLocation())));
}

bool isBareFriend(const FunctionDecl &function) {
  return function.getLexicalDeclContext()->isRecord() && !isa<CXXMethodDecl>(function) &&
         Spaces::statedBy(function).isUnstated();
}

/// The declaration that `function` repeats under nvcc, where Clang would see none.
FunctionDecl *mismatchedDeclaration(Sema &sema, FunctionDecl &function,
                                    const LookupResult &previous) {
  Spaces spaces = Spaces::statedBy(function).orHost();
  auto sameSignature = [&](bool sameSpaces) -> FunctionDecl * {
    for (NamedDecl *found : previous) {
      FunctionDecl *earlier = isa<UsingShadowDecl>(found) ? nullptr : found->getAsFunction();
      if (earlier && !earlier->isImplicit() &&
          (Spaces::statedBy(*earlier).orHost() == spaces) == sameSpaces &&
          !sema.IsOverload(&function, earlier, false, /*ConsiderCudaAttrs=*/false))
        return earlier;
    }
    return nullptr;
  };
  FunctionDecl *earlier = sameSignature(false);
  if (!earlier || sameSignature(true))
    return nullptr;
  return isBareFriend(function) || !overloadsBySide(*earlier, spaces) ? earlier : nullptr;
}

void addUpSpaces(Sema &sema, FunctionDecl &function, const LookupResult &previous) {
  FunctionDecl *earlier = mismatchedDeclaration(sema, function, previous);
  Spaces stated = Spaces::statedBy(function);
  // The sides that Clang infers, as for a constexpr function, stay inferred.
  if (!earlier || (SemaCUDA::isImplicitHostDeviceFunction(earlier) && stated.isUnstated() &&
                   function.isConstexpr()))
    return;
  Spaces both = Spaces::statedBy(*earlier).orHost() | stated;
  setSpaces(*earlier, both);
  setSpaces(function, both);
}

} // namespace

void inferSpaces(SemaCUDA &cuda, FunctionDecl *function, const LookupResult &previous) {
  applyPendingPragma(cuda.SemaRef, *function);
  addUpSpaces(cuda.SemaRef, *function, previous);
  stock::inferSpaces(cuda, function, previous);
}

/// The friend of a class template meets its other declarations only when the class is instantiated.
bool checkInstantiated(Sema &sema, Scope *scope, FunctionDecl *function, LookupResult &previous,
                       bool isMemberSpecialization, bool isDefinition) {
  if (isBareFriend(*function))
    addUpSpaces(sema, *function, previous);
  return stock::checkInstantiated(sema, scope, function, previous, isMemberSpecialization,
                                  isDefinition);
}

/// A specialisation takes its template's spaces only if it states none.
bool checkSpecialization(Sema &sema, FunctionDecl *function, TemplateArgumentListInfo *arguments,
                         LookupResult &previous, bool isQualifiedFriend) {
  Spaces stated = Spaces::statedBy(*function);
  if (stock::checkSpecialization(sema, function, arguments, previous, isQualifiedFriend))
    return true;
  auto *specialization = previous.getAsSingle<FunctionDecl>();
  if (specialization && !stated.isUnstated() && !function->getFriendObjectKind()) {
    setSpaces(*specialization, stated);
    setSpaces(*function, stated);
  }
  return false;
}

// Clang asks for the spaces as written only to match a specialisation or an explicit instantiation
// with its template. These two give one answer for all, so spaces play no part in that.
CUDAFunctionTarget targetOf(SemaCUDA &cuda, const FunctionDecl *function, bool asWritten) {
  return asWritten ? CUDAFunctionTarget::Host : stock::targetOf(cuda, function, false);
}

CUDAFunctionTarget targetOfAttributes(SemaCUDA &, const ParsedAttributesView &) {
  return CUDAFunctionTarget::Host;
}

/// A function that is defaulted where it is first declared serves whichever side calls it.
void setDefaulted(Sema &sema, Decl *declaration, SourceLocation location) {
  if (auto *method = dyn_cast_or_null<CXXMethodDecl>(declaration); method && method->isFirstDecl())
    setSpaces(*method, {});
  stock::setDefaulted(sema, declaration, location);
}

/// Clang would give a method with other spaces a new slot, and go on calling the base's.
bool differsFromBase(Sema &sema, FunctionDecl *method, FunctionDecl *base, bool usingRules,
                     bool considerSpaces) {
  return stock::differsFromBase(sema, method, base, usingRules, considerSpaces) &&
         sema.IsOverload(method, base, usingRules, /*ConsiderCudaAttrs=*/false);
}

} // namespace warpcc::dialect
