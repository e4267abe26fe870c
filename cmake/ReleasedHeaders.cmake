# A header that a release installed stays reachable by its path. These stand-ins
# lie beside TableGen's output, and are installed with it. lib/ cannot use them.

# forward_header(OLD NEW...)
function(forward_header old)
  set(directive "#include")
  if(old MATCHES "\\.td$")
    set(directive "include")
  endif()
  list(TRANSFORM ARGN REPLACE ".+" "${directive} \"kernel/\\0\"\n")
  list(JOIN ARGN "" lines)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/kernel/${old}
    CONTENT "// This file has moved.\n${lines}")
endfunction()

forward_header(Analysis/Combiners.h Dialect/Kernel/Utils/Combiners.h)
forward_header(Analysis/Conflicts.h Analysis/Hazards/Conflicts.h)
forward_header(Analysis/Cover.h Analysis/Hazards/Cover.h)
forward_header(Analysis/Enumerator.h Analysis/Solver/Enumerator.h)
forward_header(Analysis/Hazards.h Analysis/Hazards/Hazards.h)
forward_header(Analysis/LoopView.h Analysis/Symbolic/LoopView.h)
forward_header(Analysis/Operator.h Dialect/Kernel/IR/Operator.h)
forward_header(Analysis/Races.h Analysis/Races/Races.h)
forward_header(Analysis/SharedFlow.h Analysis/Sharing/SharedFlow.h)
forward_header(Analysis/Solver.h Analysis/Solver/Solver.h)
forward_header(Analysis/Term.h Analysis/Symbolic/Term.h)
forward_header(Analysis/Trace.h Analysis/Symbolic/Trace.h)
forward_header(Analysis/Uniformity.h Analysis/Uniformity/Uniformity.h)
forward_header(Analysis/Witness.h Analysis/Races/Witness.h)
forward_header(Analysis/WorkgroupDependence.h Analysis/Sharing/WorkgroupDependence.h)
forward_header(Dialect/Kernel/Transforms/BarrierPasses.td Transforms/Barriers/BarrierPasses.td)
forward_header(Dialect/Kernel/Transforms/Passes.h Transforms/Passes.h)
forward_header(Dialect/Kernel/Transforms/Passes.h.inc Transforms/Passes.h.inc)
forward_header(Dialect/Kernel/Transforms/Passes.td Transforms/Passes.td)
forward_header(Dialect/Kernel/Transforms/Profile.h Transforms/Tuning/Profile.h)
forward_header(Dialect/Kernel/Transforms/Remarks.h Explain/Remarks.h)
forward_header(Dialect/Kernel/Transforms/TuningPasses.td Transforms/Tuning/TuningPasses.td)
forward_header(Dialect/Kernel/Transforms/Utils.h
  Dialect/Kernel/IR/Subgroups.h
  Dialect/Kernel/Utils/Branches.h
  Dialect/Kernel/Utils/CodeSize.h
  Dialect/Kernel/Utils/Fences.h
  Dialect/Kernel/Utils/Ids.h
  Transforms/Scalar/Simplify.h)
forward_header(Target/SPIRV/Markers.h Dialect/Kernel/IR/Annotations.h)
