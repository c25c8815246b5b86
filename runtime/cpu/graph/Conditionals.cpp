// If, while and switch nodes. Which body runs is known only when the node's turn comes, so the
// node's task schedules that body and waits for it.
#include "runtime/cpu/graph/Graph.h"

using namespace warpcc::cpu;

namespace {

struct Conditional : Nesting {
  Conditional() : Nesting(cudaGraphNodeTypeConditional) {}

  OperationPtr clone() const override { return cloneWithBodies(*this); }

  cudaError_t run() const override {
    Context &state = context();
    const std::lock_guard lock(state.mutex);
    do {
      const unsigned value = condition->value;
      const size_t chosen = kind == cudaGraphCondTypeSwitch ? value : value == 0;
      if (chosen >= bodies.size())
        break;
      state.scheduler.wait(bodies[chosen]->schedule({}));
    } while (kind == cudaGraphCondTypeWhile && !state.scheduler.hasFaulted());
    return cudaSuccess;
  }

  cudaGraphConditionalNodeType kind = cudaGraphCondTypeIf;
  std::shared_ptr<Condition> condition;
  std::vector<cudaGraph_t> bodyHandles;
};

} // namespace

OperationPtr warpcc::cpu::makeConditional(cudaConditionalNodeParams &params) {
  auto node = std::make_shared<Conditional>();
  node->kind = params.type;
  node->condition = share(lookUp<Condition>(reinterpret_cast<void *>(params.handle)));
  require(params.size > 0 && !node->condition->hasNode &&
          (params.type == cudaGraphCondTypeSwitch ||
           (params.type == cudaGraphCondTypeIf && params.size <= 2) ||
           (params.type == cudaGraphCondTypeWhile && params.size == 1)));
  node->condition->hasNode = true;
  while (node->bodies.size() < params.size)
    node->bodyHandles.push_back(
        node->bodies.emplace_back(std::make_shared<Graph>())->handle<cudaGraph_t>());
  params.phGraph_out = node->bodyHandles.data();
  return node;
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned valueAtLaunch, unsigned flags) {
  return apiCall([&] {
    require(handle && flags <= cudaGraphCondAssignDefault);
    Condition &condition =
        *lookUp<Graph>(graph).conditions.emplace_back(std::make_shared<Condition>());
    if (flags == cudaGraphCondAssignDefault)
      condition.valueAtLaunch = valueAtLaunch;
    *handle = condition.handle<cudaGraphConditionalHandle>();
  });
}

/// The device function cudaGraphSetConditional.
WARPCC_EXPORT void __warpcc_cudaGraphSetConditional(cudaGraphConditionalHandle handle,
                                                    unsigned value) {
  static_cast<Condition *>(reinterpret_cast<Object *>(handle))->value = value;
}
