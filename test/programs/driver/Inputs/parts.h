#pragma once

struct Shape {
  __device__ virtual int corners() const = 0;
};

struct Wide {
  unsigned char tag;
  double weight;
  short extra[5];
};

extern __device__ int counter;
extern __constant__ int table[4];
/// Holds an address in constant memory, which a kernel elsewhere cannot know.
extern __device__ const int *entry;
extern __device__ int (*operation)(int);

__device__ int twice(int value);
__device__ Wide widened(Wide value, float scale);
__device__ void reverseInBlock(int *values);
__device__ Shape *makeSquare();
__device__ int preferred();
__global__ void fill(int *values, int value);

/// Each launches a static kernel named `own`, which reads a static variable named `secret`.
int leftSecret(), rightSecret();
