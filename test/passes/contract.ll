; A multiply and an add are fused only if they have the contract flag.
; RUN: %warpcc-opt %s contract | FileCheck %s

; CHECK-LABEL: ; function with_flag{{$}}
; CHECK: call float @llvm.fma.f32(float %a, float %b, float %c)
define float @with_flag(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}

; CHECK-LABEL: ; function without_flag{{$}}
; CHECK: fmul float
; CHECK: fadd float
define float @without_flag(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}
