//===- KernelBase.td - The kernel dialect and its attributes -*- tablegen -*-=//

#ifndef KERNEL_BASE_TD
#define KERNEL_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Kernel_Dialect : Dialect {
  let name = "kernel";
  let cppNamespace = "::mlir::kernel";
  let summary = "Device code whose invocations cooperate";
  let description = [{
    States shared memory, barriers, fences, atomics, ids and accesses
    explicitly. Arithmetic and control flow come from `arith`, `math` and `scf`.

    Front ends may also use functions, variables, exits and composite values.
    `--kernel-legalize` removes those, leaving the *legal* form that analyses,
    optimisations, the interpreter and the lowering expect: every value and
    access is a scalar or a fragment, and control flow is `scf.if`, `scf.for` and `scf.while`.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"
  ];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let extraClassDeclaration = [{
    void registerAttributes();
    void registerTypes();
  }];
}

class Kernel_Op<string mnemonic, list<Trait> traits = []>
    : Op<Kernel_Dialect, mnemonic, traits>;

// An enumeration from pairs of a C++ name and a keyword, numbered in order.
class Kernel_Enum<string name, string summary, list<list<string>> cases>
    : I32EnumAttr<name, summary, !foreach(i, !range(cases),
                  I32EnumAttrCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::mlir::kernel";
}

def Kernel_Space : Kernel_Enum<"Space", "memory space", [
  ["Private", "private"], ["Shared", "shared"], ["Storage", "storage"],
  ["Uniform", "uniform"], ["Image", "image"]]>;

def Kernel_Scope : Kernel_Enum<"Scope", "set of invocations", [
  ["Subgroup", "subgroup"], ["Workgroup", "workgroup"], ["Device", "device"]]>;

def Kernel_Stage : Kernel_Enum<"Stage", "pipeline stage", [
  ["Compute", "compute"], ["Vertex", "vertex"], ["Fragment", "fragment"]]>;

def Kernel_Axis : Kernel_Enum<"Axis", "axis", [
  ["X", "x"], ["Y", "y"], ["Z", "z"], ["W", "w"]]>;

def Kernel_ImageFormat : Kernel_Enum<"ImageFormat", "image format", [
  ["Rgba32f", "rgba32f"], ["R32f", "r32f"], ["Rgba8", "rgba8"],
  ["R32ui", "r32ui"], ["R32i", "r32i"]]>;

def Kernel_IdKind : Kernel_Enum<"IdKind", "kind of id", [
  ["Local", "local"], ["Global", "global"], ["Workgroup", "workgroup"],
  ["WorkgroupSize", "workgroup_size"], ["WorkgroupCount", "workgroup_count"],
  ["LocalIndex", "local_index"], ["Lane", "lane"], ["Subgroup", "subgroup"],
  ["SubgroupSize", "subgroup_size"], ["Vertex", "vertex"],
  ["SubgroupCount", "subgroup_count"]]>;

def Kernel_AtomicKind : Kernel_Enum<"AtomicKind", "atomic operation", [
  ["Add", "add"], ["Sub", "sub"], ["MinS", "mins"], ["MinU", "minu"],
  ["MaxS", "maxs"], ["MaxU", "maxu"], ["And", "and"], ["Or", "or"],
  ["Xor", "xor"], ["Exchange", "exchange"],
  ["CompareExchange", "compare_exchange"], ["Load", "load"],
  ["Store", "store"], ["AddF", "addf"]]>;

// `mins` and `maxs` also serve floats.
def Kernel_Combiner : Kernel_Enum<"Combiner", "combining operation", [
  ["Add", "add"], ["MinS", "mins"], ["MinU", "minu"], ["MaxS", "maxs"],
  ["MaxU", "maxu"], ["And", "and"], ["Or", "or"], ["Xor", "xor"],
  ["Mul", "mul"]]>;

def Kernel_FragmentUse : Kernel_Enum<"FragmentUse", "place in a product", [
  ["A", "a"], ["B", "b"], ["Accumulator", "accumulator"]]>;

