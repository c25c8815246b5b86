; A load gets an address space only if all of its possible addresses are in that space.
; RUN: %warpcc-opt %s finalize-spaces | FileCheck %s
; RUN: %warpcc-opt %s infer-spaces | FileCheck %s

; CHECK-LABEL: ; function same_space{{$}}
; CHECK: load i32, ptr addrspace(3)
define i32 @same_space(i1 %condition, ptr addrspace(3) %shared, ptr addrspace(3) %other) {
  %first = addrspacecast ptr addrspace(3) %shared to ptr
  %second = addrspacecast ptr addrspace(3) %other to ptr
  %address = select i1 %condition, ptr %first, ptr %second
  %value = load i32, ptr %address
  ret i32 %value
}

; CHECK-LABEL: ; function different_spaces{{$}}
; CHECK: load i32, ptr %address
define i32 @different_spaces(i1 %condition, ptr addrspace(3) %shared, ptr addrspace(1) %other) {
  %first = addrspacecast ptr addrspace(3) %shared to ptr
  %second = addrspacecast ptr addrspace(1) %other to ptr
  %address = select i1 %condition, ptr %first, ptr %second
  %value = load i32, ptr %address
  ret i32 %value
}
