func.func @first(%a: i32) -> i32 attributes {note = "é𝄞"} { %b = arith.addi %a, %a : i32
  return %b : i32
}
