// flags: -O3 -arch=sm_90 Inputs/mangling-enable-if.cpp
// targets: gpu emulate
// Templates with Trait<T>::value or std::x_v<T> in the return type must link with g++ objects in both directions.
#include <cstdio>
#include <type_traits>

template <class T> struct IsSupported : std::is_arithmetic<T> {};

// Instantiated in Inputs/mangling-enable-if.cpp.
template <class T>
typename std::enable_if<IsSupported<T>::value, T>::type add_on_host(T left, T right);
int call_square_on_device(int value);

template <class T> __global__ void square_value(T *output, T value) { *output = value * value; }

// Called from Inputs/mangling-enable-if.cpp.
template <class T> std::enable_if_t<std::is_integral_v<T>, T> square_on_device(T value) {
  T result = 0, *device_result;
  cudaMalloc(&device_result, sizeof(T));
  square_value<<<1, 1>>>(device_result, value);
  cudaMemcpy(&result, device_result, sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(device_result);
  return result;
}
template int square_on_device<int>(int);

int main() {
  int sum = add_on_host(3, 4), square = call_square_on_device(6);
  std::printf("sum = %d, expected 7; square = %d, expected 36\n", sum, square);
  return sum != 7 || square != 36;
}
