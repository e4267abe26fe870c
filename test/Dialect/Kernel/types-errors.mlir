// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Each refused type follows an accepted twin.

func.func private @accepted(!kernel.array<2147483647 x f32>)
// expected-error @+1 {{an array's length must be from 0 to 2^31 - 1}}
func.func private @long(!kernel.array<2147483648 x f32>)

// -----
func.func private @accepted(!kernel.array<4 x ui32>)
// expected-error @+1 {{an array cannot hold 'i4'}}
func.func private @nibbles(!kernel.array<4 x i4>)

// -----
func.func private @accepted(!kernel.array<? x array<4 x f32>>)
// expected-error @+1 {{an array cannot hold '!kernel.array<? x f32>'}}
func.func private @ragged(!kernel.array<4 x array<? x f32>>)

// -----
func.func private @accepted(!kernel.ref<array<4 x f32>, storage>)
// expected-error @+1 {{expected a type}}
func.func private @misspelt(!kernel.ref<arary<4 x f32>, storage>)

// -----
func.func private @accepted(!kernel.matrix<4 x vector<4xf32>>)
// expected-error @+1 {{a matrix has 2 to 4 columns of 2 to 4 f32}}
func.func private @wide(!kernel.matrix<5 x vector<4xf32>>)

// -----
func.func private @accepted(!kernel.matrix<2 x vector<2xf32>>)
// expected-error @+1 {{a matrix has 2 to 4 columns of 2 to 4 f32}}
func.func private @doubles(!kernel.matrix<2 x vector<2xf64>>)

// -----
func.func private @accepted(!kernel.struct<"s", "x": array<4 x f32>>)
// expected-error @+1 {{a struct cannot hold '!kernel.array<? x f32>'}}
func.func private @open_in_the_middle(!kernel.struct<"s", "x": array<? x f32>, "y": f32>)

// -----
// Each has four of the one before: !s8 has 87,380 members in all.
!s1 = !kernel.struct<"s1", "a": f32, "b": f32, "c": f32, "d": f32>
!s2 = !kernel.struct<"s2", "a": !s1, "b": !s1, "c": !s1, "d": !s1>
!s3 = !kernel.struct<"s3", "a": !s2, "b": !s2, "c": !s2, "d": !s2>
!s4 = !kernel.struct<"s4", "a": !s3, "b": !s3, "c": !s3, "d": !s3>
!s5 = !kernel.struct<"s5", "a": !s4, "b": !s4, "c": !s4, "d": !s4>
!s6 = !kernel.struct<"s6", "a": !s5, "b": !s5, "c": !s5, "d": !s5>
!s7 = !kernel.struct<"s7", "a": !s6, "b": !s6, "c": !s6, "d": !s6>
!s8 = !kernel.struct<"s8", "a": !s7, "b": !s7, "c": !s7, "d": !s7>
// expected-error @+1 {{this struct has more than 100000 members}}
!s9 = !kernel.struct<"s9", "a": !s8, "b": !s8, "c": !s8, "d": !s8>

// -----
func.func private @accepted(!kernel.ref<array<? x f32>, storage>)
// expected-error @+1 {{the shared space cannot hold '!kernel.array<? x f32>'}}
func.func private @open_shared(!kernel.ref<array<? x f32>, shared>)

// -----
func.func private @accepted(!kernel.ref<image<r32f>, image>)
// expected-error @+1 {{the storage space cannot hold '!kernel.image<r32f>'}}
func.func private @image_in_a_buffer(!kernel.ref<image<r32f>, storage>)

// -----
func.func private @accepted(!kernel.ref<f32, storage>)
// expected-error @+1 {{the image space cannot hold 'f32'}}
func.func private @number_as_an_image(!kernel.ref<f32, image>)

// -----
func.func private @accepted(!kernel.ref<f32, uniform, read>)
// expected-error @+1 {{a uniform reference must be 'read'}}
func.func private @writable_uniform(!kernel.ref<f32, uniform>)

// -----
func.func private @accepted(!kernel.ref<f32, storage, read>)
// expected-error @+1 {{only a parameter's memory can be 'read'}}
func.func private @read_only_shared(!kernel.ref<f32, shared, read>)
