//===- ScalarPasses.td - Passes on arithmetic and loops ----*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_SCALAR_SCALARPASSES_TD
#define KERNEL_TRANSFORMS_SCALAR_SCALARPASSES_TD

def SimplifyPass : KernelPass<"kernel-simplify"> {
  let summary = "Canonicalise, fold and merge common subexpressions";
  let description = [{
    Unlike `--canonicalize`, it leaves alone what a device may round otherwise
    than the compiler would, such as a quotient or a sine of constants.
  }];
}

def RaiseLoopsPass : KernelPass<"kernel-raise-loops"> {
  let summary = "Turn an `scf.while` that counts up into `scf.for`";
  let description = [{ Only where the counter cannot wrap. }];
  let options = [
    Option<"assumesEnd", "assume-end", "bool", "false",
           "Also where it wraps only if the loop never ends">
  ];
}

def UnrollLoopsPass : KernelPass<"kernel-unroll-loops"> {
  let summary = "Unroll short loops whole";
  let description = [{
    Takes any loop whose trips follow from constants and the local id, such as
    one whose stride halves.
  }];
  let options = [
    Option<"maxOps", "max-ops", "unsigned", "768", "How large a loop may grow">,
    Option<"onlyForVariables", "only-for-variables", "bool", "false",
           "Take only the loops whose counter indexes a private array">
  ];
}

def UseRangesPass : KernelPass<"kernel-use-ranges"> {
  let summary = "Prove accesses in bounds, and fold what ranges decide";
}

def FuseProductsPass : KernelPass<"kernel-fuse-products"> {
  let summary = "Fuse each product that only a sum uses into that sum";
  let description = [{
    Of a sum of two such products the second is fused, and of their difference
    neither. It runs before any optimisation, at every level. A kernel that
    still has a product is marked `kernel.fused`, and one so marked is left
    alone.
  }];
  let dependentDialects = ["::mlir::math::MathDialect"];
}

def AllowReassociationPass : KernelPass<"kernel-allow-reassociation"> {
  let summary = "Mark float arithmetic as free to be regrouped";
  let description = [{
    This is `--fast-math`. An op with `fastmath<reassoc>` is lowered without
    `NoContraction`.
  }];
}

#endif // KERNEL_TRANSFORMS_SCALAR_SCALARPASSES_TD
