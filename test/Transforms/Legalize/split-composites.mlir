// RUN: kernel-opt %s --kernel-split-composites | FileCheck %s

!point = !kernel.ref<vector<2xf32>, storage>
!cell = !kernel.ref<f32, storage>
!body = !kernel.struct<"body", "place": vector<2xf32>, "mass": f32>
!short = !kernel.array<64 x f32>
!long = !kernel.array<65 x f32>

// EXAMPLE
// Each component gets a load, a product and a store of its own.
// CHECK-LABEL: @squares(
// CHECK:         %[[X:.*]] = kernel.load %point[%c0_i32]
// CHECK:         %[[Y:.*]] = kernel.load %point[%c1_i32]
// CHECK-NEXT:    %[[XX:.*]] = arith.mulf %[[X]], %[[X]] : f32
// CHECK-NEXT:    %[[YY:.*]] = arith.mulf %[[Y]], %[[Y]] : f32
// CHECK:         kernel.store %[[XX]], %point[%c0_i32
// CHECK:         kernel.store %[[YY]], %point[%c1_i32
kernel.func @squares(%point: !point) workgroup_size [1, 1, 1] {
  %p = kernel.load %point[] : !point
  %square = arith.mulf %p, %p : vector<2xf32>
  kernel.store %square, %point[] : vector<2xf32>, !point
  kernel.return
}

// Each part inherits what was promised or asked of the whole.
// CHECK-LABEL: @flags(
// CHECK-COUNT-2: kernel.load {{.*}} in_bounds uniform :
// CHECK-COUNT-2: kernel.store {{.*}}] exclusive : f32
kernel.func @flags(%point: !point) workgroup_size [1, 1, 1] {
  %p = kernel.load %point[] in_bounds uniform : !point
  kernel.store %p, %point[] exclusive : vector<2xf32>, !point
  kernel.return
}

// A part is the scalar that went in, found past the parts before it.
// CHECK-LABEL: @parts(
// CHECK-NEXT:    arith.constant 1.0
// CHECK-NEXT:    arith.constant 2.0
// CHECK-NEXT:    %[[MASS:.*]] = arith.constant 3.0
// CHECK-NEXT:    kernel.store %[[MASS]]
kernel.func @parts(%out: !cell) workgroup_size [1, 1, 1] {
  %place = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  %three = arith.constant 3.0 : f32
  %body = kernel.compose %place, %three : (vector<2xf32>, f32) -> !body
  %mass = kernel.extract %body[1] : !body
  kernel.store %mass, %out[] : f32, !cell
  kernel.return
}

// Upstream's vector ops only rearrange scalars too.
// CHECK-LABEL: @vector_ops(
// CHECK-NEXT:    %[[ONE:.*]] = arith.constant 1.0
// CHECK-NEXT:    %[[TWO:.*]] = arith.constant 2.0
// CHECK-NOT:     vector.
// CHECK:         kernel.store %[[TWO]], %point[%c0_i32]
// CHECK:         kernel.store %[[ONE]], %point[%c1_i32]
kernel.func @vector_ops(%point: !point) workgroup_size [1, 1, 1] {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %ones = vector.broadcast %one : f32 to vector<2xf32>
  %pair = vector.insert %two, %ones[1] : f32 into vector<2xf32>
  %x = vector.extract %pair[0] : f32 from vector<2xf32>
  %y = vector.extract %pair[1] : f32 from vector<2xf32>
  %swapped = vector.from_elements %y, %x : vector<2xf32>
  kernel.store %swapped, %point[] : vector<2xf32>, !point
  kernel.return
}

// Up to 64 scalars become values.
// CHECK-LABEL: @short_copy(
// CHECK-NOT:      scf.for
// CHECK-COUNT-64: kernel.load %data
// CHECK-COUNT-64: kernel.store
kernel.func @short_copy(%data: !kernel.ref<!short, storage>) workgroup_size [1, 1, 1] {
  %all = kernel.load %data[] : <!short, storage>
  kernel.store %all, %data[] : !short, <!short, storage>
  kernel.return
}

