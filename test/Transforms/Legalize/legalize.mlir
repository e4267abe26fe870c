// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-legalize | FileCheck %s

// Inlining folds nothing, so the checks see the branch; and it joins paths.
// CHECK-NOT:   func.func
// CHECK-LABEL: @inlines
// CHECK:         scf.if %false
// CHECK-NEXT:      kernel.barrier
// CHECK:         kernel.store %local_x, %grid[%local_y, %local_x]
func.func private @put(%row: !kernel.ref<array<4 x i32>, storage>, %wait: i1) {
  scf.if %wait { kernel.barrier workgroup <shared> }
  %x = kernel.id local x
  kernel.store %x, %row[%x] : i32, <array<4 x i32>, storage>
  return
}
kernel.func @inlines(%grid: !kernel.ref<array<4 x array<4 x i32>>, storage>)
    workgroup_size [4, 4, 1] {
  %false = arith.constant false
  %y = kernel.id local y
  %row = kernel.view %grid[%y] : <array<4 x array<4 x i32>>, storage>
  func.call @put(%row, %false) : (!kernel.ref<array<4 x i32>, storage>, i1) -> ()
  kernel.return
}

// -----
// CHECK-LABEL: @splits
// CHECK-COUNT-2: kernel.load %point[%{{.*}}] : <vector<2xf32>, storage>
// CHECK-COUNT-2: arith.mulf %{{.*}} : f32
// CHECK-COUNT-2: kernel.store %{{.*}} : f32,
kernel.func @splits(%point: !kernel.ref<vector<2xf32>, storage>) workgroup_size [1, 1, 1] {
  %p = kernel.load %point[] : <vector<2xf32>, storage>
  %square = arith.mulf %p, %p : vector<2xf32>
  kernel.store %square, %point[] : vector<2xf32>, <vector<2xf32>, storage>
  kernel.return
}

// -----
// A loop with one exit needs no flag, and its variable is carried.
// CHECK-LABEL: @builds_ssa
// CHECK-NOT:     kernel.variable
// CHECK:         %[[N:.*]] = scf.while (%{{.*}} = %c0_i32{{.*}}) : (i32) -> i32
// CHECK-NOT:     scf.if
// CHECK:         kernel.store %[[N]], %out[]
kernel.func @builds_ssa(%out: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %c7 = arith.constant 7 : i32
  %n = kernel.variable "n" : <i32, private>
  kernel.scope %done {
    kernel.loop {
      %now = kernel.load %n[] : <i32, private>
      %over = arith.cmpi sgt, %now, %c7 : i32
      scf.if %over { kernel.exit %done }
      %next = arith.addi %now, %c7 : i32
      kernel.store %next, %n[] : i32, <i32, private>
    }
  }
  %last = kernel.load %n[] : <i32, private>
  kernel.store %last, %out[] : i32, <i32, storage>
  kernel.return
}

// -----
func.func private @again() {
  // expected-error @+1 {{device code cannot recurse}}
  func.call @again() : () -> ()
  return
}
kernel.func @recurses() workgroup_size [1, 1, 1] {
  func.call @again() : () -> ()
  kernel.return
}

// -----
kernel.func @bytes() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{a kernel cannot hold a value of type 'i8'}}
  %byte = arith.constant 1 : i8
  kernel.return
}
