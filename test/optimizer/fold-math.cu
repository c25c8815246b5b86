// RUN: %warpcc -ptx %s -o - | FileCheck %s

// CHECK-LABEL: .entry _Z9constants
// CHECK-NOT: {{fma|mul|ex2|call}}
// CHECK-DAG: st.global.b64 {{.*}}, 4614256656552045848;
// CHECK-DAG: st.global.b64 {{.*}}, 4621819117588971520;
// CHECK-DAG: st.global.b32 {{.*}}, 1124073472;
__global__ void constants(double *wide, float *narrow) {
  wide[0] = acos(-1.0);
  wide[1] = log2(2 * pow(8.0, 3.0));
  *narrow = powf(2, 7);
}

// A subnormal result is left to the GPU.
// CHECK-LABEL: .entry _Z4tiny
// CHECK: ex2.approx
__global__ void tiny(float *result) { *result = expf(-100); }
