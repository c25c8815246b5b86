// Streams, events, graphs and the like. A handle is the object's address, checked before each use.
#pragma once

#include "runtime/cpu/api/Cuda.h"

#include <memory>
#include <unordered_map>
#include <unordered_set>

namespace warpcc::cpu {

/// Its handle is valid for as long as it exists. Objects are made and destroyed under the lock.
class Object : public std::enable_shared_from_this<Object> {
public:
  Object();
  Object(const Object &) = delete;
  Object &operator=(const Object &) = delete;
  virtual ~Object();

  template <class Handle> Handle handle() const {
    return reinterpret_cast<Handle>(const_cast<Object *>(this));
  }
};

template <class T> std::shared_ptr<T> share(T &object) {
  return std::static_pointer_cast<T>(object.shared_from_this());
}

class Handles {
public:
  template <class T> T &get(const void *handle, cudaError_t invalid = T::invalidHandle) const {
    auto *object = static_cast<Object *>(const_cast<void *>(handle));
    T *found = alive.contains(object) ? dynamic_cast<T *>(object) : nullptr;
    require(found != nullptr, invalid);
    return *found;
  }

  /// Gives `object` to the program, which holds it until it calls `destroy`.
  template <class Handle> void publish(Handle *handle, const std::shared_ptr<Object> &object) {
    deref(handle) = object->handle<Handle>();
    published.emplace(object.get(), object);
  }

  template <class T> void destroy(const void *handle) {
    require(!published.extract(&get<T>(handle)).empty(), T::invalidHandle);
  }

  void destroyAll() { published.clear(); }

private:
  friend Object;
  std::unordered_set<const Object *> alive;
  std::unordered_map<const Object *, std::shared_ptr<Object>> published;
};

} // namespace warpcc::cpu
