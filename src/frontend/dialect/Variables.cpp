// The forms of `__shared__`, `__managed__` and `__constant__` that Clang refuses or drops.
#include "frontend/dialect/Hooks.h"
#include "frontend/dialect/Steps.h"

#include <clang/AST/GlobalDecl.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace warpcc::dialect {

/// Hides each attribute of one kind from Clang, and says whether there was any.
static bool takeAttribute(const Declarator &declarator, ParsedAttr::Kind kind) {
  bool found = false;
  auto take = [&](const ParsedAttributesView &attributes) {
    for (const ParsedAttr &attribute : attributes)
      if (attribute.getKind() == kind) {
        attribute.setInvalid();
        found = true;
      }
  };
  take(declarator.getDeclarationAttributes());
  take(declarator.getDeclSpec().getAttributes());
  take(declarator.getAttributes());
  for (const DeclaratorChunk &chunk : declarator.type_objects())
    take(chunk.getAttrs());
  return found;
}

static void placeVariable(Sema &sema, VarDecl &variable, const Declarator &declarator) {
  ASTContext &context = sema.getASTContext();
  SourceLocation location = variable.getLocation();
  if (isa<ParmVarDecl>(variable)) {
    for (ParsedAttr::Kind meaningless :
         {ParsedAttr::AT_CUDAShared, ParsedAttr::AT_CUDADevice, ParsedAttr::AT_CUDAConstant})
      takeAttribute(declarator, meaningless);
    return;
  }
  if (variable.hasLocalStorage() && sema.CUDA().CurrentTarget() == CUDAFunctionTarget::Host)
    return;
  // An extern one may have any type, and `__device__` beside `__shared__` adds nothing.
  if (takeAttribute(declarator, ParsedAttr::AT_CUDAShared)) {
    takeAttribute(declarator, ParsedAttr::AT_CUDADevice);
    variable.addAttr(CUDASharedAttr::Create(context, location));
  } else if (takeAttribute(declarator, ParsedAttr::AT_HIPManaged)) {
    if (variable.hasLocalStorage())
      sema.Diag(location, diag::err_cuda_nonstatic_constdev);
    variable.addAttr(CUDADeviceAttr::Create(context, location));
    variable.addAttr(SwiftAttrAttr::Create(context, managedMark, location));
  }
}

void processAttributes(Sema &sema, Scope *scope, Decl *declaration, const Declarator &declarator) {
  if (auto *variable = dyn_cast<VarDecl>(declaration))
    placeVariable(sema, *variable, declarator);
  stock::processAttributes(sema, scope, declaration, declarator);
}

template <class Attribute> static bool isWritten(const VarDecl &variable) {
  return llvm::any_of(variable.redecls(), [](const VarDecl *declaration) {
    return llvm::any_of(declaration->specific_attrs<Attribute>(),
                        [](const Attr *attribute) { return !attribute->isImplicit(); });
  });
}

static bool isLargeTable(const VarDecl &variable) {
  constexpr CharUnits::QuantityType minTableBytes = 1024;
  std::optional<CharUnits> size =
      variable.getASTContext().getTypeSizeInCharsIfKnown(variable.getType());
  return isa_and_nonnull<InitListExpr>(variable.getInit()) && size &&
         size->getQuantity() >= minTableBytes;
}

/// The host may pass any device variable as a symbol. Clang allows for that where it sees such a use,
/// but it sees none under `#ifndef __CUDA_ARCH__`, and passes over `const` and `extern` definitions.
/// Libraries' constants and initialized tables, and empty function objects, are many and never passed.
static void exposeToHost(const VarDecl &variable) {
  ASTContext &context = variable.getASTContext();
  if (!variable.isFileVarDecl() || variable.isTemplated() || variable.isInvalidDecl() ||
      !variable.isThisDeclarationADefinition() ||
      !(isWritten<CUDADeviceAttr>(variable) || isWritten<CUDAConstantAttr>(variable)) ||
      (context.getSourceManager().isInSystemHeader(variable.getLocation()) &&
       (variable.getType().isConstQualified() || isLargeTable(variable))))
    return;
  // Such a table's entries are folded into the code, unless the host is seen to use it.
  if (variable.getType().isConstQualified() && isWritten<CUDAConstantAttr>(variable) &&
      !variable.hasExternalStorage())
    return;
  const CXXRecordDecl *type = variable.getType()->getAsCXXRecordDecl();
  if (!type || !type->isEmpty())
    context.CUDADeviceVarODRUsedByHost.insert(&variable);
}

static bool isDefaultConstruction(const Expr *initializer) {
  const auto *construction =
      dyn_cast_or_null<CXXConstructExpr>(initializer ? initializer->IgnoreImplicit() : nullptr);
  return construction && construction->getConstructor()->isDefaultConstructor();
}

static bool onlyAssertsStatically(const CXXConstructorDecl &constructor) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(constructor.getBody());
  return body && constructor.getNumCtorInitializers() == 0 &&
         llvm::all_of(body->body(), llvm::IsaPred<DeclStmt>);
}