def Kernel_LaneRange : Kernel_Enum<"LaneRange", "lanes combined", [
  ["All", "all"], ["Inclusive", "inclusive"], ["Exclusive", "exclusive"]]>;

def Kernel_ShuffleKind : Kernel_Enum<"ShuffleKind", "shuffle", [
  ["Index", "index"], ["Down", "down"], ["Up", "up"], ["Xor", "xor"]]>;

def Kernel_DotKind : Kernel_Enum<"DotKind", "signedness of the factors", [
  ["Signed", "signed"], ["Unsigned", "unsigned"], ["Mixed", "mixed"]]>;

// The leaves, then what gives an integer, then what gives a truth value.
def Kernel_ClaimKind : Kernel_Enum<"ClaimKind", "part of a claim", [
  ["Constant", "constant"], ["Scalar", "scalar"], ["Length", "length"],
  ["WorkgroupCount", "workgroup_count"], ["SubgroupSize", "subgroup_size"],
  ["Add", "add"], ["Sub", "sub"], ["Mul", "mul"], ["FloorDiv", "floor_div"],
  ["FloorMod", "floor_mod"], ["Div", "div"], ["Rem", "rem"], ["Min", "min"],
  ["Max", "max"], ["Shift", "shift"], ["Select", "select"],
  ["Less", "less"], ["AtMost", "at_most"], ["Equal", "equal"],
  ["PowerOfTwo", "power_of_two"], ["And", "and"], ["Or", "or"],
  ["Not", "not"]]>;

def Kernel_Spaces : I32BitEnumAttr<"Spaces", "memory spaces that are ordered", [
  I32BitEnumAttrCaseNone<"None", "none">,
  I32BitEnumAttrCaseBit<"Shared", 0, "shared">,
  I32BitEnumAttrCaseBit<"Storage", 1, "storage">,
  I32BitEnumAttrCaseBit<"Image", 2, "image">]> {
  let cppNamespace = "::mlir::kernel";
  let separator = ", ";
  let genSpecializedAttr = 0;
}

def Kernel_SpacesAttr : EnumAttr<Kernel_Dialect, Kernel_Spaces, "spaces"> {
  let assemblyFormat = "`<` $value `>`";
}

def Kernel_OriginAttr : AttrDef<Kernel_Dialect, "Origin"> {
  let mnemonic = "origin";
  let summary = "What the user wrote to get an op";
  let description = [{
    The metadata of a fused location. It lets a pass speak in the user's words
    without knowing the language. `form` is the construct's text, abbreviated.
    If `owner` is not empty, diagnostics there start `In OWNER:` and end
    `in: FORM`.

    ```mlir
    loc(fused<#kernel.origin<"(BARRIER)", "SCAN">>["scan.lisp":7:5 to :14])
    ```
  }];
  let parameters = (ins StringRefParameter<>:$form, StringRefParameter<>:$owner);
  let assemblyFormat = "`<` $form `,` $owner `>`";
}

