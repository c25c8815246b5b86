// flags: -arch=sm_90
// Conversions of inline PTX round, saturate and treat NaN as the hardware does.
#include "edges.h"

// clang-format off
PTX1(0xbfb7fa76, F32, F64, "cvt.rn.f32.f64");
PTX1(0xfd1cfd81, H16, F32, "cvt.rn.f16.f32");
PTX1(0xd490991b, H16, F32, "cvt.rn.bf16.f32");
PTX1(0xea9f7098, F32, I32, "cvt.rn.f32.s32");
PTX1(0x2eb75a27, F32, I64, "cvt.rn.f32.u64");
PTX1(0x4b82c844, F64, I64, "cvt.rn.f64.s64");
PTX1(0x7e8fad9f, H16, I32, "cvt.rn.f16.s32");
PTX1(0x29422195, I32, F32, "cvt.rni.s32.f32");
PTX1(0x8ff9ae3e, I64, F64, "cvt.rni.u64.f64");
PTX1(0xf81af078, F32, F32, "cvt.rni.f32.f32");
PTX1(0x67fe6197, F32, F64, "cvt.rz.f32.f64");
PTX1(0x13c1f529, H16, F32, "cvt.rz.f16.f32");
PTX1(0xe59d66d0, H16, F32, "cvt.rz.bf16.f32");
PTX1(0x3ba64826, F32, I32, "cvt.rz.f32.s32");
PTX1(0xa38aec4c, F32, I64, "cvt.rz.f32.u64");
PTX1(0xf4709e88, F64, I64, "cvt.rz.f64.s64");
PTX1(0x76464026, H16, I32, "cvt.rz.f16.s32");
PTX1(0x3ad0dd2c, I32, F32, "cvt.rzi.s32.f32");
PTX1(0xadf39240, I64, F64, "cvt.rzi.u64.f64");
PTX1(0x68040c40, F32, F32, "cvt.rzi.f32.f32");
PTX1(0xf3b8269a, F32, F64, "cvt.rm.f32.f64");
PTX1(0x0d48ff11, H16, F32, "cvt.rm.f16.f32");
PTX1(0xa34c04a0, H16, F32, "cvt.rm.bf16.f32");
PTX1(0x9dcda8e8, F32, I32, "cvt.rm.f32.s32");
PTX1(0xa38aec4c, F32, I64, "cvt.rm.f32.u64");
PTX1(0xc658051f, F64, I64, "cvt.rm.f64.s64");
PTX1(0x8d5e37f3, H16, I32, "cvt.rm.f16.s32");
PTX1(0xff646aa6, I32, F32, "cvt.rmi.s32.f32");
PTX1(0xadf39240, I64, F64, "cvt.rmi.u64.f64");
PTX1(0x00648077, F32, F32, "cvt.rmi.f32.f32");
PTX1(0xba1a20d5, F32, F64, "cvt.rp.f32.f64");
PTX1(0x386a4a3e, H16, F32, "cvt.rp.f16.f32");
PTX1(0xe49c1c1f, H16, F32, "cvt.rp.bf16.f32");
PTX1(0x3052b614, F32, I32, "cvt.rp.f32.s32");
PTX1(0x18314523, F32, I64, "cvt.rp.f32.u64");
PTX1(0xe73789d3, F64, I64, "cvt.rp.f64.s64");
PTX1(0x12e9eba2, H16, I32, "cvt.rp.f16.s32");
PTX1(0xc7f4a2bd, I32, F32, "cvt.rpi.s32.f32");
PTX1(0xfc9c4640, I64, F64, "cvt.rpi.u64.f64");
PTX1(0x4d2acc05, F32, F32, "cvt.rpi.f32.f32");
PTX1(0xc4da20fd, F16, F64, "cvt.rn.f16.f64");
PTX1(0x4c1f5cc0, BF16, F64, "cvt.rn.bf16.f64");
PTX1(0xf57ac92d, H16, I64, "cvt.rn.bf16.s64");
PTX1(0xc0a83773, F32, F64, "cvt.rn.ftz.f32.f64");
PTX1(0xe96b92b0, F64, F32, "cvt.ftz.f64.f32");
PTX1(0x5bb0b48d, F32, H16, "cvt.f32.f16");
PTX1(0xc471153f, F32, H16, "cvt.f32.bf16");
PTX1(0x8e28763b, H16, H16, "cvt.f16.bf16");
PTX1(0x16a7538c, H16, H16, "cvt.bf16.f16");
PTX1(0xe2d83d85, F32, F32, "cvt.sat.f32.f32");
PTX1(0xf3442fef, I32, F32, "cvt.rpi.ftz.s32.f32");
PTX1(0xe68a1bf5, I32, F32, "cvt.rzi.u32.f32");
PTX1(0x47cd9e20, I32, F64, "cvt.rzi.s32.f64");
PTX1(0xa70340e6, I32, F64, "cvt.rzi.u32.f64");
PTX1(0xf4c2b541, I64, F32, "cvt.rzi.s64.f32");
PTX1(0x17415445, I64, F32, "cvt.rzi.u64.f32");
PTX1(0xc6ec7e74, I16, F32, "cvt.rzi.s16.f32");
PTX1(0xd976b47d, I16, F64, "cvt.rzi.u16.f64");
PTX1(0xfecb8136, I16, H16, "cvt.rzi.s8.f16");
PTX1(0x082e7da6, I32, H16, "cvt.rni.s32.f16");
PTX1(0x78b6dcfa, I64, H16, "cvt.rzi.s64.bf16");
PTX1(0x4c34fb2c, H16, H16, "cvt.rmi.f16.f16");
PTX1(0xb9d76afe, H16, F32, "cvt.rn.relu.f16.f32");
PTX1(0x68a54668, H16, F32, "cvt.rn.satfinite.f16.f32");
PTX2(0xca0928df, H16x2, F32, F32, "cvt.rn.f16x2.f32");
PTX2(0x5f73e366, H16x2, F32, F32, "cvt.rz.relu.bf16x2.f32");
PTX(0xfb9d76ed, F32, F32, None, None, ".reg .b32 t; cvt.rna.tf32.f32 t, %1; mov.b32 %0, t;");
PTX1(0x333faa56, I32, F32, "cvt.rn.tf32.f32");
PTX2(0x5c6087ab, I16, F32, F32, "cvt.rn.satfinite.e4m3x2.f32");
PTX2(0x84b6a9a5, I16, F32, F32, "cvt.rn.satfinite.e5m2x2.f32");
PTX1(0x3f4d489a, I16, H16x2, "cvt.rn.satfinite.e4m3x2.f16x2");
PTX1(0x99cff24e, H16x2, H16, "cvt.rn.f16x2.e4m3x2");
PTX1(0x0274243b, H16x2, H16, "cvt.rn.f16x2.e5m2x2");
// clang-format on

int main(int argc, char **argv) { return checkEdgeCases(argc, argv); }
