/* The first call of each family that ascsim lacks. A program that makes one does not compile, and is told why. */
#pragma once

#ifdef __cplusplus
#define ASCSIM_REFUSED(call, why) int call(...) __attribute__((error("ascsim does not support " #call ": " why)))

ASCSIM_REFUSED(aclrtBinaryLoadFromData,
               "it runs no device binaries; launch the kernel by its name, with triple angle brackets");
ASCSIM_REFUSED(aclrtBinaryLoadFromFile,
               "it runs no device binaries; launch the kernel by its name, with triple angle brackets");
ASCSIM_REFUSED(aclrtLaunchKernel,
               "it runs no device binaries; launch the kernel by its name, with triple angle brackets");
ASCSIM_REFUSED(aclrtLaunchKernelWithArgsArray,
               "it runs no device binaries; launch the kernel by its name, with triple angle brackets");
ASCSIM_REFUSED(aclrtcCreateProg, "it compiles no kernels at run time; build them with ascsim cc");
ASCSIM_REFUSED(aclCreateTensor, "it has none of the vendor's operators; launch a kernel of your own");
ASCSIM_REFUSED(aclCreateDataBuffer, "it has none of the vendor's operators; launch a kernel of your own");
ASCSIM_REFUSED(aclopExecuteV2, "it has none of the vendor's operators; launch a kernel of your own");
ASCSIM_REFUSED(aclmdlLoadFromFile, "it runs no models; launch a kernel of your own");
ASCSIM_REFUSED(aclmdlRICaptureBegin, "it captures no graphs; make the launches each time");
ASCSIM_REFUSED(aclrtHostRegister, "kernels cannot reach host memory; copy to memory of aclrtMalloc");
ASCSIM_REFUSED(aclrtLaunchCallback, "streams run no host code; synchronise, and then call the function");
ASCSIM_REFUSED(aclrtLaunchHostFunc, "streams run no host code; synchronise, and then call the function");
ASCSIM_REFUSED(aclrtCreateNotify, "streams are ordered by events only; use aclrtStreamWaitEvent");

#undef ASCSIM_REFUSED
#endif
