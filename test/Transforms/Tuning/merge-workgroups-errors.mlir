// RUN: kernel-opt %s --verify-diagnostics --kernel-merge-workgroups=profile=abacus
// RUN: kernel-opt %s --kernel-merge-workgroups=profile=nvidia -o /dev/null

// expected-error @+1 {{there is no profile 'abacus'}}
kernel.func @any() workgroup_size [64, 1, 1] { kernel.return }
