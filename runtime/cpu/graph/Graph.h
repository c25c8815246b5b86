// Graphs hold the same operations as streams. Launching one schedules a task for each node.
#pragma once

#include "runtime/cpu/api/Context.h"
#include "runtime/cpu/api/Operations.h"

#include <atomic>

namespace warpcc::cpu {

struct Edge {
  Node *from;
  cudaGraphEdgeData data; ///< It may let a node start early, which none has to.
};

struct Node : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;

  Graph *graph = nullptr;
  OperationPtr operation;
  std::vector<Edge> dependencies;
  std::weak_ptr<const Node> original; ///< In a clone, the node that this one copies.
  bool enabled = true;

  template <class T> const T &as() const {
    require(operation->type == T::nodeType);
    return static_cast<const T &>(*operation);
  }
};

/// Calls the program's destructor once nothing refers to it.
struct UserObject : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;
  UserObject(const cudaHostNodeParams &destructor, unsigned references);
  ~UserObject() override;

  OperationPtr destructor;
  unsigned programReferences;
};

/// The value that a conditional node tests, and that kernels set. Clones of a graph share it.
struct Condition : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;

  std::atomic<unsigned> value = 0;
  std::optional<unsigned> valueAtLaunch;
  bool hasNode = false;
};

struct Graph : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;

  cudaGraphNode_t add(OperationPtr operation, std::span<const cudaGraphNode_t> dependencies,
                      const cudaGraphEdgeData *edgeData = nullptr);

  /// Fails unless the node is one of this graph's.
  Node &member(cudaGraphNode_t handle) const;

  /// The copy of `original` here or in a nested graph, or null.
  Node *findCopy(const Node &original) const;

  std::shared_ptr<Graph> clone() const;

  /// Memory and conditions can belong to only one graph that the program holds.
  bool isCopyable() const { return !hasMemoryNodes() && conditions.empty(); }
  std::shared_ptr<Graph> cloneForProgram() const;

  /// Each node after those that it depends on. Fails if there is a cycle.
  std::vector<const Node *> sorted() const;

  /// Arranges for the nodes to run after `before`, and returns the task that ends them all.
  TaskPtr schedule(const Tasks &before) const;

  /// Visits this graph, and every graph nested in it.
  template <class Visit> void forEachGraph(const Visit &visit) const;

  /// Allocation and free nodes tie a graph to addresses, so much that would copy it is refused.
  bool hasMemoryNodes() const;

  std::vector<std::shared_ptr<Node>> nodes;
  std::map<std::shared_ptr<UserObject>, unsigned> userObjects;
  std::vector<std::shared_ptr<Condition>> conditions;
  std::weak_ptr<const Object> executable; ///< The latest one made from it.
};

struct EmptyNode : Operation {
  static constexpr auto nodeType = cudaGraphNodeTypeEmpty;
  EmptyNode() : Operation(nodeType) {}
  TaskPtr schedule(const Tasks &before) const override {
    return context().scheduler.add(nullptr, before);
  }
};

/// An operation with graphs inside. The program edits those in place, so a clone needs its own.
struct Nesting : Operation {
  using Operation::Operation;

  template <class Self> static OperationPtr cloneWithBodies(const Self &self) {
    auto copy = std::make_shared<Self>(self);
    for (std::shared_ptr<Graph> &body : copy->bodies)
      body = body->clone();
    return copy;
  }

  std::vector<std::shared_ptr<Graph>> bodies;
};

struct ChildGraph : Nesting {
  static constexpr auto nodeType = cudaGraphNodeTypeGraph;
  explicit ChildGraph(const cudaChildGraphNodeParams &params);
  TaskPtr schedule(const Tasks &before) const override { return bodies[0]->schedule(before); }
  OperationPtr clone() const override { return cloneWithBodies(*this); }
};

/// Makes the node's empty bodies, and tells the program of them through `params`.
OperationPtr makeConditional(cudaConditionalNodeParams &params);

inline std::span<const std::shared_ptr<Graph>> bodiesOf(const Node &node) {
  if (const auto *nesting = dynamic_cast<const Nesting *>(node.operation.get()))
    return nesting->bodies;
  return {};
}

template <class Visit> void Graph::forEachGraph(const Visit &visit) const {
  visit(*this);
  for (const auto &node : nodes)
    for (const auto &body : bodiesOf(*node))
      body->forEachGraph(visit);
}

/// A clone of a graph as it was when instantiated.
struct Executable : Object {
  static constexpr cudaError_t invalidHandle = cudaErrorInvalidValue;

  /// Its copy of a node of the graph that it was made from.
  Node &copyOf(cudaGraphNode_t original) const {
    return deref(graph->findCopy(lookUp<Node>(original)));
  }

  std::shared_ptr<Graph> graph;
  unsigned long long flags = 0;
  TaskPtr lastLaunch;
};

/// Gives a node of an executable another operation, if CUDA allows that change.
void updateNode(Node &node, OperationPtr operation);

} // namespace warpcc::cpu
