// A kernel that fits a host program's own descriptor sets and structs.
!point = !kernel.struct<"point", "x": f32 at 0, "y": f32 at 8>
!points = !kernel.ref<array<? x !point, stride 32>, storage, read>
!floats = !kernel.ref<array<? x f32>, storage>
!float = !kernel.ref<f32, uniform, read>

kernel.func @project(
    %gain: !float {kernel.push_constant, kernel.offset = 8},
    %bias: !float {kernel.set = 1, kernel.binding = 4, kernel.offset = 16},
    %points: !points {kernel.binding = 0},
    %heights: !floats {kernel.binding = 7})
    workgroup_size [2, 1, 1] {
  %y = arith.constant 1 : i32
  %i = kernel.id global x
  %factor = kernel.load %gain[] : !float
  %offset = kernel.load %bias[] : !float
  %height = kernel.load %points[%i, %y] : !points
  %moved = math.fma %height, %factor, %offset : f32
  kernel.store %moved, %heights[%i] : f32, !floats
  kernel.return
}
