// The assignment step of k-means: each point looks for its nearest centre.
#include "../harness.h"

__host__ __device__ float squaredDistance(const float *a, const float *b, int features) {
  float sum = 0;
  for (int k = 0; k < features; ++k)
    sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

__global__ void assign(int *labels, const float *points, const float *centres, int count,
                       int clusters, int features) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  float nearest = INFINITY;
  for (int cluster = 0; cluster < clusters; ++cluster) {
    float distance = squaredDistance(points + i * features, centres + cluster * features, features);
    if (distance < nearest) {
      nearest = distance;
      labels[i] = cluster;
    }
  }
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int count = harness.size(300'000, 300), clusters = harness.size(40, 7),
      features = harness.size(20, 6);
  auto points = harness.randomFloats(count * features),
       centres = harness.randomFloats(clusters * features);
  bench::Buffer<int> labels(count);
  harness.repeat([&] {
    assign<<<bench::blocksFor(count, 256), 256>>>(labels, points, centres, count, clusters,
                                                  features);
  });
  labels.download();
  harness.sample(count, [&](size_t i) {
    auto distanceTo = [&](int cluster) {
      return squaredDistance(&points.host[i * features], &centres.host[cluster * features],
                             features);
    };
    CHECK(labels.host[i] >= 0 && labels.host[i] < clusters);
    for (int cluster = 0; cluster < clusters; ++cluster)
      CHECK(distanceTo(labels.host[i]) <= distanceTo(cluster) + 1e-4f);
  });
}
