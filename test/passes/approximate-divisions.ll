; -prec-div=false applies to float divisions only.
; RUN: %warpcc-opt %s approximate-divisions | FileCheck %s

; CHECK-LABEL: ; function divide_float{{$}}
; CHECK: @llvm.nvvm.div.full
define float @divide_float(float %dividend, float %divisor) {
  %quotient = fdiv float %dividend, %divisor
  ret float %quotient
}

; CHECK-LABEL: ; function divide_double{{$}}
; CHECK: fdiv double
define double @divide_double(double %dividend, double %divisor) {
  %quotient = fdiv double %dividend, %divisor
  ret double %quotient
}
