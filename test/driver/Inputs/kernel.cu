__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }

void launchScale(float *values) { scale<<<1, 32>>>(values, 2); }
