// The API that makes graphs, links their nodes, and lists them.
#include "runtime/cpu/graph/Graph.h"

#include <bit>

using namespace warpcc::cpu;

namespace {

struct Link {
  const Node *from, *to;
  cudaGraphEdgeData data;
};

/// With no arrays to fill, only counts. Otherwise `count` says how long they are.
void report(const std::vector<Link> &links, cudaGraphNode_t *from, cudaGraphNode_t *to,
            cudaGraphEdgeData *edgeData, size_t *count) {
  const size_t room = from || to ? deref(count) : 0;
  for (size_t index = 0; index < room; ++index) {
    const Link link = index < links.size() ? links[index] : Link{};
    auto handleOf = [](const Node *node) {
      return node ? node->handle<cudaGraphNode_t>() : nullptr;
    };
    if (from)
      from[index] = handleOf(link.from);
    if (to)
      to[index] = handleOf(link.to);
    if (edgeData)
      edgeData[index] = link.data;
    else
      require(std::bit_cast<uint64_t>(link.data) == 0, cudaErrorLossyQuery);
  }
  deref(count) = from || to ? std::min(room, links.size()) : links.size();
}

/// Those from `source`, or all.
std::vector<Link> edgesOf(const Graph &graph, const Node *source = nullptr) {
  std::vector<Link> links;
  for (const auto &node : graph.nodes)
    for (const Edge &edge : node->dependencies)
      if (!source || edge.from == source)
        links.push_back({edge.from, node.get(), edge.data});
  return links;
}

cudaError_t listNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count, bool onlyRoots) {
  return apiCall([&] {
    std::vector<Link> links;
    for (const auto &node : lookUp<Graph>(graph).nodes)
      if (!onlyRoots || node->dependencies.empty())
        links.push_back({.from = node.get()});
    report(links, nodes, nullptr, nullptr, count);
  });
}

bool removeEdge(const Node &from, Node &to) {
  return std::erase_if(to.dependencies, [&](const Edge &edge) { return edge.from == &from; }) != 0;
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return apiCall([&] {
    require(flags == 0);
    context().handles.publish(graph, std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return apiCall([&] { context().handles.destroy<Graph>(graph); });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
  return apiCall(
      [&] { context().handles.publish(clone, lookUp<Graph>(original).cloneForProgram()); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return apiCall([&] {
    deref(node) =
        deref(lookUp<Graph>(clone).findCopy(lookUp<Node>(original))).handle<cudaGraphNode_t>();
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return apiCall([&] {
    const std::shared_ptr<Node> node = share(lookUp<Node>(handle));
    require(!node->graph->hasMemoryNodes(), cudaErrorNotSupported);
    for (const auto &other : node->graph->nodes)
      removeEdge(*node, *other);
    std::erase(node->graph->nodes, node);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edgeData,
                                     size_t count) {
  return apiCall([&] {
    const Graph &graph = lookUp<Graph>(handle);
    for (size_t index = 0; index < count; ++index) {
      Node &source = graph.member(listOf(from, count)[index]);
      Node &target = graph.member(listOf(to, count)[index]);
      require(&source != &target &&
              std::ranges::count(target.dependencies, &source, &Edge::from) == 0);
      target.dependencies.push_back({&source, edgeData ? edgeData[index] : cudaGraphEdgeData{}});
    }
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                        size_t count) {
  return apiCall([&] {
    const Graph &graph = lookUp<Graph>(handle);
    require(!graph.hasMemoryNodes(), cudaErrorNotSupported);
    for (size_t index = 0; index < count; ++index)
      require(removeEdge(graph.member(listOf(from, count)[index]),
                         graph.member(listOf(to, count)[index])));
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return apiCall([&] { deref(type) = lookUp<Node>(node).operation->type; });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return listNodes(graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return listNodes(graph, nodes, count, true);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall([&] {
    require(!from == !to);
    report(edgesOf(lookUp<Graph>(graph)), from, to, edgeData, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t handle, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall([&] {
    std::vector<Link> links;
    for (const Edge &edge : lookUp<Node>(handle).dependencies)
      links.push_back({.from = edge.from, .data = edge.data});
    report(links, nodes, nullptr, edgeData, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edgeData, size_t *count) {
  return apiCall([&] {
    const Node &node = lookUp<Node>(handle);
    report(edgesOf(*node.graph, &node), nullptr, nodes, edgeData, count);
  });
}
