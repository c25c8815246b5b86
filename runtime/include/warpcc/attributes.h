// Function attributes that Clang would drop. Those that matter reach the IR as annotations.
#pragma once

#undef __maxnreg__
#define __maxnreg__(count) __attribute__((annotate("nvvm.maxnreg", count)))
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("nvvm.cluster_dim", ##__VA_ARGS__)))
#undef __inline_hint__
#define __inline_hint__
#undef __local_maxnreg__
#define __local_maxnreg__(count)
#undef __nv_pure__
#define __nv_pure__ __attribute__((pure))
#define __nv_register_params__

// clang-format off
#undef __block_size__
#define __block_size__(...) _Pragma("GCC error \"warpcc does not support __block_size__; give the block's size at the launch, and use __launch_bounds__ and __cluster_dims__\"")
// clang-format on
