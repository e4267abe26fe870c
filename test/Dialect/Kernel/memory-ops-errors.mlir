// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Where a refused op or type has an accepted twin, that stands just before it.

kernel.func @shared_elsewhere() workgroup_size [1, 1, 1] {
  %a = kernel.shared "a" : <i32, shared>
  // expected-error @+1 {{gives a reference in the shared space}}
  %b = kernel.shared "b" : <i32, private>
  kernel.return
}

// -----
kernel.func @shared_in_a_scope() workgroup_size [1, 1, 1] {
  kernel.scope %done {
    %a = kernel.variable "a" : <i32, private>
    // expected-error @+1 {{must stand directly in a kernel's body}}
    %b = kernel.shared "b" : <i32, shared>
  }
  kernel.return
}

// -----
kernel.func @variable_elsewhere() workgroup_size [1, 1, 1] {
  %a = kernel.variable "a" : <i32, private>
  // expected-error @+1 {{gives a reference in the private space}}
  %b = kernel.variable "b" : <i32, shared>
  kernel.return
}

// -----
kernel.func @length_of_a_vector(%a: !kernel.ref<vector<2xf32>, storage>) workgroup_size [1, 1, 1] {
  // expected-error @+1 {{needs an array, or an image and the axis x or y}}
  %length = kernel.length %a : <vector<2xf32>, storage>
  kernel.return
}

// -----
kernel.func @depth_of_an_image(%picture: !kernel.ref<image<r32i>, image>) workgroup_size [1, 1, 1] {
  %height = kernel.length %picture y : <image<r32i>, image>
  // expected-error @+1 {{needs an array, or an image and the axis x or y}}
  %depth = kernel.length %picture z : <image<r32i>, image>
  kernel.return
}

// -----
kernel.func @member_at_run_time(%a: !kernel.ref<struct<"s", "x": i32>, storage>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %me = kernel.id local x
  kernel.store %me, %a[%c0] : i32, <struct<"s", "x": i32>, storage>
  // expected-error @+1 {{the indices do not lead to data of a fixed size}}
  kernel.store %me, %a[%me] : i32, <struct<"s", "x": i32>, storage>
  kernel.return
}

// -----
kernel.func @index_into_a_number(%a: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %seen = kernel.load %a[] : <i32, storage>
  // expected-error @+1 {{the indices do not lead to data of a fixed size}}
  %part = kernel.load %a[%me] : <i32, storage>
  kernel.return
}

// -----
kernel.func @view_of_no_length(%a: !kernel.ref<array<? x f32>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %part = kernel.view %a[%me] : <array<? x f32>, storage>
  // expected-error @+1 {{the indices do not lead to data of a fixed size}}
  %whole = kernel.view %a[] : <array<? x f32>, storage>
  kernel.return
}

// -----
kernel.func @uniform_private() workgroup_size [1, 1, 1] {
  %a = kernel.shared "a" : <i32, shared>
  %b = kernel.variable "b" : <i32, private>
  %common = kernel.load %a[] uniform : <i32, shared>
  // expected-error @+1 {{of private memory cannot be 'uniform'}}
  %own = kernel.load %b[] uniform : <i32, private>
  kernel.return
}

// -----
kernel.func @wide_with_gaps(%a: !kernel.ref<array<? x vector<2xi32>>, storage>, %b: !kernel.ref<array<? x vector<3xi32>>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %pair:2 = kernel.wide_load %a[%me] : <array<? x vector<2xi32>>, storage> -> i32, i32
  // expected-error @+1 {{needs an array of numbers of at most 32 bits, with no gaps}}
  %other:2 = kernel.wide_load %b[%me] : <array<? x vector<3xi32>>, storage> -> i32, i32
  kernel.return
}

// -----
kernel.func @wide_halves_and_doubles(%a: !kernel.ref<array<? x f16>, storage, read>, %b: !kernel.ref<array<? x f64>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %pair:2 = kernel.wide_load %a[%me] : <array<? x f16>, storage, read> -> i32, i32
  // expected-error @+1 {{needs an array of numbers of at most 32 bits, with no gaps}}
  %other:2 = kernel.wide_load %b[%me] : <array<? x f64>, storage> -> i32, i32
  kernel.return
}

