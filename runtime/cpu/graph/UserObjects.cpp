// Resources of the program's that graphs keep alive.
#include "runtime/cpu/graph/Graph.h"

#include <climits>

using namespace warpcc::cpu;

UserObject::UserObject(const cudaHostNodeParams &destructor, unsigned references)
    : destructor(std::make_shared<HostCall>(destructor)), programReferences(references) {}

UserObject::~UserObject() { context().scheduler.add(std::move(destructor), {}); }

static unsigned checkedCount(unsigned count) {
  require(count > 0 && count <= INT_MAX);
  return count;
}

static void release(UserObject &object, unsigned count) {
  require(checkedCount(count) <= object.programReferences);
  if ((object.programReferences -= count) == 0)
    context().handles.destroy<UserObject>(object.handle<cudaUserObject_t>());
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  return apiCall([&] {
    require(object && flags == cudaUserObjectNoDestructorSync);
    context().handles.publish(
        object,
        std::make_shared<UserObject>(cudaHostNodeParams{destroy, data}, checkedCount(references)));
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t handle, unsigned count) {
  return apiCall([&] {
    UserObject &object = lookUp<UserObject>(handle);
    object.programReferences += checkedCount(count);
    context().handles.publish(&handle, share(object));
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return apiCall([&] { release(lookUp<UserObject>(object), count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count,
                                      unsigned flags) {
  return apiCall([&] {
    auto &held = lookUp<Graph>(graph).userObjects;
    const std::shared_ptr<UserObject> object = share(lookUp<UserObject>(handle));
    require(flags <= cudaGraphUserObjectMove);
    if (flags == cudaGraphUserObjectMove)
      release(*object, count);
    held[object] += checkedCount(count);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return apiCall([&] {
    auto &held = lookUp<Graph>(graph).userObjects;
    const auto entry = held.find(share(lookUp<UserObject>(object)));
    require(entry != held.end() && checkedCount(count) <= entry->second);
    if ((entry->second -= count) == 0)
      held.erase(entry);
  });
}
