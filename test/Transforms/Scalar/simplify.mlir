// RUN: kernel-opt %s --kernel-simplify | FileCheck %s

// EXAMPLE
// A sum is exact on every device, and a quotient or a sine is not.
// CHECK: %[[SUM:.*]] = arith.constant 6.000000e+00
// CHECK-NOT: arith.addf
// CHECK: math.sin %[[SUM]]
// CHECK: arith.divf
kernel.func @folds(%out: !kernel.ref<array<2 x f32>, storage>) workgroup_size [1, 1, 1] {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %three = arith.constant 3.0 : f32
  %sum = arith.addf %three, %three : f32
  %sine = math.sin %sum : f32
  %quotient = arith.divf %three, %sum : f32
  kernel.store %sine, %out[%c0] : f32, <array<2 x f32>, storage>
  kernel.store %quotient, %out[%c1] : f32, <array<2 x f32>, storage>
  kernel.return
}

// CHECK-LABEL: @branches
// CHECK-NOT: scf.if
// CHECK: kernel.store
kernel.func @branches(%out: !kernel.ref<i32, storage>) workgroup_size [1, 1, 1] {
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  scf.if %true { kernel.store %c1, %out[] : i32, <i32, storage> }
  kernel.return
}

// Rounded to an f64 first, an integer may become a tie that it was not.
// CHECK-LABEL: @rounds_twice
// CHECK: arith.sitofp %{{.*}} : i64 to f64
// CHECK-NEXT: arith.truncf
kernel.func @rounds_twice(%in: !kernel.ref<i64, storage>, %out: !kernel.ref<f32, storage>) workgroup_size [1, 1, 1] {
  %whole = kernel.load %in[] : <i64, storage>
  %double = arith.sitofp %whole : i64 to f64
  %single = arith.truncf %double : f64 to f32
  kernel.store %single, %out[] : f32, <f32, storage>
  kernel.return
}

// A step of a sorting network. Two equal integers may go either way, so one
// comparison serves both directions.
// CHECK-LABEL: @compares_once
// CHECK-NOT: arith.cmpi
// CHECK: %[[DOWN:.*]] = arith.cmpi sgt, %[[A:.*]], %[[B:.*]] : i32
// CHECK-NEXT: %[[KEEPS:.*]] = arith.xori %{{.*}}, %[[DOWN]]
// CHECK-NEXT: arith.select %[[KEEPS]], %[[A]], %[[B]]
// CHECK-NEXT: arith.select %[[KEEPS]], %[[B]], %[[A]]
// DEFINE: %{edit} = sed -n '/^kernel.func @compares_once/,/^}/p' %s | sed -E
// DEFINE: %{run} = kernelc run %t.mlir --interpret --groups 6 --arg left=-1,-1,2,2,3,3 --arg right=4,4,-5,-5,3,3 --print left --print right
// DEFINE: %{once} = > %t.mlir && %{run} -O0 > %t && %{run} --passes kernel-simplify | diff - %t && \
// DEFINE:   kernel-opt %t.mlir --kernel-simplify | FileCheck %s --check-prefix=ONCE
// DEFINE: %{twice} = | kernel-opt --kernel-simplify | FileCheck %s --check-prefix=TWICE --implicit-check-not=xori
// ONCE: arith.cmpi
// ONCE-NEXT: arith.xori
// TWICE: arith.select %{{.*}} : i1
// RUN: %{edit} '' %{once}
// RUN: %{edit} 's/slt/uge/; s/sgt/ule/' %{once}
// RUN: %{edit} 's/sgt, %%a, %%b/slt, %%b, %%a/' %{once}

// A third value, or a use that is no choice, shows which way a tie went.
// RUN: %{edit} 's/%%keeps, %%b, %%a/%%keeps, %%b, %%group/' %{twice}
// RUN: %{edit} 's/select %%keeps, %%b, %%a :/extui %%keeps : i1 to/' %{twice}

// Both comparisons fail on a NaN, and the two zeros tie but differ.
// RUN: %{edit} 's/i32([>,]|$)/f32\1/g; s/cmpi s/cmpf o/' %{twice}

// These hold together where the signs differ.
// RUN: %{edit} 's/sgt/ugt/' %{twice}

// These hold together where `a` is less.
// RUN: %{edit} 's/sgt/sle/' %{twice}
// RUN: %{edit} 's/sgt, %%a, %%b/sgt, %%b, %%a/' %{twice}
// RUN: %{edit} 's/slt/ne/; s/sgt, %%a, %%b/ne, %%b, %%a/' %{twice}

// One comparison made twice needs no direction.
// RUN: %{edit} 's/sgt/slt/' | kernel-opt --kernel-simplify | FileCheck %s --check-prefix=SAME --implicit-check-not=xori
// SAME: arith.cmpi slt
kernel.func @compares_once(%left: !kernel.ref<array<? x i32>, storage>, %right: !kernel.ref<array<? x i32>, storage>) workgroup_size [1, 1, 1] {
  %group = kernel.id workgroup x
  %up = arith.trunci %group : i32 to i1
  %a = kernel.load %left[%group] : <array<? x i32>, storage>
  %b = kernel.load %right[%group] : <array<? x i32>, storage>
  %less = arith.cmpi slt, %a, %b : i32
  %greater = arith.cmpi sgt, %a, %b : i32
  %keeps = arith.select %up, %less, %greater : i1
  %first = arith.select %keeps, %a, %b : i32
  %second = arith.select %keeps, %b, %a : i32
  kernel.store %first, %left[%group] : i32, <array<? x i32>, storage>
  kernel.store %second, %right[%group] : i32, <array<? x i32>, storage>
  kernel.return
}
