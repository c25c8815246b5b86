// The toolkit's texture and surface functions all call one compiler builtin, naming the operation
// with a string. Here that becomes a call to an undefined function that also describes the element
// type; the compiler turns it into PTX.
#pragma once

template <class T> __device__ auto __warpcc_channel(T *, int) -> decltype(T::x);
template <class T> __device__ T __warpcc_channel(T *, long);

template <class T, class Channel = decltype(__warpcc_channel((T *)0, 0))> struct __warpcc_texel {
  enum {
    channels = sizeof(T) / sizeof(Channel),
    channelBytes = sizeof(Channel),
    ptxType = __is_floating_point(Channel) ? 'f'
              : __is_signed(Channel)       ? 's'
                                           : 'u'
  };
};

template <class... Operands>
__device__ void __warpcc_texture(const char *operation, int channels, int channelBytes, int ptxType,
                                 Operands...);

#define __nv_tex_surf_handler(operation, texel, ...)                                               \
  __warpcc_texture(operation, __warpcc_texel<__typeof__(*(texel))>::channels,                      \
                   __warpcc_texel<__typeof__(*(texel))>::channelBytes,                             \
                   __warpcc_texel<__typeof__(*(texel))>::ptxType, texel, __VA_ARGS__)
