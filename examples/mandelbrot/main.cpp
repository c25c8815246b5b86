// Draws the Mandelbrot set into a PPM image. This file is plain C++; the kernel is in render.cu.
//
//   make && ./mandelbrot picture.ppm
#include "render.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

static bool writeImage(const char *path, const View &view, const std::vector<int> &steps) {
  std::ofstream image(path, std::ios::binary);
  image << "P6\n" << view.width << ' ' << view.height << "\n255\n";
  for (int count : steps) {
    double shade = count == view.maxSteps ? 0 : double(count) / view.maxSteps;
    for (double gamma : {0.8, 0.5, 0.25})
      image.put(char(int(255 * std::pow(shade, gamma))));
  }
  image.close();
  return image.good();
}

int main(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  const View view{900, 720, -2.2F, 1.2F, 1 / 300.0F, 500};
  std::vector<int> steps = render(view);

  // The set's area is about 1.507, and points that escape late add a little.
  double area = std::count(steps.begin(), steps.end(), view.maxSteps) * view.scale * view.scale;
  if (area < 1.5 || area > 1.53) {
    std::fprintf(stderr, "the picture is wrong: the set's area came to %.3f\n", area);
    return 1;
  }
  if (!writeImage(path, view, steps)) {
    std::perror(path);
    return 1;
  }
  std::printf("wrote %s; the set's area is about %.1f\n", path, area);
}
