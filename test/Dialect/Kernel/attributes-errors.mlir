// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Each attribute of ours has its places and its values, and there are no others.

// expected-error @+1 {{'kernel.cohernt' is not an attribute of the kernel dialect; did you mean 'kernel.coherent'?}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.cohernt}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.colour' is not an attribute of the kernel dialect}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.colour} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.set' takes an integer from 0 to 31, not "two"}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.set = "two"}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.set' takes an integer from 0 to 31, not 32}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.set = 32}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.binding' takes an integer from 0 to 65535, not -1}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.binding = -1}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.coherent' takes no value, not false}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.coherent = false}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.overlap_group' takes a string}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.overlap_group = 1}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.offset' belongs on a uniform}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.offset = 4}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.push_constant' belongs on a uniform}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.push_constant}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.coherent' belongs on a buffer or an image}}
kernel.func @k(%p: !kernel.ref<i32, uniform, read> {kernel.coherent}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.overlap_group' belongs on a parameter that is not 'read'}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage, read> {kernel.overlap_group = "a"}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.scratch' belongs on a buffer that is not 'read'}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage, read> {kernel.scratch}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.set' belongs on a parameter of a kernel}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.set = 1} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.set' belongs on a parameter of a kernel}}
func.func private @f(i32 {kernel.set = 1})

// -----

// expected-error @+1 {{'kernel.fused' belongs on a kernel}}
func.func private @f() -> (i32 {kernel.fused})

// -----

// expected-error @+1 {{'kernel.fused' belongs on a kernel}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.fused}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.target' belongs on a module}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.target} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.target' takes a '#kernel.target', not "nvidia"}}
module attributes {kernel.target = "nvidia"} {}

// -----

// expected-error @+1 {{'kernel.merge' belongs on a 'gpu.func'}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.merge = array<i32: 2, 1, 1>} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.subgroup_size' takes a power of two, not 24}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.subgroup_size = 24} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.vendor_id' takes an integer from 0 to 2^32 - 1}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.vendor_id = 4294967296} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.min_workgroups' takes an array of three i32 from 0}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.min_workgroups = array<i32: 1, 1>} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.min_workgroup_total' takes an integer that is not negative}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.min_workgroup_total = -1} {
  kernel.return
}

// -----

// expected-error @+2 {{'kernel.overwritten' belongs on a variable}}
kernel.func @k() workgroup_size [1, 1, 1] {
  %me = kernel.id local x {kernel.overwritten}
  kernel.return
}

// -----

// expected-error @+2 {{'kernel.skips_zero' belongs on an atomic}}
kernel.func @k() workgroup_size [1, 1, 1] {
  %me = kernel.id local x {kernel.skips_zero}
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.zeroed' belongs on a 'spirv.GlobalVariable' or a 'spirv.Undef'}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.zeroed} {
  kernel.return
}

// -----

// expected-error @+1 {{'kernel.array_length' belongs on a 'spirv.func'}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.array_length} {
  kernel.return
}

// -----

// expected-error @+2 {{'kernel.stage' takes a stage}}
gpu.module @device {
  gpu.func @k() kernel attributes {kernel.stage = "vertex"} { gpu.return }
}

// -----

// expected-error @+2 {{'kernel.merge' takes an array of three i32 from 1}}
gpu.module @device {
  gpu.func @k() kernel attributes {kernel.merge = array<i32: 0, 1, 1>} { gpu.return }
}

// -----

// expected-error @+1 {{'host.name' is not an attribute of the host dialect}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {host.name} {
  kernel.return
}

// -----

// expected-error @+1 {{has no parameter "q", which a launch names}}
kernel.func @k(%p: !kernel.ref<i32, uniform, read>) workgroup_size [1, 1, 1] attributes {launches = [#kernel.launch<[1, 1, 1], {q = 1}>]} {
  kernel.return
}

// -----

// expected-error @+1 {{a workgroup count is from 0 to 2^32 - 1, or -1}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {launches = [#kernel.launch<[-2, 1, 1], {}>]} {
  kernel.return
}

// -----

// Another dialect's attributes are its own business.
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {gpu.colour, kernel.set = 31, kernel.binding = 65535}) workgroup_size [1, 1, 1] attributes {colour} {
  kernel.return
}