// -----
kernel.func @wide_of_shared_scalars() workgroup_size [1, 1, 1] {
  %a = kernel.shared "a" : <array<8 x vector<2xi32>>, shared>
  %b = kernel.shared "b" : <array<8 x i32>, shared>
  %me = kernel.id local x
  %pair:2 = kernel.wide_load %a[%me] : <array<8 x vector<2xi32>>, shared> -> i32, i32
  // expected-error @+1 {{needs an array of numbers of at most 32 bits, with no gaps}}
  %other:2 = kernel.wide_load %b[%me] : <array<8 x i32>, shared> -> i32, i32
  kernel.return
}

// -----
kernel.func @half_a_vector(%a: !kernel.ref<array<? x vector<4xi32>>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %four:4 = kernel.wide_load %a[%me] : <array<? x vector<4xi32>>, storage> -> i32, i32, i32, i32
  // expected-error @+1 {{must move whole vectors, and one in shared memory}}
  %pair:2 = kernel.wide_load %a[%me] : <array<? x vector<4xi32>>, storage> -> i32, i32
  kernel.return
}

// -----
kernel.func @two_shared_vectors() workgroup_size [1, 1, 1] {
  %a = kernel.shared "a" : <array<8 x vector<2xi32>>, shared>
  %me = kernel.id local x
  kernel.wide_store %a[%me] (%me, %me : i32, i32) : <array<8 x vector<2xi32>>, shared>
  // expected-error @+1 {{must move whole vectors, and one in shared memory}}
  kernel.wide_store %a[%me] (%me, %me, %me, %me : i32, i32, i32, i32) : <array<8 x vector<2xi32>>, shared>
  kernel.return
}

// -----
kernel.func @wide_store_read_only(%a: !kernel.ref<array<? x i32>, storage>, %b: !kernel.ref<array<? x i32>, storage, read>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.wide_store %a[%me] (%me, %me : i32, i32) : <array<? x i32>, storage>
  // expected-error @+1 {{cannot change read-only memory}}
  kernel.wide_store %b[%me] (%me, %me : i32, i32) : <array<? x i32>, storage, read>
  kernel.return
}

// -----
kernel.func @wide_store_of_three(%a: !kernel.ref<array<? x i32>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.wide_store %a[%me] (%me, %me, %me, %me : i32, i32, i32, i32) : <array<? x i32>, storage>
  // expected-error @+1 {{moves two or four of type 'i32'}}
  kernel.wide_store %a[%me] (%me, %me, %me : i32, i32, i32) : <array<? x i32>, storage>
  kernel.return
}

// -----
kernel.func @wide_store_of_other_type(%a: !kernel.ref<array<? x i32>, storage>, %b: !kernel.ref<array<? x f32>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.wide_store %a[%me] (%me, %me : i32, i32) : <array<? x i32>, storage>
  // expected-error @+1 {{moves two or four of type 'f32'}}
  kernel.wide_store %b[%me] (%me, %me : i32, i32) : <array<? x f32>, storage>
  kernel.return
}

// -----
kernel.func @three_wide(%a: !kernel.ref<array<? x f32>, storage, read>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %pair:2 = kernel.wide_load %a[%me] : <array<? x f32>, storage, read> -> f32, f32
  // expected-error @+1 {{moves two or four of type 'f32'}}
  %three:3 = kernel.wide_load %a[%me] : <array<? x f32>, storage, read> -> f32, f32, f32
  kernel.return
}

// -----
kernel.func @read_only(%a: !kernel.ref<i32, storage, read>) workgroup_size [1, 1, 1] {
  %seen = kernel.load %a[] : <i32, storage, read>
  // expected-error @+1 {{cannot change read-only memory}}
  kernel.store %seen, %a[] : i32, <i32, storage, read>
  kernel.return
}

// -----
kernel.func @other_type(%a: !kernel.ref<f32, storage>, %b: !kernel.ref<ui32, storage>)
    workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.store %me, %b[] : i32, <ui32, storage>
  // expected-error @+1 {{stores 'i32' in 'f32'}}
  kernel.store %me, %a[] : i32, <f32, storage>
  kernel.return
}

