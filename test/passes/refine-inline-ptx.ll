; Inline PTX for a read-only load becomes an invariant load.
; RUN: %warpcc-opt %s refine-inline-ptx | FileCheck %s

; CHECK-LABEL: ; function read_only_load{{$}}
; CHECK: load float, ptr addrspace(1) {{.*}} !invariant.load
define float @read_only_load(ptr %address) {
  %value = call float asm sideeffect "ld.global.nc.f32 $0, [$1];", "=f,l"(ptr %address) convergent
  ret float %value
}

; CHECK-LABEL: ; function volatile_load{{$}}
; CHECK: call float asm
define float @volatile_load(ptr %address) {
  %value = call float asm sideeffect "ld.volatile.global.f32 $0, [$1];", "=f,l"(ptr %address) convergent
  ret float %value
}