/// A block's shared memory has no owner to construct it. nvcc skips the constructor.
void checkInitializer(SemaCUDA &cuda, VarDecl *variable) {
  exposeToHost(*variable);
  if (!variable->hasAttr<CUDASharedAttr>() || !isDefaultConstruction(variable->getInit()))
    return stock::checkInitializer(cuda, variable);

  Sema &sema = cuda.SemaRef;
  SourceLocation location = variable->getLocation();
  CXXConstructorDecl *constructor =
      cast<CXXConstructExpr>(variable->getInit()->IgnoreImplicit())->getConstructor();
  if (variable->isTemplated())
    return;
  // A library's types, such as cuda::barrier, are designed for this.
  if (!sema.getSourceManager().isInSystemHeader(constructor->getLocation()) &&
      !cuda.isEmptyConstructor(location, constructor) && !onlyAssertsStatically(*constructor))
    if (std::optional<unsigned> warning =
            dialectWarning(sema.getDiagnostics(), location,
                           "the constructor of __shared__ variable %0 does not run"))
      sema.Diag(location, *warning) << variable;
  variable->setInit(nullptr);
  variable->addAttr(NoDestroyAttr::CreateImplicit(sema.getASTContext()));
}

void shapeDynamicSharedMemory(const GeneratedModule &device) {
  // Programs count on this to cast an array of bytes to any vector type.
  constexpr llvm::Align maxAccessAlignment = llvm::Align::Constant<16>();
  for (llvm::GlobalVariable &variable : device.module.globals()) {
    const auto *source = variable.isDeclaration() ? device.sourceOf<VarDecl>(variable) : nullptr;
    if (!source || !source->hasAttr<CUDASharedAttr>())
      continue;
    variable.setAlignment(std::max(variable.getAlign().valueOrOne(), maxAccessAlignment));
    // In relocatable code, one that has a size is defined by another file.
    if (source->getType()->isIncompleteType() || variable.getValueType()->isEmptyTy() ||
        device.sema.getLangOpts().GPURelocatableDeviceCode)
      continue;
    variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

static bool isDeclaredConstant(const GeneratedModule &device,
                               const llvm::GlobalVariable &variable) {
  const auto *source = device.sourceOf<VarDecl>(variable);
  // Clang keeps no record by name of a function's static variables.
  if (!source)
    return !variable.getName().starts_with("_ZZ") || !variable.isConstant();
  return isWritten<CUDAConstantAttr>(*source);
}

/// Clang puts any `const` variable there. But constant memory holds only 64 KB, serves one address
/// to a warp at a time, and is not where another source's `extern` declaration would look.
void moveConstantsToGlobalMemory(const GeneratedModule &device) {
  llvm::LLVMContext &context = device.module.getContext();
  for (llvm::GlobalVariable &variable : device.module.globals()) {
    if (variable.getAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_CONST ||
        isDeclaredConstant(device, variable) ||
        !all_of(variable.users(), llvm::IsaPred<llvm::AddrSpaceCastOperator>))
      continue;
    variable.mutateType(llvm::PointerType::get(context, llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL));
    variable.setExternallyInitialized(!variable.isConstant());
    // A debugger would be told the old space.
    SmallVector<llvm::DIGlobalVariableExpression *> descriptions;
    variable.getDebugInfo(descriptions);
    for (llvm::DIGlobalVariableExpression *description : descriptions)
      description->replaceOperandWith(1, llvm::DIExpression::get(context, {}));
  }
}

void registerModuleFirst(const GeneratedModule &host) {
  constexpr int earliestUserPriority = 101;
  llvm::Function *registration = host.module.getFunction("__cuda_module_ctor");
  if (!registration)
    return;
  llvm::transformGlobalCtors(host.module, [&](llvm::Constant *entry) -> llvm::Constant * {
    if (entry->getOperand(1) != registration)
      return entry;
    return llvm::ConstantStruct::get(
        cast<llvm::StructType>(entry->getType()),
        {llvm::ConstantInt::get(entry->getOperand(0)->getType(), earliestUserPriority),
         registration, entry->getAggregateElement(2)});
  });
}

/// Clang turns an initialiser into IR only for a variable that it emits. So a plain twin of the
/// variable is emitted into a module of its own.
static llvm::Constant *initialValue(const GeneratedModule &host, const VarDecl &source) {
  ASTContext &context = host.sema.getASTContext();
  auto *twin = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                               &context.Idents.get("twin"), source.getType(),
                               source.getTypeSourceInfo(), SC_Extern);
  twin->setInit(const_cast<Expr *>(source.getInit()));
  twin->addAttr(UsedAttr::CreateImplicit(context));
  std::unique_ptr generator = CreateLLVMCodeGen(host.compiler, "twin", host.module.getContext());
  generator->Initialize(context);
  generator->HandleTopLevelDecl(DeclGroupRef(twin));
  llvm::GlobalVariable *emitted =
      generator->GetModule()->getNamedGlobal(generator->GetMangledName(twin));
  // An address in device memory would mean nothing to the host.
  return emitted && !emitted->getInitializer()->needsRelocation() ? emitted->getInitializer()
                                                                  : nullptr;
}

void initializeConstantShadows(const GeneratedModule &host) {
  for (llvm::GlobalVariable &shadow : host.module.globals()) {
    if (!shadow.hasInitializer() || !isa<llvm::UndefValue>(shadow.getInitializer()) ||
        all_of(shadow.users(), isRegistration))
      continue;
    const auto *declared = host.sourceOf<VarDecl>(shadow);
    const VarDecl *source = declared ? declared->getInitializingDeclaration() : nullptr;
    if (source && source->getType().isConstQualified() && source->hasConstantInitialization())
      if (llvm::Constant *value = initialValue(host, *source))
        shadow.replaceInitializer(value);
  }
}

} // namespace warpcc::dialect
