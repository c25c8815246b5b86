#include "tools/report/Json.h"

#include "support/Error.h"
#include "support/Workspace.h"
#include "tools/Text.h"

namespace json = llvm::json;

namespace warpcc {

/// Goes up when a field changes its meaning or goes away.
constexpr int formatVersion = 1;

// Each record lists its fields once, for both directions.

static void fields(Place &place, auto &&field) {
  field("file", place.file);
  field("line", place.line);
}

static void fields(Finding &finding, auto &&field) {
  fields(finding.place, field);
  field("kind", finding.kind);
  field("message", finding.message);
  field("advice", finding.advice);
}

static void fields(Resources &resources, auto &&field) {
  field("registers", resources.registers);
  field("spill_store_bytes", resources.spillStores);
  field("spill_load_bytes", resources.spillLoads);
  field("stack_bytes", resources.stack);
  field("shared_bytes", resources.shared);
  field("constant_bytes", resources.constant);
  field("barriers", resources.barriers);
}

static void fields(Occupancy &point, auto &&field) {
  field("threads", point.threads);
  field("blocks", point.blocks);
  field("percent", point.percent);
  field("limit", point.limit);
}

static void fields(Variant &variant, auto &&field) {
  field("name", variant.name);
  field("description", variant.description);
  fields(variant.resources, field);
}

static void fields(LaunchShape &launch, auto &&field) {
  field("x", launch.block[0]);
  field("y", launch.block[1]);
  field("z", launch.block[2]);
  field("dynamic_shared_bytes", launch.sharedBytes);
}

static void fields(KernelReport &kernel, auto &&field) {
  field("name", kernel.name);
  field("symbol", kernel.symbol);
  field("architecture", kernel.architecture);
  field("source", kernel.source);
  fields(kernel.place, field);
  fields(kernel.resources, field);
  field("launch", kernel.launch);
  field("occupancy", kernel.occupancy);
  field("findings", kernel.findings);
  field("variants", kernel.variants);
  field("why_no_variant", kernel.whyNoVariant);
  field("changes", kernel.changes);
}

template <class T> static json::Value save(const T &value) {
  if constexpr (std::is_same_v<T, unsigned>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return validUtf8(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? save(*value) : nullptr;
  } else if constexpr (requires { value.begin(); }) {
    return json::Array(llvm::map_range(value, [](const auto &item) { return save(item); }));
  } else {
    json::Object object;
    fields(const_cast<T &>(value),
           [&](const char *key, const auto &member) { object[key] = save(member); });
    return object;
  }
}

/// On failure, `culprit` is the innermost field that is missing or of another type.
template <class T> static bool load(const json::Value &saved, T &value, const char *&culprit) {
  if constexpr (std::is_same_v<T, unsigned>) {
    value = saved.getAsUINT64().value_or(0);
    return saved.getAsUINT64().has_value();
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = saved.getAsString().value_or("");
    return saved.getAsString().has_value();
  } else if constexpr (requires { value.has_value(); }) {
    value.reset();
    return saved.getAsNull() || load(saved, value.emplace(), culprit);
  } else if constexpr (requires { value.begin(); }) {
    return saved.getAsArray() && llvm::all_of(*saved.getAsArray(), [&](const json::Value &item) {
             return load(item, value.emplace_back(), culprit);
           });
  } else {
    const json::Object *object = saved.getAsObject();
    bool isWhole = object;
    fields(value, [&](const char *key, auto &member) {
      if (!isWhole)
        return;
      const char *outer = std::exchange(culprit, key);
      isWhole = object->get(key) && load(*object->get(key), member, culprit);
      if (isWhole)
        culprit = outer;
    });
    return isWhole;
  }
}

json::Object jsonOf(const KernelReport &kernel) { return std::move(*save(kernel).getAsObject()); }

json::Object jsonOf(llvm::ArrayRef<KernelReport> kernels) {
  return json::Object{{"format_version", formatVersion}, {"kernels", save(kernels)}};
}

llvm::Expected<std::vector<KernelReport>> readReport(const std::string &path) {
  llvm::Expected<json::Value> saved = readJson(path);
  if (!saved)
    return saved.takeError();
  const json::Object *document = saved->getAsObject();
  std::optional version = document ? document->getInteger("format_version") : std::nullopt;
  if (version && version != formatVersion)
    return userError(
        "'{0}' has format version {1}, and this warpcc reads version {2}; save it again "
        "with --json",
        path, *version, formatVersion);
  std::vector<KernelReport> kernels;
  auto refuse = [&](const char *field) {
    return userError(
        "'{0}' is not a report from 'warpcc report --json': its '{1}' is missing or wrong", path,
        field);
  };
  if (!version)
    return refuse("format_version");
  if (const char *culprit = "kernels";
      !document->get("kernels") || !load(*document->get("kernels"), kernels, culprit))
    return refuse(culprit);
  if (llvm::any_of(kernels, [](const KernelReport &kernel) { return kernel.occupancy.empty(); }))
    return refuse("occupancy");
  return kernels;
}

} // namespace warpcc
