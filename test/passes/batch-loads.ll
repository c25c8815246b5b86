; The loads of a strided loop are batched only if no store in the loop may alias them.
; RUN: %warpcc-opt %s batch-loads | FileCheck %s

; CHECK-LABEL: ; function no_store{{$}}
; CHECK: load float
; CHECK: load float
; CHECK: load float
; CHECK: load float
; CHECK: load float
define float @no_store(ptr addrspace(1) %input, i32 %count, i32 %step) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %next_sum, %loop ]
  %address = getelementptr inbounds float, ptr addrspace(1) %input, i32 %index
  %value = load float, ptr addrspace(1) %address
  %next_sum = fadd float %sum, %value
  %next = add nsw i32 %index, %step
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret float %next_sum
}

; CHECK-LABEL: ; function aliasing_store{{$}}
; CHECK: load float
; CHECK-NOT: load float
define float @aliasing_store(ptr addrspace(1) %input, i32 %count, i32 %step) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %next_sum, %loop ]
  %address = getelementptr inbounds float, ptr addrspace(1) %input, i32 %index
  %value = load float, ptr addrspace(1) %address
  %next_sum = fadd float %sum, %value
  store float %next_sum, ptr addrspace(1) %input
  %next = add nsw i32 %index, %step
  %is_below = icmp slt i32 %next, %count
  br i1 %is_below, label %loop, label %exit
exit:
  ret float %next_sum
}
