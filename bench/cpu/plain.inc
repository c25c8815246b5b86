// The kernels whose threads share nothing, so that each also serves as the body of a host loop.

KERNEL(axpy) {
  if (X < n)
    out[X] = 2 * a[X] + b[X];
}

KERNEL(stencil) {
  int i = Y * n + X;
  if (X > 0 && Y > 0 && X < n - 1 && Y < n - 1)
    out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

KERNEL(naiveProduct) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[Y * n + k] * b[k * n + X];
  out[Y * n + X] = sum;
}

KERNEL(bodies) {
  float x = a[X], y = b[X], pull = 0;
  for (int j = 0; j < n; ++j) {
    float dx = a[j] - x, dy = b[j] - y, inverse = rsqrtf(dx * dx + dy * dy + 0.01f);
    pull += (dx * dx + dy) * inverse * inverse * inverse;
  }
  out[X] = pull;
}

KERNEL(mandelbrot) {
  float cx = 3.0f * X / n - 2, cy = 3.0f * Y / n - 1.5f, x = 0, y = 0;
  int turns = 0;
  for (; turns < 256 && x * x + y * y < 4; ++turns) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[Y * n + X] = turns;
}

KERNEL(transcendental) {
  if (X < n)
    out[X] = expf(-a[X]) * logf(b[X] + 1) + sqrtf(a[X]);
}

KERNEL(gather) {
  if (X < n)
    out[X] = b[(int)(a[X] * n)];
}
