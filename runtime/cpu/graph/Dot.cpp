// cudaGraphDebugDotPrint: a graph in Graphviz's language.
#include "runtime/cpu/graph/Graph.h"

#include <boost/core/demangle.hpp>

#include <fstream>
#include <iomanip>
#include <sstream>

using namespace warpcc::cpu;

namespace {

std::ostream &operator<<(std::ostream &out, dim3 size) {
  return out << '(' << size.x << ',' << size.y << ',' << size.z << ')';
}

std::string labelOf(const Node &node, unsigned flags) {
  constexpr const char *typeNames[] = {
      "KERNEL",       "MEMCPY", "MEMSET", "HOST",      "GRAPH",    "EMPTY", "EVENT_WAIT",
      "EVENT_RECORD", "",       "",       "MEM_ALLOC", "MEM_FREE", "",      "CONDITIONAL"};
  const cudaGraphNodeType type = node.operation->type;
  auto wants = [&](unsigned detail) { return flags & (detail | cudaGraphDebugDotFlagsVerbose); };
  std::ostringstream label;
  label << typeNames[type];
  if (type == KernelLaunch::nodeType) {
    const cudaKernelNodeParams &params = node.as<KernelLaunch>().params;
    label << '\n' << boost::core::demangle(context().modules.kernel(params.func).record->name);
    if (wants(cudaGraphDebugDotFlagsKernelNodeParams))
      label << "\n<<<" << params.gridDim << ", " << params.blockDim << ", " << params.sharedMemBytes
            << ">>>";
  } else if (type == MemcpyOperation::nodeType && wants(cudaGraphDebugDotFlagsMemcpyNodeParams)) {
    const MemcpyOperation &copy = node.as<MemcpyOperation>();
    label << '\n'
          << copy.totalBytes() << " bytes from " << copy.from.base << " to " << copy.to.base;
  } else if (type == MemsetOperation::nodeType && wants(cudaGraphDebugDotFlagsMemsetNodeParams)) {
    const cudaMemsetParams &fill = node.as<MemsetOperation>().params;
    label << '\n' << fill.width * fill.height << " times " << fill.value << " at " << fill.dst;
  }
  if (wants(cudaGraphDebugDotFlagsHandles))
    label << "\nnode " << &node;
  return label.str();
}

void print(std::ostream &out, const Graph &graph, unsigned flags) {
  out << "subgraph cluster_" << &graph << " {\n";
  for (const auto &node : graph.nodes) {
    out << 'n' << node << " [shape=box, label=" << std::quoted(labelOf(*node, flags)) << "];\n";
    for (const Edge &edge : node->dependencies)
      out << 'n' << edge.from << " -> n" << node << ";\n";
    for (const auto &body : bodiesOf(*node)) {
      print(out, *body, flags);
      if (!body->nodes.empty())
        out << 'n' << node << " -> n" << body->nodes.front() << " [style=dashed];\n";
    }
  }
  out << "}\n";
}

} // namespace

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t handle, const char *path, unsigned flags) {
  return apiCall([&] {
    const Graph &graph = lookUp<Graph>(handle);
    std::ofstream out(&deref(path));
    out << "digraph dot {\n";
    print(out, graph, flags);
    out << "}\n" << std::flush;
    require(out.good(), cudaErrorOperatingSystem);
  });
}
