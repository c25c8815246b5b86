; pow is folded only where one operation gives the correctly rounded result.
; RUN: %warpcc-opt %s fold-math | FileCheck %s

declare float @__nv_powf(float, float)

; CHECK-LABEL: ; function square{{$}}
; CHECK: fmul float %base, %base
define float @square(float %base) {
  %power = call float @__nv_powf(float %base, float 2.0)
  ret float %power
}

; CHECK-LABEL: ; function cube{{$}}
; CHECK: call float @__nv_powf
define float @cube(float %base) {
  %power = call float @__nv_powf(float %base, float 3.0)
  ret float %power
}
