"""Prints a kernel that makes the truth table of each op on i1, for bits.test."""

OPS = [
    *(f"%r = arith.{op} %a, %b : i1" for op in "addi subi muli minsi maxsi minui maxui".split()),
    *(f"%r = arith.{op} %a, %one : i1" for op in "divui remui".split()),
    "%r = arith.remsi %zero, %one : i1",
    *(f"%r = arith.{op} %a, %zero : i1" for op in "shli shrui shrsi".split()),
    *(f"%r = arith.cmpi {test}, %a, %b : i1" for test in "slt sle sgt sge ult ule ugt uge".split()),
    *(f"%r = math.{op} %a : i1" for op in "absi ctpop ctlz cttz".split()),
    "%f = arith.sitofp %a : i1 to f32\n%r = arith.fptosi %f : f32 to i1",
    "%f = arith.uitofp %a : i1 to f32\n%r = arith.fptoui %f : f32 to i1",
    "%r = scf.for unsigned %i = %a to %b step %one iter_args(%ran = %zero) -> i1 : i1 { scf.yield %one : i1 }",
]

print("""kernel.func @bits(%tables: !kernel.ref<array<? x i32>, storage>) workgroup_size [4, 1, 1] {
%me = kernel.id local x
%c1 = arith.constant 1 : i32
%c9 = arith.constant 9 : i32
%high = arith.shrui %me, %c1 : i32
%a = arith.trunci %high : i32 to i1
%b = arith.trunci %me : i32 to i1
%count = kernel.length %tables : <array<? x i32>, storage>
%one = arith.cmpi ugt, %count, %c9 : i32
%zero = arith.cmpi ult, %count, %c9 : i32""")
for position, op in enumerate(OPS):
    print(f"""kernel.scope %label {{
{op}
%word = arith.extui %r : i1 to i32
%bit = arith.shli %word, %me : i32
%at = arith.constant {position} : i32
%old = kernel.atomic or device %tables[%at] (%bit) : <array<? x i32>, storage>
}}""")
print("kernel.return\n}")
