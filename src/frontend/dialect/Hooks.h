// The rules of Clang's that the dialect replaces.
//
// Clang has no extension point for these, and its libraries are used as they are shipped. So the
// linker sends Clang's own calls to each symbol below to our function instead (`--wrap`; the build
// reads the symbols from this file), and Clang's version stays within reach in namespace `stock`.
// A symbol spells its whole signature, so a Clang that changes one fails to link.
//
// Only calls between two of Clang's object files are redirected. The hooks keep no state.
#pragma once

#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/IR/InstrTypes.h>

#define WARPCC_HOOK(symbol, ...)                                                                   \
  __VA_ARGS__ asm("__wrap_" #symbol);                                                              \
  namespace stock {                                                                                \
  __VA_ARGS__ asm("__real_" #symbol);                                                              \
  }

namespace clang::CodeGen {
class ABIInfo;
class CallArgList;
class CodeGenFunction;
} // namespace clang::CodeGen

namespace warpcc::dialect {

using namespace clang;

// These stand for two types in Clang's private headers.
enum class EvaluationOrder { Default, LeftToRight, RightToLeft };
/// It is the only argument on the stack, so any size that covers Clang's forwards it.
struct ReturnValueSlotBytes {
  void *words[12];
};

// clang-format off

// ExecutionSpaces.cpp
WARPCC_HOOK(_ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE,
  void inferSpaces(SemaCUDA &, FunctionDecl *, const LookupResult &previous))
WARPCC_HOOK(_ZN5clang4Sema24CheckFunctionDeclarationEPNS_5ScopeEPNS_12FunctionDeclERNS_12LookupResultEbb,
  bool checkInstantiated(Sema &, Scope *, FunctionDecl *, LookupResult &previous,
                         bool isMemberSpecialization, bool isDefinition))
WARPCC_HOOK(_ZN5clang4Sema35CheckFunctionTemplateSpecializationEPNS_12FunctionDeclEPNS_24TemplateArgumentListInfoERNS_12LookupResultEb,
  bool checkSpecialization(Sema &, FunctionDecl *, TemplateArgumentListInfo *,
                           LookupResult &previous, bool isQualifiedFriend))
WARPCC_HOOK(_ZN5clang8SemaCUDA14IdentifyTargetEPKNS_12FunctionDeclEb,
  CUDAFunctionTarget targetOf(SemaCUDA &, const FunctionDecl *, bool asWritten))
WARPCC_HOOK(_ZN5clang8SemaCUDA14IdentifyTargetERKNS_20ParsedAttributesViewE,
  CUDAFunctionTarget targetOfAttributes(SemaCUDA &, const ParsedAttributesView &))
WARPCC_HOOK(_ZN5clang4Sema16SetDeclDefaultedEPNS_4DeclENS_14SourceLocationE,
  void setDefaulted(Sema &, Decl *, SourceLocation))
WARPCC_HOOK(_ZN5clang4Sema10IsOverrideEPNS_12FunctionDeclES2_bb,
  bool differsFromBase(Sema &, FunctionDecl *, FunctionDecl *base, bool usingRules,
                       bool considerSpaces))

// WrongSideCalls.cpp
WARPCC_HOOK(_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_,
  SemaCUDA::CUDAFunctionPreference rankCallee(SemaCUDA &, const FunctionDecl *caller,
                                              const FunctionDecl *callee))
WARPCC_HOOK(_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE,
  bool checkCall(SemaCUDA &, SourceLocation, FunctionDecl *callee))

// DeviceStatements.cpp
WARPCC_HOOK(_ZN5clang4Sema20DiagnoseInvalidJumpsEPNS_4StmtE,
  void checkJumps(Sema &, Stmt *body))
WARPCC_HOOK(_ZN5clang8SemaCUDA16DiagIfDeviceCodeENS_14SourceLocationEj,
  SemaBase::SemaDiagnosticBuilder reportIfOnDevice(SemaCUDA &, SourceLocation, unsigned id))
WARPCC_HOOK(_ZN5clang8SemaCUDA19ActOnExecConfigExprEPNS_5ScopeENS_14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES3_,
  ExprResult buildLaunchConfiguration(SemaCUDA &, Scope *, SourceLocation start, MultiExprArg,
                                      SourceLocation end))

// Pointers.cpp
WARPCC_HOOK(_ZN5clang4Sema19BuildCStyleCastExprENS_14SourceLocationEPNS_14TypeSourceInfoES1_PNS_4ExprE,
  ExprResult buildCast(Sema &, SourceLocation start, TypeSourceInfo *, SourceLocation end, Expr *))
WARPCC_HOOK(_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_,
  ExprResult parseOperator(Sema &, Scope *, SourceLocation, tok::TokenKind, Expr *, Expr *))
WARPCC_HOOK(_ZN5clang4Sema10BuildBinOpEPNS_5ScopeENS_14SourceLocationENS_18BinaryOperatorKindEPNS_4ExprES6_b,
  ExprResult instantiateOperator(Sema &, Scope *, SourceLocation, BinaryOperatorKind, Expr *,
                                 Expr *, bool isFold))

// CastAlignment.cpp
WARPCC_HOOK(_ZN5clang4Sema17ActOnCXXNamedCastENS_14SourceLocationENS_3tok9TokenKindES1_RNS_10DeclaratorES1_S1_PNS_4ExprES1_,
  ExprResult parseNamedCast(Sema &, SourceLocation start, tok::TokenKind, SourceLocation less,
                            Declarator &, SourceLocation greater, SourceLocation open, Expr *,
                            SourceLocation close))
WARPCC_HOOK(_ZN5clang4Sema17BuildCXXNamedCastENS_14SourceLocationENS_3tok9TokenKindEPNS_14TypeSourceInfoEPNS_4ExprENS_11SourceRangeES8_,
  ExprResult buildNamedCast(Sema &, SourceLocation start, tok::TokenKind, TypeSourceInfo *, Expr *,
                            SourceRange angles, SourceRange parentheses))

// MemberTemplates.cpp
WARPCC_HOOK(_ZN5clang4Sema14isTemplateNameEPNS_5ScopeERNS_12CXXScopeSpecEbRKNS_13UnqualifiedIdENS_9OpaquePtrINS_8QualTypeEEEbRNS8_INS_12TemplateNameEEERbb,
  TemplateNameKind classifyName(Sema &, Scope *, CXXScopeSpec &, bool hasKeyword,
                                const UnqualifiedId &, ParsedType object, bool entersContext,
                                Sema::TemplateTy &, bool &isUnknownMember, bool isGuess))

// Variables.cpp
WARPCC_HOOK(_ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE,
  void processAttributes(Sema &, Scope *, Decl *, const Declarator &))
WARPCC_HOOK(_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE,
  void checkInitializer(SemaCUDA &, VarDecl *))

// VariableLengthArrays.cpp
WARPCC_HOOK(_ZN5clang4Sema20AddInitializerToDeclEPNS_4DeclEPNS_4ExprEb,
  void addInitializer(Sema &, Decl *, Expr *initializer, bool isDirect))

// InlinePtx.cpp
WARPCC_HOOK(_ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_,
  StmtResult buildAsm(Sema &, SourceLocation start, bool isSimple, bool isVolatile,
                      unsigned outputs, unsigned inputs, IdentifierInfo **names,
                      MultiExprArg constraints, MultiExprArg operands, Expr *text,
                      MultiExprArg clobbers, unsigned labels, SourceLocation end))

// UnrollCounts.cpp
WARPCC_HOOK(_ZN5clang4Sema17CheckLoopHintExprEPNS_4ExprENS_14SourceLocationEb,
  bool rejectsLoopHint(Sema &, Expr *count, SourceLocation, bool isUnroll))
WARPCC_HOOK(_ZN5clang4Sema19BuildAttributedStmtENS_14SourceLocationEN4llvm8ArrayRefIPKNS_4AttrEEEPNS_4StmtE,
  StmtResult buildAttributed(Sema &, SourceLocation, ArrayRef<const Attr *>, Stmt *))

// LambdaTraits.cpp
WARPCC_HOOK(_ZN5clang4Sema14BuildTypeTraitENS_9TypeTraitENS_14SourceLocationEN4llvm8ArrayRefIPNS_14TypeSourceInfoEEES2_,
  ExprResult buildTrait(Sema &, TypeTrait, SourceLocation start, ArrayRef<TypeSourceInfo *>,
                        SourceLocation end))

// Types.cpp
WARPCC_HOOK(_ZNK5clang8EnumDecl13getValueRangeERN4llvm5APIntES3_,
  void rangeOfEnumeration(const EnumDecl &, llvm::APInt &end, llvm::APInt &first))
WARPCC_HOOK(_ZNK5clang10ASTContext24GetGVALinkageForFunctionEPKNS_12FunctionDeclE,
  GVALinkage linkageOf(const ASTContext &, const FunctionDecl *))

// TemplateErrors.cpp
WARPCC_HOOK(_ZN5clang4Sema23ActOnFinishFunctionBodyEPNS_4DeclEPNS_4StmtEbb,
  Decl *finishFunction(Sema &, Decl *, Stmt *body, bool isInstantiation, bool keepsScope))
WARPCC_HOOK(_ZN5clang4Sema9SubstStmtEPNS_4StmtERKNS_30MultiLevelTemplateArgumentListE,
  StmtResult instantiateBody(Sema &, Stmt *, const MultiLevelTemplateArgumentList &))

// LibraryDebugInfo.cpp
WARPCC_HOOK(_ZN5clang7CodeGen11CGDebugInfo13EmitUsingDeclERKNS_9UsingDeclE,
  void describeUsing(CodeGen::CGDebugInfo &, const UsingDecl &))
WARPCC_HOOK(_ZN5clang7CodeGen11CGDebugInfo18EmitUsingDirectiveERKNS_18UsingDirectiveDeclE,
  void describeDirective(CodeGen::CGDebugInfo &, const UsingDirectiveDecl &))
WARPCC_HOOK(_ZN5clang7CodeGen11CGDebugInfo18EmitNamespaceAliasERKNS_18NamespaceAliasDeclE,
  void *describeAlias(CodeGen::CGDebugInfo &, const NamespaceAliasDecl &))

// Calls.cpp
WARPCC_HOOK(_ZN5clang4Sema22GatherArgumentsForCallENS_14SourceLocationEPNS_12FunctionDeclEPKNS_17FunctionProtoTypeEjN4llvm8ArrayRefIPNS_4ExprEEERNS7_15SmallVectorImplISA_EENS_16VariadicCallTypeEbb,
  bool gatherArguments(Sema &, SourceLocation, FunctionDecl *callee, const FunctionProtoType *,
                       unsigned first, ArrayRef<Expr *> written, SmallVectorImpl<Expr *> &converted,
                       VariadicCallType, bool allowsExplicit, bool isList))

// DeviceTarget.cpp
WARPCC_HOOK(_ZN5clang10TargetInfo16CreateTargetInfoERNS_17DiagnosticsEngineERNS_13TargetOptionsE,
  TargetInfo *createTargetInfo(DiagnosticsEngine &, clang::TargetOptions &))
WARPCC_HOOK(_ZN5clang4Sema16checkTypeSupportENS_8QualTypeENS_14SourceLocationEPNS_9ValueDeclE,
  void checkTypeSupport(Sema &, QualType, SourceLocation, ValueDecl *))

// ClassArguments.cpp
WARPCC_HOOK(_ZNK5clang7CodeGen7ABIInfo23getNaturalAlignIndirectENS_8QualTypeEjbbPN4llvm4TypeE,
  CodeGen::ABIArgInfo passIndirectly(const CodeGen::ABIInfo &, QualType, unsigned addressSpace,
                                     bool isCopied, bool realigns, llvm::Type *padding))

// ArgumentOrder.cpp
WARPCC_HOOK(_ZN5clang7CodeGen15CodeGenFunction12EmitCallArgsERNS0_11CallArgListENS1_16PrototypeWrapperEN4llvm14iterator_rangeINS_4Stmt12CastIteratorINS_4ExprEKPKS9_KPKS7_EEEENS1_14AbstractCalleeEjNS1_15EvaluationOrderE,
  void emitArguments(CodeGen::CodeGenFunction &, CodeGen::CallArgList &, const void *prototype,
                     CallExpr::const_arg_range arguments, const Decl *callee,
                     unsigned skippedParameterCount, EvaluationOrder))
WARPCC_HOOK(_ZN5clang7CodeGen15CodeGenFunction29EmitCXXOperatorMemberCallExprEPKNS_19CXXOperatorCallExprEPKNS_13CXXMethodDeclENS0_15ReturnValueSlotEPPN4llvm8CallBaseE,
  void *emitMemberOperator(void *result, CodeGen::CodeGenFunction &, const CXXOperatorCallExpr *,
                           const CXXMethodDecl *, ReturnValueSlotBytes, llvm::CallBase **))

// ../Parse.cpp
WARPCC_HOOK(_ZN5clang4Sema13ActOnCallExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_S4_,
  ExprResult buildCall(Sema &, Scope *, Expr *callee, SourceLocation open, MultiExprArg,
                       SourceLocation close, Expr *launch))

// ../cache/AstFiles.cpp
WARPCC_HOOK(_ZN5clang13serialization20MultiOnDiskHashTableINS0_6reader29ASTDeclContextNameLookupTraitEE8condenseEv,
  void mergeLookupTables(void *tables))

// clang-format on

} // namespace warpcc::dialect
