# Functions that the CPU target lacks. Left undefined, they would come from NVIDIA's libraries. So
# each is defined at an address that no call can reach, and a program that calls one fails to link,
# with any linker and whichever compiler built the caller. GNU ld names the function, the caller's
# source line and the section, whose name is therefore the message.

.macro forbid message, names:vararg
  .section "\message", "ax", @progbits
  .irp name, \names
    .weak \name
    .hidden \name
    .set \name, . + (1 << 60)
  .endr
  ud2
.endm

.macro refuse names:vararg
  forbid "[not supported by warpcc --cpu]", \names
.endm

# The rest of the runtime API, and the driver API.
.include "Missing.s"

# What only CUDA 12 has.
refuse cudaLaunchCooperativeKernelMultiDevice, cudaSetDoubleForDevice, cudaSetDoubleForHost
refuse cudaSignalExternalSemaphoresAsync_v2, cudaWaitExternalSemaphoresAsync_v2

# The binary libraries, by the calls that no user of theirs can avoid.
refuse cublasCreate_v2, cublasInit, cublasLtCreate, cublasXtCreate, cudnnCreate, curandCreateGenerator
refuse cufftCreate, cufftPlan1d, cufftPlan2d, cufftPlan3d, cufftPlanMany, cusparseCreate
refuse cusolverDnCreate, cusolverSpCreate, ncclCommInitAll, ncclCommInitRank, nvrtcCreateProgram

# Objects for the CPU register through __warpcc_register_module, so only GPU objects call this.
forbid "[cannot mix GPU and CPU objects: build all with --cpu, or none]", __cudaRegisterFatBinary

# The group that GroupSections.cpp widens. It has to come first in the object.
.section .rodata.warpcc, "aG", @progbits, __warpcc_cpu_runtime, comdat
.byte 0
