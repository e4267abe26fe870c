// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Parameters may not collide, and their layouts are those that Vulkan allows.

// expected-error @+1 {{uses set 0, binding 3 twice}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.binding = 3}, %q: !kernel.ref<array<? x i32>, storage> {kernel.binding = 3}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{uses set 0, binding 0 twice}}
kernel.func @k(%u: !kernel.ref<i32, uniform, read>, %p: !kernel.ref<array<? x i32>, storage> {kernel.binding = 0}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// With no uniform there, binding 0 is free; and each set has its own.
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.binding = 0}, %q: !kernel.ref<array<? x i32>, storage> {kernel.binding = 0, kernel.set = 1}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 1 has an offset of 0, within data that ends at 4}}
kernel.func @k(%u: !kernel.ref<i32, uniform, read>, %p: !kernel.ref<i32, uniform, read> {kernel.offset = 0}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 has an offset of 2, but 'i32' needs a multiple of 4}}
kernel.func @k(%p: !kernel.ref<i32, uniform, read> {kernel.offset = 2}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 has a stride of 4, within data that ends at 8}}
kernel.func @k(%p: !kernel.ref<array<? x i64, stride 4>, storage>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 has a stride of 6, but}}
kernel.func @k(%p: !kernel.ref<array<? x i32, stride 6>, storage>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 has a stride of 4, but}}
kernel.func @k(%p: !kernel.ref<array<4 x i32, stride 4>, uniform, read>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// A push constant keeps a buffer's alignments.
kernel.func @k(%p: !kernel.ref<array<4 x i32, stride 4>, uniform, read> {kernel.push_constant}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 has an offset of 0, within data that ends at 12}}
kernel.func @k(%p: !kernel.ref<struct<"s", "a": i32 at 8, "b": i32 at 0>, storage>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 has an offset of 4, but 'f64' needs a multiple of 8}}
kernel.func @k(%p: !kernel.ref<array<2 x struct<"s", "a": i32 at 0, "b": f64 at 4>>, storage>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{a struct has an offset for each member, or for none}}
kernel.func @k(%p: !kernel.ref<struct<"s", "a": i32 at 0, "b": i32>, storage>) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 is a push constant, which has no set or binding}}
kernel.func @k(%p: !kernel.ref<i32, uniform, read> {kernel.push_constant, kernel.set = 1}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{needs more than 128 bytes of push constants}}
kernel.func @k(%p: !kernel.ref<i32, uniform, read> {kernel.push_constant, kernel.offset = 128}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// The last word that fits.
kernel.func @k(%p: !kernel.ref<i32, uniform, read> {kernel.push_constant, kernel.offset = 124}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{needs more than 128 bytes of push constants, with those of the grid}}
kernel.func @k(%p: !kernel.ref<i32, uniform, read> {kernel.push_constant, kernel.offset = 104}) workgroup_size [1, 1, 1] attributes {grid_constants} {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 0 is the runtime's own, which is at binding 1}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.scratch, kernel.binding = 2}) workgroup_size [1, 1, 1] {
  kernel.return
}

// -----

// expected-error @+1 {{parameter 1 cannot overlap one of another space}}
kernel.func @k(%p: !kernel.ref<array<? x i32>, storage> {kernel.overlap_group = "a"}, %q: !kernel.ref<image<r32f>, image> {kernel.overlap_group = "a"}) workgroup_size [1, 1, 1] {
  kernel.return
}
