// A process may hold several copies of this runtime: a plugin opened with dlopen does not see the
// executable's, and a library may hide its symbols. The copies find one another through an ELF
// note, which no linker option hides, and all work on the first one's Context.
#include "runtime/cpu/api/Context.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstring>

namespace warpcc::cpu {
namespace {

/// The note's descriptor is the distance from itself to this copy's `ownContext`.
struct Note {
  Elf64_Nhdr header;
  char owner[8];
  int32_t distance;
};

asm(R"(.pushsection .note.warpcc, "a", @note
       .balign 4
       .long 7, 4, 1
       .ascii "warpcc\0\0"
       .long warpcc_own_context - .
       .popsection)");

ThreadState &threadState() {
  static constinit thread_local ThreadState state;
  return state;
}

/// The context's threads and tables refer to the code of every copy that has used it.
void keepLoaded() {
  Dl_info self;
  link_map *map = nullptr;
  if (dladdr1(reinterpret_cast<void *>(&keepLoaded), &self, reinterpret_cast<void **>(&map),
              RTLD_DL_LINKMAP) &&
      *map->l_name)
    dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

using ContextSlot = Context *;

int findContext(dl_phdr_info *image, size_t, void *result) {
  for (const Elf64_Phdr &segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE)
      continue;
    const size_t alignment = std::max<size_t>(segment.p_align, 4);
    for (size_t at = 0; at + sizeof(Note) <= segment.p_memsz;) {
      auto *note = reinterpret_cast<Note *>(image->dlpi_addr + segment.p_vaddr + at);
      if (note->header.n_namesz == sizeof "warpcc" && std::strcmp(note->owner, "warpcc") == 0) {
        char *slot = reinterpret_cast<char *>(&note->distance) + note->distance;
        if (Context *existing = *reinterpret_cast<ContextSlot *>(slot)) {
          *static_cast<ContextSlot *>(result) = existing;
          return 1;
        }
      }
      at += roundUp(roundUp(sizeof note->header + note->header.n_namesz, alignment) +
                        note->header.n_descsz,
                    alignment);
    }
  }
  return 0;
}

} // namespace

[[gnu::used]] ContextSlot ownContext asm("warpcc_own_context") = nullptr;

Context &context() {
  // Each copy first gets here from a module's constructor, and the loader runs those one by one.
  static Context &shared = *[] {
    keepLoaded();
    Context *found = nullptr;
    if (!dl_iterate_phdr(findContext, static_cast<void *>(&found)))
      found = new Context{.thread = threadState};
    return ownContext = found;
  }();
  return shared;
}

cudaError_t runApiCall(Needs needs, cudaError_t (*body)(void *), void *closure) {
  Context &state = context();
  ThreadState &thread = state.thread();
  const std::lock_guard lock(state.mutex);
  ApiError error{cudaSuccess};
  try {
    if (needs == Needs::Device) {
      require(!thread.inCallback, cudaErrorNotPermitted);
      state.scheduler.failIfFaulted();
    }
    error.code = body(closure);
  } catch (const ApiError &thrown) {
    error = thrown;
  } catch (const std::bad_alloc &) {
    error.code = cudaErrorMemoryAllocation;
  }
  state.scheduler.dispatch();
  const bool failed = error.code != cudaSuccess && error.code != cudaErrorNotReady;
  if (failed)
    thread.lastError = error.code;
  if (state.observer)
    state.observer->callEnded(failed && !state.scheduler.isFault(error.code) ? &error : nullptr);
  return error.code;
}

void fail(cudaError_t code) { throw ApiError{code}; }

void fatal(const char *message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "warpcc: error: %s\n", message);
  std::_Exit(1);
}

Object::Object() { context().handles.alive.insert(this); }
Object::~Object() { context().handles.alive.erase(this); }

} // namespace warpcc::cpu
