// The API that instantiates, updates and launches graphs.
#include "runtime/cpu/graph/Graph.h"

using namespace warpcc::cpu;

namespace {

/// The first and the last task of a launch. The first gives conditions their defaults, and both
/// keep the graph's user objects alive.
struct Bracket : Operation {
  Bracket(std::shared_ptr<Graph> graph, bool opens)
      : Operation(cudaGraphNodeTypeEmpty), graph(std::move(graph)) {
    if (opens)
      this->graph->forEachGraph([&](const Graph &each) {
        for (const auto &condition : each.conditions)
          if (condition->valueAtLaunch)
            defaulted.push_back(condition.get());
      });
  }

  cudaError_t run() const override {
    for (Condition *condition : defaulted)
      condition->value = *condition->valueAtLaunch;
    return cudaSuccess;
  }

  std::shared_ptr<Graph> graph;
  std::vector<Condition *> defaulted;
};

struct GraphLaunch : Operation {
  explicit GraphLaunch(Executable &executable)
      : Operation(cudaGraphNodeTypeGraph), executable(executable) {}

  TaskPtr schedule(const Tasks &before) const override {
    Scheduler &scheduler = context().scheduler;
    const std::shared_ptr<Graph> &graph = executable.graph;
    checkMemoryNodes();
    Tasks all = before;
    all.push_back(executable.lastLaunch);
    const TaskPtr start = scheduler.add(std::make_shared<Bracket>(graph, true), all);
    return executable.lastLaunch =
               scheduler.add(std::make_shared<Bracket>(graph, false), {graph->schedule({start})});
  }

  /// Memory may not be allocated twice, nor freed before it is allocated.
  void checkMemoryNodes() const {
    const bool freesFirst = executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
    std::vector<const void *> allocated, freed;
    executable.graph->forEachGraph([&](const Graph &graph) {
      for (const auto &node : graph.nodes) {
        if (node->operation->type == GraphAllocate::nodeType)
          allocated.push_back(node->as<GraphAllocate>().params.dptr);
        else if (node->operation->type == Release::nodeType)
          freed.push_back(node->as<Release>().allocation->base);
      }
    });
    const Memory &memory = context().memory;
    for (const void *address : allocated)
      require(freesFirst || !memory.isPublished(address));
    for (const void *address : freed)
      require(std::ranges::count(allocated, address) != 0 || memory.isPublished(address));
  }

