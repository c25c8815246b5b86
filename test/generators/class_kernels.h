// The classes, functions and launches of the programs that class_kernels.py prints.
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

#define HOST_DEVICE __host__ __device__

constexpr int tile_words = 4, max_block_size = 1024, thread_count = 2048, input_count = 4096;

/// What one thread can reach. On the device, `tile` is shared memory and `input` is global.
struct Environment {
  unsigned *tile;
  const unsigned *input;
  /// Any byte values, which are true unless they are zero.
  const bool *flags;
  int thread;
};

/// A hash of every construction and destruction, in their order.
struct Trace {
  unsigned hash = 1;
  HOST_DEVICE void record(unsigned event) { hash = hash * 31 + event; }
};

/// Owns its value until it is moved from.
struct Handle {
  Trace *trace;
  unsigned value;
  HOST_DEVICE Handle(Trace &owner, unsigned initial) : trace(&owner), value(initial) {}
  HOST_DEVICE Handle(const Handle &other) : trace(other.trace), value(other.value + 1) {}
  HOST_DEVICE Handle(Handle &&other) noexcept : trace(other.trace), value(other.value) {
    other.trace = nullptr;
  }
  HOST_DEVICE ~Handle() {
    if (trace)
      trace->record(value);
  }
  HOST_DEVICE unsigned &get() { return value; }
};

/// Points into itself, so a copy of its bytes is no copy of it.
struct SmallBuffer {
  unsigned words[3];
  unsigned index, *cursor;
  HOST_DEVICE SmallBuffer(Trace &, unsigned initial)
      : words{initial, initial * 3, 7}, index(initial % 3), cursor(words + index) {}
  HOST_DEVICE SmallBuffer(const SmallBuffer &other)
      : words{other.words[0], other.words[1], other.words[2]}, index(other.index),
        cursor(words + index) {}
  HOST_DEVICE unsigned &get() { return *cursor; }
};

struct Plain {
  char tag = 1;
  unsigned value;
  HOST_DEVICE Plain(Trace &, unsigned initial) : value(initial) {}
  HOST_DEVICE unsigned &get() { return value; }
};

struct Operation {
  HOST_DEVICE virtual unsigned apply(unsigned value) const { return value + 5; }
};
struct Scale : Plain, Operation {
  using Plain::Plain;
  HOST_DEVICE unsigned apply(unsigned factor) const override { return value * factor; }
};

template <class T> HOST_DEVICE T &&as_rvalue(T &object) { return static_cast<T &&>(object); }
template <class T> HOST_DEVICE unsigned consume(T object, unsigned amount) {
  object.get() += amount;
  T owner(as_rvalue(object));
  return owner.get();
}
template <class T> HOST_DEVICE __noinline__ unsigned consume_in_call(T object, unsigned amount) {
  return consume(as_rvalue(object), amount);
}
template <class T> HOST_DEVICE __noinline__ T create_in_call(Trace &trace, unsigned value) {
  T object(trace, value);
  return as_rvalue(object);
}
template <class Function> HOST_DEVICE unsigned invoke_twice(Function function, unsigned value) {
  return function(function(value));
}
template <class Function>
HOST_DEVICE __noinline__ unsigned invoke_in_call(Function function, unsigned value) {
  return function(value);
}
HOST_DEVICE inline unsigned select_present(bool is_present, const unsigned &value) {
  return is_present ? value : 11;
}
HOST_DEVICE __noinline__ inline unsigned read_in_call(const unsigned *pointer, int index) {
  return pointer ? pointer[index] : 13;
}

HOST_DEVICE inline bool read_flag(const bool *flag) {
#ifdef __CUDA_ARCH__
  return *flag;
#else
  return *reinterpret_cast<const unsigned char *>(flag) != 0;
#endif
}

template <class Body>
__global__ void run_body(unsigned *output, const unsigned *input, const bool *flags, Body body) {
  __shared__ unsigned tile[max_block_size * tile_words];
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  output[thread] = body(Environment{tile + threadIdx.x * tile_words, input, flags, thread});
}

/// Returns whether `body` gives the host's results in blocks of each size.
template <class Body> bool test_kernel(const char *name, Body body) {
  static unsigned *input, *output;
  static bool *flags;
  if (!input) {
    cudaMallocManaged(&input, input_count * sizeof(unsigned));
    cudaMallocManaged(&output, thread_count * sizeof(unsigned));
    cudaMallocManaged(&flags, input_count);
    for (unsigned index = 0, state = 1; index < input_count; ++index) {
      input[index] = (state = state * 1664525 + 1013904223) >> 7;
      memset(flags + index, state >> 31 ? state >> 20 : 0, 1);
    }
  }
  std::vector<unsigned> expected(thread_count);
  for (int thread = 0; thread < thread_count; ++thread) {
    unsigned tile[tile_words];
    expected[thread] = body(Environment{tile, input, flags, thread});
  }
  bool is_correct = true;
  for (int block_size : {64, max_block_size}) {
    cudaMemset(output, 0, thread_count * sizeof(unsigned));
    run_body<<<thread_count / block_size, block_size>>>(output, input, flags, body);
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess)
      status = cudaDeviceSynchronize();
    if (status == cudaSuccess && !memcmp(output, expected.data(), thread_count * sizeof(unsigned)))
      continue;
    printf("%s: block size %d: %s\n", name, block_size,
           status == cudaSuccess ? "mismatch" : cudaGetErrorName(status));
    is_correct = false;
  }
  return is_correct;
}
