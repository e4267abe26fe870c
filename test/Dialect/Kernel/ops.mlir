// RUN: kernel-opt %s | kernel-opt | FileCheck %s
// RUN: kernel-opt %s --mlir-print-op-generic | kernel-opt | FileCheck %s
// Every op also lowers to valid SPIR-V, at both levels and with debug information.
// RUN: kernel-opt %s --kernel-to-spirv | kernel-opt | kernel-translate --serialize-spirv -o %t.spv
// RUN: %spirv-val %t.spv
// RUN: kernelc build %s -g --emit=spirv -o %t.spv && %spirv-val %t.spv

!body = !kernel.struct<"body", "place": vector<3xf32>, "turn": matrix<2 x vector<2xf32>>, "alive": i1>

// CHECK-LABEL: kernel.func @memory(
// CHECK-SAME:    {kernel.name = "bodies"}
// CHECK-SAME:    workgroup_size [8, 2, 1]
kernel.func @memory(%bodies: !kernel.ref<array<? x !body>, storage>,
                    %next: !kernel.ref<ui32, storage>,
                    %gain: !kernel.ref<f32, uniform, read> {kernel.set = 1 : i32},
                    %picture: !kernel.ref<image<r32i>, image>)
    workgroup_size [8, 2, 1] {
  // CHECK: kernel.shared "tile" uninitialized : <array<16 x f32>, shared>
  %tile = kernel.shared "tile" uninitialized : <array<16 x f32>, shared>
  %c0 = arith.constant 0 : i32
  // CHECK: kernel.id local_index
  %me = kernel.id local_index
  %count = kernel.length %bodies : <array<? x !body>, storage>
  // CHECK: kernel.atomic add device %next[] (%{{.*}}) : <ui32, storage>
  %ticket = kernel.atomic add device %next[] (%count) : <ui32, storage>
  // CHECK: kernel.view %bodies[
  %one = kernel.view %bodies[%ticket] : <array<? x !body>, storage>
  %whole = kernel.load %one[] : <!body, storage>
  %place = kernel.extract %whole[0] : !body
  %x = kernel.extract %place[0] : vector<3xf32>
  %g = kernel.load %gain[] : <f32, uniform, read>
  // CHECK: kernel.store %{{.*}}, %tile[%local_index] in_bounds : f32, <array<16 x f32>, shared>
  kernel.store %x, %tile[%me] in_bounds : f32, <array<16 x f32>, shared>
  // CHECK: kernel.fence device <storage, image>
  // CHECK: kernel.barrier workgroup <shared> pinned
  kernel.fence device <storage, image>
  kernel.barrier workgroup <shared> pinned
  // CHECK: kernel.load %tile[%{{.*}}] uniform
  %first = kernel.load %tile[%c0] uniform : <array<16 x f32>, shared>
  %moved = kernel.compose %first, %g, %x : (f32, f32, f32) -> vector<3xf32>
  kernel.store %moved, %one[%c0] : vector<3xf32>, <!body, storage>
  // CHECK: kernel.length %picture y
  %height = kernel.length %picture y : <image<r32i>, image>
  %texel:4 = kernel.image_load %picture[%ticket, %c0] : <image<r32i>, image>
  kernel.image_store %picture[%ticket, %c0] (%texel#0, %height, %c0, %c0 : i32, i32, i32, i32)
      : <image<r32i>, image>
  kernel.return
}

// CHECK-LABEL: kernel.func @wide(
kernel.func @wide(%data: !kernel.ref<array<? x i32>, storage>) workgroup_size [8, 1, 1] {
  %tile = kernel.shared "tile" : <array<8 x vector<2xi32>>, shared>
  %me = kernel.id local x
  // CHECK: %[[FOUR:.*]]:4 = kernel.wide_load %data[%local_x] : <array<? x i32>, storage> -> i32, i32, i32, i32
  %four:4 = kernel.wide_load %data[%me] : <array<? x i32>, storage> -> i32, i32, i32, i32
  // CHECK: kernel.wide_store %tile[%local_x] (%[[FOUR]]#3, %[[FOUR]]#0 : i32, i32) in_bounds : <array<8 x vector<2xi32>>, shared>
  kernel.wide_store %tile[%me] (%four#3, %four#0 : i32, i32) in_bounds : <array<8 x vector<2xi32>>, shared>
  // CHECK: %[[PAIR:.*]]:2 = kernel.wide_load %tile[%local_x] in_bounds
  %pair:2 = kernel.wide_load %tile[%me] in_bounds : <array<8 x vector<2xi32>>, shared> -> i32, i32
  // CHECK: kernel.wide_store %data[%local_x] (%[[PAIR]]#0, %[[PAIR]]#1 : i32, i32) : <array<? x i32>, storage>
  kernel.wide_store %data[%me] (%pair#0, %pair#1 : i32, i32) : <array<? x i32>, storage>
  kernel.return
}

// CHECK-LABEL: kernel.func @subgroups(
kernel.func @subgroups(%out: !kernel.ref<array<? x i32>, storage>) workgroup_size [32, 1, 1] {
  %lane = kernel.id lane
  %i = kernel.id global x
  // CHECK: kernel.combine exclusive add
  %before = kernel.combine exclusive add %lane : i32
  // CHECK: kernel.shuffle xor
  %other = kernel.shuffle xor %before, %lane : i32
  %odd = arith.trunci %other : i32 to i1
  // CHECK: kernel.elect
  %leads = kernel.elect
  // CHECK: kernel.id subgroup_count
  %count = kernel.id subgroup_count
  %chosen = arith.select %leads, %count, %lane : i32
  kernel.store %chosen, %out[%i] : i32, <array<? x i32>, storage>
  %votes:4 = kernel.ballot %odd
  %quotient = kernel.divsi %votes#0, %lane : i32
  // CHECK: kernel.scope %[[DONE:.*]] {
  // CHECK:   kernel.loop {
  // CHECK:     kernel.exit %[[DONE]]
  kernel.scope %done {
    kernel.loop {
      kernel.store %quotient, %out[%i] : i32, <array<? x i32>, storage>
      kernel.exit %done
    }
  }
  kernel.barrier subgroup <shared, storage>
  kernel.return
}

// CHECK-LABEL: kernel.func @shade({{.*}}) fragment
kernel.func @shade(%depth: !kernel.ref<f32, storage>) fragment {
  %z = kernel.frag_coord z
  kernel.store %z, %depth[] : f32, <f32, storage>
  kernel.return
}

// CHECK-LABEL: kernel.func @widths(
kernel.func @widths(%bytes: !kernel.ref<array<? x ui8>, storage>, %short: !kernel.ref<i16, uniform, read>,
                    %wide: !kernel.ref<ui64, storage>, %real: !kernel.ref<f32, storage>)
    workgroup_size [8, 1, 1] {
  %me = kernel.id global x
  %byte = kernel.load %bytes[%me] : <array<? x ui8>, storage>
  %step = kernel.load %short[] : <i16, uniform, read>
  %long = arith.extsi %step : i16 to i64
  // CHECK: kernel.atomic store device %wide[] (%{{.*}}) : <ui64, storage> -> i64
  %nothing = kernel.atomic store device %wide[] (%long) : <ui64, storage> -> i64
  // CHECK: kernel.reverse_bits
  // CHECK: kernel.packed_dot mixed
  // CHECK: kernel.unpack_half
  %turned = kernel.reverse_bits %me
  %dot = kernel.packed_dot mixed %me, %turned
  %term = kernel.unpack_half %dot
  // CHECK: kernel.atomic addf device %real[] (%{{.*}}) : <f32, storage> -> f32
  // CHECK: kernel.pack_halves
  %former = kernel.atomic addf device %real[] (%term) : <f32, storage> -> f32
  %pair = kernel.pack_halves %term, %former
  %odd = arith.trunci %pair : i32 to i1
  // CHECK: kernel.combine all or %{{.*}} : i1
  %any = kernel.combine all or %odd : i1
  // CHECK: kernel.print [ui8, " and ", i1] (%{{.*}}, %{{.*}} : i8, i1)
  // CHECK: kernel.print ["\0A"]{{$}}
  kernel.print [ui8, " and ", i1] (%byte, %any : i8, i1)
  kernel.print ["\0A"]
  kernel.return
}
