// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{a precondition is a test, not an integer}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<add(1, 2)>]} {
  kernel.return
}

// -----

// expected-error @below {{'and' takes a test as operand 1}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<and(less(1, 2), 3)>]} {
  kernel.return
}

// -----

// expected-error @below {{'less' takes 2 operands, not 1}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(1)>]} {
  kernel.return
}

// -----

// expected-error @below {{'greater' is no kind of claim}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<greater(1, 2)>]} {
  kernel.return
}

// -----

// expected-error @below {{'workgroup_count' has no axis or position 3}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(0, workgroup_count(3))>]} {
  kernel.return
}

// -----

// expected-error @below {{has no parameter "m", which a precondition names}}
kernel.func @k(%n: !kernel.ref<vector<2xi32>, uniform, read>) workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(0, scalar(m))>]} {
  kernel.return
}

// -----

// expected-error @below {{#kernel.claim<scalar(n, 2)>, which is not an integer or a bool of a uniform}}
kernel.func @k(%n: !kernel.ref<vector<2xi32>, uniform, read>) workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(0, scalar(n, 2))>]} {
  kernel.return
}

// -----

// expected-error @below {{which is not an integer or a bool of a uniform}}
kernel.func @k(%n: !kernel.ref<f32, uniform, read>) workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(0, scalar(n))>]} {
  kernel.return
}

// -----

// expected-error @below {{which is not an integer or a bool of a uniform}}
kernel.func @k(%n: !kernel.ref<i32, storage, read>) workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(0, scalar(n))>]} {
  kernel.return
}

// -----

// expected-error @below {{which is not a length that the launch decides}}
kernel.func @k(%a: !kernel.ref<array<4 x i32>, storage>) workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.precondition<less(0, length(a))>]} {
  kernel.return
}

// -----

// expected-error @below {{needs the compute stage for #kernel.claim<subgroup_size>}}
kernel.func @k() vertex attributes {kernel.preconditions = [#kernel.precondition<less(0, subgroup_size)>]} {
  kernel.return
}

// -----

// expected-error @below {{'kernel.preconditions' takes an array of '#kernel.precondition'}}
kernel.func @k() workgroup_size [1, 1, 1] attributes {kernel.preconditions = [#kernel.claim<less(0, 1)>]} {
  kernel.return
}

// -----

// expected-error @below {{gives "n" 3 scalars, but it is not a uniform of so many}}
kernel.func @k(%n: !kernel.ref<vector<2xi32>, uniform, read>) workgroup_size [1, 1, 1] attributes {launches = [#kernel.launch<[1, 1, 1], {n = array<i64: 1, 2, 3>}>]} {
  kernel.return
}

// -----

// expected-error @below {{gives the image "p" 3 sides, not 2}}
kernel.func @k(%p: !kernel.ref<image<r32f>, image>) workgroup_size [1, 1, 1] attributes {launches = [#kernel.launch<[1, 1, 1], {p = array<i64: 1, 2, 3>}>]} {
  kernel.return
}
