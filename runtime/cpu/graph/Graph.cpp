#include "runtime/cpu/graph/Graph.h"

namespace warpcc::cpu {

cudaGraphNode_t Graph::add(OperationPtr operation, std::span<const cudaGraphNode_t> dependencies,
                           const cudaGraphEdgeData *edgeData) {
  auto node = std::make_shared<Node>();
  node->graph = this;
  node->operation = std::move(operation);
  std::unordered_set<cudaGraphNode_t> seen;
  for (cudaGraphNode_t dependency : dependencies) {
    require(seen.insert(dependency).second);
    node->dependencies.push_back(
        {&member(dependency), edgeData ? *edgeData++ : cudaGraphEdgeData{}});
  }
  return nodes.emplace_back(std::move(node))->handle<cudaGraphNode_t>();
}

Node &Graph::member(cudaGraphNode_t handle) const {
  Node &node = lookUp<Node>(handle);
  require(node.graph == this);
  return node;
}

Node *Graph::findCopy(const Node &original) const {
  Node *found = nullptr;
  forEachGraph([&](const Graph &graph) {
    for (const auto &node : graph.nodes)
      if (node->original.lock().get() == &original)
        found = node.get();
  });
  return found;
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->userObjects = userObjects;
  copy->conditions = conditions;
  std::unordered_map<const Node *, Node *> copies;
  for (const auto &node : nodes) {
    copy->add(node->operation->clone(), {});
    Node &added = *copy->nodes.back();
    added.original = node;
    added.dependencies = node->dependencies;
    copies[node.get()] = &added;
  }
  for (const auto &node : copy->nodes)
    for (Edge &edge : node->dependencies)
      edge.from = copies[edge.from];
  return copy;
}

std::shared_ptr<Graph> Graph::cloneForProgram() const {
  require(isCopyable(), cudaErrorNotSupported);
  return clone();
}

std::vector<const Node *> Graph::sorted() const {
  struct Links {
    size_t waitingFor = 0;
    std::vector<const Node *> dependents;
  };
  std::unordered_map<const Node *, Links> links;
  std::vector<const Node *> order;
  for (const auto &node : nodes) {
    links[node.get()].waitingFor = node->dependencies.size();
    for (const Edge &edge : node->dependencies)
      links[edge.from].dependents.push_back(node.get());
    if (node->dependencies.empty())
      order.push_back(node.get());
  }
  for (size_t index = 0; index < order.size(); ++index)
    for (const Node *dependent : links[order[index]].dependents)
      if (--links[dependent].waitingFor == 0)
        order.push_back(dependent);
  require(order.size() == nodes.size());
  return order;
}

TaskPtr Graph::schedule(const Tasks &before) const {
  Scheduler &scheduler = context().scheduler;
  const TaskPtr start = scheduler.add(nullptr, before);
  std::unordered_map<const Node *, TaskPtr> tasks;
  Tasks all{start};
  for (const Node *node : sorted()) {
    Tasks earlier;
    for (const Edge &edge : node->dependencies)
      earlier.push_back(tasks[edge.from]);
    if (earlier.empty())
      earlier.push_back(start);
    all.push_back(tasks[node] = node->enabled ? node->operation->schedule(earlier)
                                              : scheduler.add(nullptr, earlier));
  }
  // A thread that waits for the graph follows the first of these back, and runs that chain itself.
  std::ranges::reverse(all);
  return scheduler.add(nullptr, all);
}

bool Graph::hasMemoryNodes() const {
  bool found = false;
  forEachGraph([&](const Graph &graph) {
    for (const auto &node : graph.nodes)
      found |= node->operation->type == GraphAllocate::nodeType ||
               node->operation->type == Release::nodeType;
  });
  return found;
}

ChildGraph::ChildGraph(const cudaChildGraphNodeParams &params) : Nesting(nodeType) {
  Graph &graph = lookUp<Graph>(params.graph);
  if (params.ownership == cudaGraphChildGraphOwnershipMove) {
    bodies = {share(graph)};
    context().handles.destroy<Graph>(params.graph);
  } else {
    bodies = {graph.cloneForProgram()};
  }
}

} // namespace warpcc::cpu