// More go through a private copy, by loops.
// CHECK-LABEL: @long_copy(
// CHECK:         %[[COPY:.*]] = kernel.variable "" {kernel.overwritten} : <array<65 x f32>, private>
// CHECK:         scf.for
// CHECK-NEXT:      kernel.load %data
// CHECK-NEXT:      kernel.store %{{.*}}, %[[COPY]]
// CHECK:         scf.for
// CHECK-NEXT:      kernel.load %[[COPY]]
// CHECK-NEXT:      kernel.store %{{.*}}, %data
kernel.func @long_copy(%data: !kernel.ref<!long, storage>) workgroup_size [1, 1, 1] {
  %all = kernel.load %data[] : <!long, storage>
  kernel.store %all, %data[] : !long, <!long, storage>
  kernel.return
}

// A part of a large value is read from the copy, which later stores do not change.
// CHECK-LABEL: @long_part(
// CHECK:         %[[COPY:.*]] = kernel.variable
// CHECK:         %[[PART:.*]] = kernel.load %[[COPY]][%c7_i32]
// CHECK-NEXT:    kernel.store %[[PART]], %out[]
kernel.func @long_part(%data: !kernel.ref<!long, storage>, %out: !cell) workgroup_size [1, 1, 1] {
  %all = kernel.load %data[] : <!long, storage>
  %part = kernel.extract %all[7] : !long
  kernel.store %part, %out[] : f32, !cell
  kernel.return
}

// CHECK-LABEL: @short_choice(
// CHECK-NOT:     scf.if
// CHECK-COUNT-2: arith.select %true, %{{.*}} : f32
kernel.func @short_choice(%a: !point, %b: !point) workgroup_size [1, 1, 1] {
  %true = arith.constant true
  %x = kernel.load %a[] : !point
  %y = kernel.load %b[] : !point
  %either = arith.select %true, %x, %y : vector<2xf32>
  kernel.return
}

// Copies cannot be selected, so a branch fills a third.
// CHECK-LABEL: @long_choice(
// CHECK-COUNT-3: kernel.variable
// CHECK-NEXT:    scf.if %true
// CHECK:           scf.for
// CHECK:         else
// CHECK:           scf.for
kernel.func @long_choice(%a: !kernel.ref<!long, storage>, %b: !kernel.ref<!long, storage>)
    workgroup_size [1, 1, 1] {
  %true = arith.constant true
  %x = kernel.load %a[] : <!long, storage>
  %y = kernel.load %b[] : <!long, storage>
  %either = arith.select %true, %x, %y : !long
  kernel.return
}

// A region hands a composite on through a variable.
// CHECK-LABEL: @carried_vector(
// CHECK:         kernel.variable "" : <vector<2xf32>, private>
// CHECK-NOT:     iter_args
// CHECK-COUNT-2: arith.addf {{.*}} : f32
kernel.func @carried_vector() workgroup_size [1, 1, 1] {
  %n = kernel.id workgroup_count x
  %one = arith.constant dense<1.0> : vector<2xf32>
  %last = scf.for %i = %n to %n step %n iter_args(%sum = %one) -> vector<2xf32> : i32 {
    %next = arith.addf %sum, %one : vector<2xf32>
    scf.yield %next : vector<2xf32>
  }
  kernel.return
}

// A scalar needs none.
// CHECK-LABEL: @carried_scalar(
// CHECK-NOT:     kernel.variable
// CHECK:         iter_args
kernel.func @carried_scalar() workgroup_size [1, 1, 1] {
  %n = kernel.id workgroup_count x
  %one = arith.constant 1.0 : f32
  %last = scf.for %i = %n to %n step %n iter_args(%sum = %one) -> f32 : i32 {
    %next = arith.addf %sum, %one : f32
    scf.yield %next : f32
  }
  kernel.return
}
