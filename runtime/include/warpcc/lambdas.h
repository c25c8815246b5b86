// nvcc's traits for extended lambdas. The compiler knows the two tags, and gives the answer.
#pragma once

struct __warpcc_device_lambda;
struct __warpcc_host_device_lambda;

template <class Kind, class T> struct __warpcc_is_lambda {
  static constexpr bool value = __builtin_is_virtual_base_of(Kind, T);
};

#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  (__warpcc_is_lambda<__warpcc_device_lambda, __VA_ARGS__>::value)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (__warpcc_is_lambda<__warpcc_host_device_lambda, __VA_ARGS__>::value)

// The host sees each device lambda as it is, with or without a trailing return type.
#define __nv_is_extended_device_lambda_with_preserved_return_type                                  \
  __nv_is_extended_device_lambda_closure_type