def Kernel_LaunchAttr : AttrDef<Kernel_Dialect, "Launch"> {
  let mnemonic = "launch";
  let summary = "What is known of one launch of a kernel";
  let description = [{
    `groups` has the workgroup count of each of the three axes, or -1 where it
    is not known. `values` maps a parameter's name to an integer attribute: the
    value of a uniform scalar, or the length of a buffer that has none in its
    type. For a composite uniform, it holds an array of all its scalars, and for
    an image one of its width and height. Race verdicts rest on these facts;
    optimisations never do.

    ```mlir
    #kernel.launch<[4, -1, 1], {count = 200 : i32, size = array<i64: 64, 48>}>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$groups,
                        "DictionaryAttr":$values);
  let assemblyFormat = "`<` `[` $groups `]` `,` $values `>`";
  let genVerifyDecl = 1;
}

def Kernel_ClaimAttr : AttrDef<Kernel_Dialect, "Claim"> {
  let mnemonic = "claim";
  let summary = "An expression in what one launch is given";
  let description = [{
    Its integers are unbounded, so nothing in it wraps. It is an integer
    literal, or one of these:

    | claim | gives |
    | --- | --- |
    | `scalar(NAME)`, `scalar(NAME, P)` | the first scalar of a uniform, or that at position P among them all. It is signed unless its type is unsigned; a bool is 0 or 1 |
    | `length(NAME)`, `length(NAME, 1)` | the length of a buffer whose type has none, or an image's width; an image's height |
    | `workgroup_count(AXIS)` | what `kernel.id` gives, for the axis 0, 1 or 2 |
    | `subgroup_size` | what `kernel.id` gives |
    | `add`, `sub`, `mul`, `min`, `max` | of two integers |
    | `floor_div`, `floor_mod`, `div`, `rem` | the quotient rounded down, or towards zero, and what it leaves. Each is 0 for a divisor of 0 |
    | `shift(A, N)` | A times 2^N, rounded down, with N held between -128 and 128 |
    | `select(T, A, B)` | the integer A if T holds, and else B |
    | `less`, `at_most`, `equal` | a truth value, of two integers |
    | `power_of_two(A)` | whether A is one of 1, 2, 4, ... |
    | `and`, `or`, `not` | of two truth values, or one |

    ```mlir
    #kernel.claim<at_most(mul(scalar(width), scalar(height)), length(cells))>
    ```
  }];
  let parameters = (ins "ClaimKind":$kind,
                        ArrayRefParameter<"ClaimAttr">:$operands,
                        // Of a leaf: its value, position or axis.
                        "int64_t":$number,
                        // Of a scalar or a length; else null.
                        "StringAttr":$parameterName);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool isLeaf() const { return getKind() <= ClaimKind::SubgroupSize; }
    /// Whether it gives a truth value, and not an integer.
    bool isTest() const { return getKind() >= ClaimKind::Less; }
    ClaimAttr getOperand(unsigned index) const { return getOperands()[index]; }
  }];
}

def Kernel_PreconditionAttr : AttrDef<Kernel_Dialect, "Precondition"> {
  let mnemonic = "precondition";
  let summary = "What every launch of a kernel must satisfy";
  let description = [{
    A kernel lists these as `kernel.preconditions`. The runtime refuses a launch
    for which `claim` does not hold, so verdicts and optimisations rest on it.
    `text` is how the user wrote the test, for that message.

    ```mlir
    #kernel.precondition<less(0, scalar(count)), "(plusp count)">
    #kernel.precondition<power_of_two(workgroup_count(0))>
    ```
  }];
  let parameters = (ins "ClaimAttr":$claim, StringRefParameter<>:$text);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Kernel_Price : AttrParameter<"FloatAttr", "cycles of one processor"> {
  let parser = "parsePrice($_parser)";
  let printer = "$_printer.printFloat($_self.getValue())";
}

def Kernel_PricesAttr : AttrDef<Kernel_Dialect, "Prices"> {
  let mnemonic = "prices";
  let summary = "What work costs on a `#kernel.target`";
  let parameters = (ins Kernel_Price:$arithmetic, Kernel_Price:$shared_access,
    Kernel_Price:$cached_access, Kernel_Price:$memory_access,
    Kernel_Price:$barrier, Kernel_Price:$start, Kernel_Price:$contended_atomic);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Kernel_TargetAttr : AttrDef<Kernel_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "A kind of device to tune for";
  let description = [{
    A module holds it as `kernel.target`. It decides only the speed. See
    [Tuning](tuning.md#describing-a-device) for the keys.
  }];
  let parameters = (ins StringRefParameter<>:$name,
    DefaultValuedParameter<"uint32_t", "0">:$vendor_id,
    "uint32_t":$subgroup_size, "uint32_t":$banks, "uint32_t":$busy_invocations,
    "uint32_t":$registers, "uint32_t":$max_live_values,
    "uint32_t":$max_shared_bytes, "uint32_t":$free_shared_bytes,
    "PricesAttr":$prices,
    OptionalParameter<"DenseI32ArrayAttr">:$f16_product,
    OptionalParameter<"DenseI32ArrayAttr">:$i8_product);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

#endif // KERNEL_BASE_TD