// -----
kernel.func @float_atomic(%a: !kernel.ref<f32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{of this kind cannot change 'f32'}}
  %old = kernel.atomic add device %a[] (%me) : <f32, storage>
  kernel.return
}

// -----
kernel.func @private_atomic() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %a = kernel.variable "a" : <i32, private>
  // expected-error @+1 {{needs shared or storage memory}}
  %old = kernel.atomic add device %a[] (%me) : <i32, private>
  kernel.return
}

// -----
kernel.func @subgroup_atomic(%a: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %first = kernel.atomic add workgroup %a[] (%me) : <i32, storage>
  // expected-error @+1 {{needs the workgroup or the device scope}}
  %second = kernel.atomic add subgroup %a[] (%me) : <i32, storage>
  kernel.return
}

// -----
kernel.func @nothing_to_compare(%a: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %first = kernel.atomic exchange device %a[] (%me) : <i32, storage>
  // expected-error @+1 {{of this kind takes 2 value(s)}}
  %second = kernel.atomic compare_exchange device %a[] (%me) : <i32, storage>
  kernel.return
}

// -----
// Even a load, since it is lowered to an `or`.
kernel.func @read_only_atomic(%a: !kernel.ref<i32, storage, read>) workgroup_size [1, 1, 1] {
  // expected-error @+1 {{cannot change read-only memory}}
  %seen = kernel.atomic load device %a[] () : <i32, storage, read>
  kernel.return
}

// -----
kernel.func @texel_of_a_buffer(%a: !kernel.ref<array<? x i32>, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{'kernel.image_load' needs an image}}
  %texel:4 = kernel.image_load %a[%me, %me] : <array<? x i32>, storage>
  kernel.return
}

// -----
kernel.func @one_coordinate(%picture: !kernel.ref<image<r32i>, image>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  %texel:4 = kernel.image_load %picture[%me, %me] : <image<r32i>, image>
  // expected-error @+1 {{needs an image and two coordinates}}
  %other:4 = kernel.image_load %picture[%me] : <image<r32i>, image>
  kernel.return
}

// -----
kernel.func @one_component(%picture: !kernel.ref<image<r32i>, image>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  kernel.image_store %picture[%me, %me] (%me, %me, %me, %me : i32, i32, i32, i32) : <image<r32i>, image>
  // expected-error @+1 {{needs four components of type 'i32'}}
  kernel.image_store %picture[%me, %me] (%me : i32) : <image<r32i>, image>
  kernel.return
}

// -----
kernel.func @read_only_image(%picture: !kernel.ref<image<r32i>, image, read>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{cannot change read-only memory}}
  kernel.image_store %picture[%me, %me] (%me, %me, %me, %me : i32, i32, i32, i32) : <image<r32i>, image, read>
  kernel.return
}

// -----
kernel.func @narrow_atomic(%a: !kernel.ref<i16, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{'i16'}}
  %old = kernel.atomic load device %a[] () : <i16, storage> -> i16
  kernel.return
}

// -----
kernel.func @float_sum_of_integers(%a: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{of this kind cannot change 'i32'}}
  %old = kernel.atomic addf device %a[] (%me) : <i32, storage>
  kernel.return
}

// -----
kernel.func @other_width(%a: !kernel.ref<i64, storage>) workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{takes values of type 'i64'}}
  %old = kernel.atomic add device %a[] (%me) : <i64, storage>
  kernel.return
}

// -----
kernel.func @printed_type() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{needs one value of each type among its parts}}
  kernel.print [f32] (%me : i32)
  kernel.return
}

// -----
kernel.func @printed_part() workgroup_size [1, 1, 1] {
  %me = kernel.id local x
  // expected-error @+1 {{has a part that is no string or scalar type}}
  kernel.print [3]
  kernel.return
}

// -----
kernel.func @scanned_vote() workgroup_size [1, 1, 1] {
  %yes = arith.constant true
  // expected-error @+1 {{bools}}
  %any = kernel.combine inclusive or %yes : i1
  kernel.return
}
