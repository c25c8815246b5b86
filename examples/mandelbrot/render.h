#pragma once

#include <vector>

/// A picture of the complex plane. Its square pixels are `scale` wide.
struct View {
  int width, height;
  float left, top, scale;
  int maxSteps;
};

/// For each pixel, row by row, the steps that its point takes to escape, or `maxSteps`.
std::vector<int> render(const View &view);