  Executable &executable;
};

void instantiate(cudaGraphExec_t *handle, cudaGraph_t source, cudaGraphInstantiateParams &params) {
  params.errNode_out = nullptr;
  params.result_out = cudaGraphInstantiateError;
  Graph &graph = lookUp<Graph>(source);
  require(handle && params.flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
  require(!(params.flags & cudaGraphInstantiateFlagDeviceLaunch), cudaErrorNotSupported);
  require(graph.executable.expired() || graph.isCopyable(), cudaErrorNotSupported);
  graph.forEachGraph([&](const Graph &each) {
    params.result_out = cudaGraphInstantiateInvalidStructure;
    each.sorted();
    params.result_out = cudaGraphInstantiateConditionalHandleUnused;
    require(std::ranges::all_of(each.conditions, &Condition::hasNode));
  });
  auto executable = std::make_shared<Executable>();
  executable->graph = graph.clone();
  executable->flags = params.flags & ~uint64_t{cudaGraphInstantiateFlagUpload};
  graph.executable = executable;
  context().handles.publish(handle, executable);
  params.result_out = cudaGraphInstantiateSuccess;
}

cudaGraphExecUpdateResultInfo carryOver(const Graph &from, Graph &to);

/// A GPU has already encoded the shape of a copy or fill that has several rows.
bool keepsShape(const cudaExtent &from, const cudaExtent &to) {
  return from.height == to.height && from.depth == to.depth &&
         (from.width == to.width || from.height * from.depth == 1);
}

bool keepsParameters(const Node &from, const Node &to) {
  if (from.operation->type == MemcpyOperation::nodeType) {
    const MemcpyOperation &old = from.as<MemcpyOperation>(), &fresh = to.as<MemcpyOperation>();
    return keepsShape(old.bytes, fresh.bytes) && old.params.kind == fresh.params.kind;
  }
  if (from.operation->type == MemsetOperation::nodeType) {
    const cudaMemsetParams &old = from.as<MemsetOperation>().params,
                           &fresh = to.as<MemsetOperation>().params;
    return keepsShape({old.width, old.height, 1}, {fresh.width, fresh.height, 1});
  }
  return bodiesOf(from).size() == bodiesOf(to).size();
}

/// Checks that `to` may replace `from` in an executable, and lets it stand for the same node.
cudaGraphExecUpdateResultInfo carryOver(const Node &from, Node &to) {
  const std::shared_ptr<const Node> source = std::exchange(to.original, from.original).lock();
  const auto culprit = source ? source->handle<cudaGraphNode_t>() : nullptr;
  to.enabled = from.enabled;
  if (from.operation->type != to.operation->type)
    return {cudaGraphExecUpdateErrorNodeTypeChanged, culprit};
  if (!keepsParameters(from, to))
    return {cudaGraphExecUpdateErrorParametersChanged, culprit};
  cudaGraphExecUpdateResultInfo outcome{};
  for (size_t body = 0; body < bodiesOf(from).size() && !outcome.result; ++body)
    outcome = carryOver(*bodiesOf(from)[body], *bodiesOf(to)[body]);
  return outcome;
}

/// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo carryOver(const Graph &from, Graph &to) {
  if (from.nodes.size() != to.nodes.size())
    return {cudaGraphExecUpdateErrorTopologyChanged};
  std::unordered_map<const Node *, const Node *> pairs;
  for (size_t index = 0; index < from.nodes.size(); ++index)
    pairs[from.nodes[index].get()] = to.nodes[index].get();
  cudaGraphExecUpdateResultInfo outcome{};
  for (size_t index = 0; index < from.nodes.size() && !outcome.result; ++index) {
    const Node &old = *from.nodes[index];
    Node &fresh = *to.nodes[index];
    if (!std::ranges::equal(old.dependencies, fresh.dependencies,
                            [&](const Edge &a, const Edge &b) { return pairs[a.from] == b.from; }))
      return {cudaGraphExecUpdateErrorTopologyChanged,
              fresh.original.lock()->handle<cudaGraphNode_t>()};
    outcome = carryOver(old, fresh);
  }
  return outcome;
}

Node &switchableNode(cudaGraphExec_t executable, cudaGraphNode_t original) {
  Node &node = lookUp<Executable>(executable).copyOf(original);
  const cudaGraphNodeType type = node.operation->type;
  require(type == KernelLaunch::nodeType || type == MemcpyOperation::nodeType ||
          type == MemsetOperation::nodeType);
  return node;
}

} // namespace

void warpcc::cpu::updateNode(Node &node, OperationPtr operation) {
  Node replacement;
  replacement.operation = std::move(operation);
  require(carryOver(node, replacement).result == cudaGraphExecUpdateSuccess);
  node.operation = replacement.operation;
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
  return apiCall([&] { instantiate(executable, graph, deref(params)); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  cudaGraphInstantiateParams params{.flags = flags};
  return cudaGraphInstantiateWithParams(executable, graph, &params);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return apiCall([&] { context().handles.destroy<Executable>(executable); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags) {
  return apiCall([&] { deref(flags) = lookUp<Executable>(executable).flags; });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return apiCall([&] {
    lookUp<Executable>(executable);
    context().streams.get(stream).refuseCapture();
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return apiCall([&] {
    context().streams.get(stream).refuseCapture();
    submit(stream, std::make_shared<GraphLaunch>(lookUp<Executable>(executable)));
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
  return apiCall([&] {
    Executable &executable = lookUp<Executable>(handle);
    std::shared_ptr<Graph> updated = lookUp<Graph>(graph).clone();
    deref(outcome) = carryOver(*executable.graph, *updated);
    require(outcome->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    executable.graph = std::move(updated);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return apiCall([&] { switchableNode(executable, node).enabled = enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned *enabled) {
  return apiCall([&] { deref(enabled) = switchableNode(executable, node).enabled; });
}
