// A build that is quiet under nvcc must stay quiet, or -Werror breaks it. So every warning is off
// but for those that all but prove a bug, and those that the source itself asks for.
#include "frontend/dialect/Warnings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;

namespace warpcc::dialect {
namespace {

// clang-format off
constexpr StringRef shownGroups[] = {
    "#pragma-messages", "#warnings", "attribute-warning", "deprecated-declarations",
    "user-defined-warnings",
    "array-bounds", "dangling-field", "delete-incomplete", "division-by-zero",
    "format-insufficient-args", "fortify-source", "free-nonheap-object", "integer-overflow",
    "macro-redefined", "mismatched-new-delete", "non-pod-varargs", "nvcc-compat",
    "return-stack-address", "return-type", "shift-count-negative", "shift-count-overflow",
    "sizeof-array-argument", "unused-comparison"};

constexpr StringRef foreignGroups[] = {
    "bitwise-instead-of-logical", "braced-scalar-init", "c++98-compat-extra-semi", "cast-align",
    "constant-conversion", "delete-non-abstract-non-virtual-dtor",
    "delete-abstract-non-virtual-dtor", "deprecated-copy-with-user-provided-copy",
    "for-loop-analysis", "format-pedantic", "inconsistent-missing-override", "mismatched-tags",
    "missing-braces", "nan-infinity-disabled", "null-pointer-arithmetic",
    "null-pointer-subtraction", "overloaded-virtual", "pessimizing-move", "reorder-ctor",
    "self-assign", "self-assign-field", "self-assign-overloaded", "sometimes-uninitialized",
    "string-plus-int", "tautological-overlap-compare", "unknown-pragmas",
    "uninitialized-const-pointer", "uninitialized-const-reference",
    "unneeded-internal-declaration", "unused-but-set-parameter", "unused-const-variable",
    "unused-lambda-capture", "unused-local-typedef", "unused-private-field", "vla-cxx-extension"};

struct NvccWarning {
  StringRef number, name, groups;
};

constexpr NvccWarning nvccWarnings[] = {
    {"39", "divide_by_zero", "division-by-zero"},
    {"61", "integer_overflow", "integer-overflow"},
    {"62", "negative_shift_count", "shift-count-negative"},
    {"63", "shift_count_too_large", "shift-count-overflow"},
    {"117", "no_value_returned_in_non_void_function", "return-type"},
    {"174", "expr_has_no_effect", "unused-value"},
    {"175", "subscript_out_of_range", "array-bounds"},
    {"177", "declared_but_not_referenced", "unused-variable unused-function unused-label"},
    {"224", "too_few_printf_args", "format-insufficient-args"},
    {"549", "used_before_set", "uninitialized"},
    {"550", "set_but_not_used", "unused-but-set-variable"},
    {"940", "implicit_return_from_non_void_function", "return-type"},
    {"1215", "deprecated_entity", "deprecated-declarations"},
    {"1444", "deprecated_entity_with_custom_message", "deprecated-declarations"},
    {"20011", "", "nvcc-compat"},
    {"20014", "", "nvcc-compat"},
    {"20054", "static_var_with_dynamic_init", "nvcc-compat"},
    {"20208", "", "nvcc-compat"}};
// clang-format on

} // namespace

std::vector<std::string> defaultWarningFlags() {
  std::vector<std::string> flags = {"-Wno-everything"};
  for (StringRef group : shownGroups)
    flags.push_back("-W" + group.str());
  // Clang would compile the first to something that cannot work. Only it refuses the second.
  llvm::append_values(flags, "-Werror=address-of-temporary", "-Wno-error=non-pod-varargs");
  return flags;
}

bool isOnByDefault(StringRef group) { return is_contained(shownGroups, group); }
bool isForeignToGcc(StringRef group) { return is_contained(foreignGroups, group); }

llvm::SmallVector<StringRef> warningGroupsFor(StringRef nvccWarning) {
  llvm::SmallVector<StringRef> groups;
  for (const NvccWarning &known : nvccWarnings)
    if (!nvccWarning.empty() && (nvccWarning == known.number || nvccWarning == known.name))
      SplitString(known.groups, groups);
  return groups;
}

} // namespace warpcc::dialect
