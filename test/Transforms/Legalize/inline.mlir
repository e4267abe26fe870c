// RUN: kernel-opt %s --split-input-file --kernel-inline | FileCheck %s

!row = !kernel.ref<array<4 x i32>, storage>
!grid = !kernel.ref<array<4 x array<4 x i32>>, storage>

// EXAMPLE
// The view's path and the store's are joined. The branch stays though its test
// is constant, so that the checks see it.
// CHECK-NOT:   func.func
// CHECK-LABEL: @joins_paths(
// CHECK-NOT:     kernel.view
// CHECK:         scf.if %false
// CHECK-NEXT:      kernel.barrier
// CHECK:         kernel.store %local_x, %grid[%local_y, %local_x]
func.func private @put(%row: !row, %wait: i1) {
  scf.if %wait { kernel.barrier workgroup <shared> }
  %x = kernel.id local x
  kernel.store %x, %row[%x] : i32, !row
  return
}
kernel.func @joins_paths(%grid: !grid) workgroup_size [4, 4, 1] {
  %false = arith.constant false
  %y = kernel.id local y
  %row = kernel.view %grid[%y] : !grid
  func.call @put(%row, %false) : (!row, i1) -> ()
  kernel.return
}

// A promise about a row says nothing of the index that picked the row.
// CHECK-LABEL: @promise_through_a_view(
// CHECK:         kernel.store %local_x, %grid[%local_x, %local_x] :
kernel.func @promise_through_a_view(%grid: !grid) workgroup_size [4, 1, 1] {
  %x = kernel.id local x
  %row = kernel.view %grid[%x] : !grid
  kernel.store %x, %row[%x] in_bounds : i32, !row
  kernel.return
}

// One about the whole path stays.
// CHECK-LABEL: @promise_on_the_root(
// CHECK:         kernel.store %local_x, %grid[%local_x, %local_x] in_bounds :
kernel.func @promise_on_the_root(%grid: !grid) workgroup_size [4, 1, 1] {
  %x = kernel.id local x
  kernel.store %x, %grid[%x, %x] in_bounds : i32, !grid
  kernel.return
}

// A view goes, so its length must come from its type. A root can still be asked.
// CHECK-LABEL: @lengths(
// CHECK-NOT:     kernel.view
// CHECK:         %[[COLUMNS:.*]] = arith.constant 4 :
// CHECK-NEXT:    %[[ROWS:.*]] = kernel.length %grid
// CHECK-NEXT:    arith.muli %[[ROWS]], %[[COLUMNS]]
kernel.func @lengths(%grid: !grid) workgroup_size [4, 1, 1] {
  %x = kernel.id local x
  %row = kernel.view %grid[%x] : !grid
  %columns = kernel.length %row : !row
  %rows = kernel.length %grid : !grid
  %cells = arith.muli %rows, %columns : i32
  kernel.return
}

// -----

// Calls within calls go too, and each result takes its call's place.
// CHECK-NOT:   func.func
// CHECK-LABEL: @nested_calls(
// CHECK:         %[[SQUARE:.*]] = arith.muli %local_x, %local_x
// CHECK-NEXT:    %[[FOURTH:.*]] = arith.muli %[[SQUARE]], %[[SQUARE]]
// CHECK-NEXT:    kernel.store %[[FOURTH]]
func.func private @square(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}
func.func private @fourth(%x: i32) -> i32 {
  %square = func.call @square(%x) : (i32) -> i32
  %fourth = func.call @square(%square) : (i32) -> i32
  return %fourth : i32
}
kernel.func @nested_calls(%out: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %x = kernel.id local x
  %fourth = func.call @fourth(%x) : (i32) -> i32
  kernel.store %fourth, %out[] : i32, <i32, storage>
  kernel.return
}

// -----

// Shared memory must stand directly in the kernel, wherever the call stood.
// CHECK-LABEL: @shared_in_a_callee(
// CHECK-NEXT:    kernel.shared "cell"
// CHECK:         scf.if
// CHECK-NEXT:      kernel.load %cell
func.func private @peek() {
  %cell = kernel.shared "cell" : <i32, shared>
  %seen = kernel.load %cell[] : <i32, shared>
  return
}
kernel.func @shared_in_a_callee() workgroup_size [1, 1, 1] {
  %true = arith.constant true
  scf.if %true { func.call @peek() : () -> () }
  kernel.return
}

// -----

// A function that other code still calls stays, and so does that call.
// CHECK-LABEL: func.func private @for_both
// CHECK:       func.func @elsewhere
// CHECK-NEXT:    call @for_both
// CHECK:       kernel.func @shares_a_callee
// CHECK-NEXT:    kernel.return
func.func private @for_both() { return }
func.func @elsewhere() {
  call @for_both() : () -> ()
  return
}
kernel.func @shares_a_callee() workgroup_size [1, 1, 1] {
  func.call @for_both() : () -> ()
  kernel.return
}
