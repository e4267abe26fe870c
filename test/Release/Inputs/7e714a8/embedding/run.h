/* Runs the only kernel of a bundle on eight numbers, and prints them. */

#pragma once

#include <kernel-runtime/Runtime.h>
#include <stdio.h>

static int runOnEightNumbers(KernelBytes bundle) {
  int32_t numbers[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  KernelDevice device = NULL;
  KernelProgram program = NULL;
  KernelFunction function = NULL;
  KernelArgument argument = {0};

  KernelStatus status = kernelDeviceCreate(NULL, &device);
  if (!status)
    status = kernelProgramLoad(device, bundle, &program);
  if (!status)
    status = kernelProgramFind(program, NULL, &function);
  if (!status)
    status =
        kernelBufferCreate(device, sizeof numbers, numbers, &argument.buffer);
  if (!status)
    status = kernelLaunch(function, 2, 1, 1, &argument, 1);
  if (!status)
    status = kernelBufferRead(argument.buffer, 0, sizeof numbers, numbers);
  kernelDeviceDestroy(device);

  for (int i = 0; i < 8 && !status; ++i)
    printf(i < 7 ? "%d " : "%d\n", numbers[i]);
  return kernelStatusReport(status);
}
