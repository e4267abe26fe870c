// Trees that keep the greater or the less of two values. Each twin is one kernel
// of this file after an edit, and then either goes or stays.
// DEFINE: %{kernel} =
// DEFINE: %{flags} =
// DEFINE: %{inputs} =
// DEFINE: %{edit} = sed -n '/^!/p; /^kernel.func @%{kernel}(/,/^}/p' %s | sed -E
// DEFINE: %{pass} = kernel-opt %t.mlir --kernel-replace-trees='subgroup-size=2 %{flags}' --remarks-filter=tuning
// DEFINE: %{run} = kernelc run %t.mlir --interpret --subgroup-size 2 %{inputs}
// DEFINE: %{goes} = > %t.mlir && %{run} -O0 > %t.written && \
// DEFINE:   %{run} --passes 'kernel-replace-trees{subgroup-size=2 %{flags}}' | diff - %t.written && \
// DEFINE:   %{pass} | FileCheck %s --implicit-check-not='array<4 x' --check-prefixes
// DEFINE: %{stays} = > %t.mlir && %{pass} 2>&1 | FileCheck %s --implicit-check-not=kernel.combine --check-prefixes
// NO-TREE: 'tile' stays, as what leaves it is no total or scan

!buffer = !kernel.ref<array<? x i32>, storage>
!reals = !kernel.ref<array<? x f32>, storage>
!tile = !kernel.ref<array<4 x i32>, shared>
!floats = !kernel.ref<array<4 x f32>, shared>

// No order changes a maximum or a minimum that drops NaNs, so neither takes
// `fast-math`. A subgroup op on floats leaves the zeros open, so integers serve.
// REDEFINE: %{kernel} = float_max
// REDEFINE: %{inputs} = --groups 9 --print values --arg values=1,-2,3,-4,-1,-2,-3,-4,nan,-5,nan,-7,nan,nan,nan,nan,-0.0,0,-0.0,-0.0,0,0,-0.0,0,-0.0,-0.0,nan,-0.0,nan,-inf,nan,nan,inf,nan,inf,inf
// RUN: %{edit} '' %{goes} FLOAT-MAX
// RUN: %{edit} 's/maxnumf/minnumf/' %{goes} FLOAT-MIN
// FLOAT-MAX-COUNT-2: kernel.combine all maxs %{{.*}} : i32
// FLOAT-MIN-COUNT-2: kernel.combine all mins %{{.*}} : i32

// One level takes the less.
// RUN: %{edit} '/%%best =/s/maxnumf/minnumf/' %{stays} NO-TREE

// These keep a NaN, where the subgroup ops would drop it.
// RUN: %{edit} 's/maxnumf/maximumf/' %{stays} NO-TREE

// A comparison with a NaN fails, so the side that it is on decides.
// DEFINE: %{compares} = 's/(%%[a-z]+) = arith.maxnumf (.*) :/\1_wins = arith.cmpf ogt, \2 : f32\n\1 = arith.select \1_wins, \2 :/'
// RUN: %{edit} %{compares} %{stays} NAN
// NAN: 'tile' stays, as subgroup operations would treat a NaN or a zero otherwise; --fast-math allows it
// REDEFINE: %{flags} = fast-math
// REDEFINE: %{inputs} = --groups 3 --print values --arg values=1,-2,3,-4,-3,-2,-1,-inf,inf,2,2,0
// RUN: %{edit} %{compares} %{goes} FLOAT-MAX
// RUN: %{edit} -e %{compares} -e 's/ogt/ule/' %{goes} FLOAT-MIN
// REDEFINE: %{flags} =
kernel.func @float_max(%values: !reals) workgroup_size [4, 1, 1] {
  %tile = kernel.shared "tile" : !floats
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %values[%gid] : !reals
  kernel.store %mine, %tile[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  %plays = arith.cmpi ult, %me, %c2 : i32
  scf.if %plays {
    %far = arith.addi %me, %c2 : i32
    %a = kernel.load %tile[%me] in_bounds : !floats
    %b = kernel.load %tile[%far] in_bounds : !floats
    %better = arith.maxnumf %a, %b : f32
    kernel.store %better, %tile[%me] in_bounds : f32, !floats
  }
  kernel.barrier workgroup <shared>
  %left = kernel.load %tile[%c0] in_bounds : !floats
  %right = kernel.load %tile[%c1] in_bounds : !floats
  %best = arith.maxnumf %left, %right : f32
  kernel.store %best, %values[%gid] : f32, !reals
  kernel.return
}

// Each takes the greatest of the inputs up to its own. The first subgroup has no
// total before it, and that must leave its NaNs as they are.
// REDEFINE: %{kernel} = float_scan
// REDEFINE: %{inputs} = --groups 5 --print values --arg values=-3,1,-2,4,nan,nan,-5,nan,nan,nan,nan,nan,-0.0,-inf,0,-0.0,0,inf,-0.0,0
// RUN: %{edit} '' %{goes} MAX-SCAN
// RUN: %{edit} 's/maxnumf/minnumf/' %{goes} MIN-SCAN
// MAX-SCAN: kernel.combine inclusive maxs %{{.*}} : i32
// MIN-SCAN: kernel.combine inclusive mins %{{.*}} : i32

// The second invocation reads before the start, and a zero is no identity of a maximum.
// RUN: %{edit} 's/if %%has_far/if %%has_near/' %{stays} KEPT
// KEPT: kernel.load %tile
kernel.func @float_scan(%values: !reals) workgroup_size [4, 1, 1] {
  %tile = kernel.shared "tile" : !floats
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %values[%gid] : !reals
  kernel.store %mine, %tile[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  %near = arith.subi %me, %c1 : i32
  %has_near = arith.cmpi uge, %me, %c1 : i32
  %own = kernel.load %tile[%me] in_bounds : !floats
  %two = scf.if %has_near -> f32 {
    %a = kernel.load %tile[%near] : !floats
    %more = arith.maxnumf %own, %a : f32
    scf.yield %more : f32
  } else {
    scf.yield %own : f32
  }
  kernel.barrier workgroup <shared>
  kernel.store %two, %tile[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  %far = arith.subi %me, %c2 : i32
  %has_far = arith.cmpi uge, %me, %c2 : i32
  %four = scf.if %has_far -> f32 {
    %b = kernel.load %tile[%far] : !floats
    %more = arith.maxnumf %two, %b : f32
    scf.yield %more : f32
  } else {
    scf.yield %two : f32
  }
  kernel.store %four, %values[%gid] : f32, !reals
  kernel.return
}

// Each value has a tag as its companion. The values are -1, 0 and 1, so most
// matches tie, and the tags are of either sign. As written, the lower tag wins.
// REDEFINE: %{kernel} = argmax
// REDEFINE: %{inputs} = --groups 128 --arg values=random:512:1 --arg tags=random:512:2 --print values --print tags
// RUN: %{edit} '' %{goes} LEAST-TAG
// RUN: %{edit} '/%%prior. =/s/ult/ugt/' %{goes} GREATEST-TAG
// RUN: %{edit} '/%%prior. =/s/ult/sle/' %{goes} SIGNED-TAG
// RUN: %{edit} '/%%beats. =/s/ugt/slt/' %{goes} SIGNED-MIN
// LEAST-TAG-NOT: reverse_bits
// LEAST-TAG: kernel.combine all maxu
// LEAST-TAG: kernel.combine all minu
// GREATEST-TAG-COUNT-4: kernel.combine all maxu
// SIGNED-TAG: kernel.combine all maxu
// SIGNED-TAG: kernel.combine all mins
// SIGNED-MIN: kernel.combine all mins
// SIGNED-MIN: kernel.combine all minu

// If the values alone decide, a tie goes to the first place, or to the last.
// DEFINE: %{by-value} = -e 's/select %%wins/select %%beats/'
// RUN: %{edit} %{by-value} %{goes} FIRST
// RUN: %{edit} %{by-value} -e 's/ugt/uge/' %{goes} LAST
// FIRST-NOT: reverse_bits
// FIRST: kernel.combine all maxu
// FIRST-COUNT-2: kernel.combine all minu
// LAST-NOT: reverse_bits
// LAST-COUNT-3: kernel.combine all maxu

// If the far ones meet first, 2 comes before 1.
// DEFINE: %{halving} = -e '/%%near =/s/1/2/; /%%far =/s/2 :/1 :/'
// RUN: %{edit} %{by-value} %{halving} %{goes} REVERSED,FIRST-KEYS
// RUN: %{edit} %{by-value} %{halving} -e 's/ugt/uge/' %{goes} REVERSED,LAST-KEYS
// REVERSED: reverse_bits
// FIRST-KEYS-COUNT-2: kernel.combine all minu
// LAST-KEYS-COUNT-3: kernel.combine all maxu

// It does not matter how a test is written, or which array is declared first.
// RUN: %{edit} 's/(%%wins(.)) = .*/\1 = arith.select %%equal\2, %%prior\2, %%beats\2 : i1/' %{goes} LEAST-TAG
// RUN: %{edit} 's/ugt, (%%b.), (%%a.)/ult, \2, \1/' %{goes} LEAST-TAG
// RUN: %{edit} 's/(%%value(.)) = .*/\1 = arith.maxui %%a\2, %%b\2 : i32/' %{goes} LEAST-TAG
// RUN: %{edit} '/shared "tile"/{h;d}; /shared "owner"/G' %{goes} LEAST-TAG

// The final takes the less value.
// RUN: %{edit} '/%%beats2 =/s/ugt/ult/' %{stays} NO-TREE

// The final takes the values, or the tags, as signed.
// RUN: %{edit} '/%%beats2 =/s/ugt/sgt/' %{stays} NO-TREE
// RUN: %{edit} '/%%prior2 =/s/ult/slt/' %{stays} NO-TREE

// The final breaks a tie otherwise: by the other tag, by place, or for the other
// side.
// RUN: %{edit} '/%%prior2 =/s/ult/ugt/' %{stays} NO-TREE
// RUN: %{edit} 's/select %%wins2/select %%beats2/' %{stays} NO-TREE
// RUN: %{edit} %{by-value} -e '/%%beats2 =/s/ugt/uge/' %{stays} NO-TREE

// The lower tag wins even against a greater value.
// RUN: %{edit} 's/%%beats2, %%breaks2/%%beats2, %%prior2/' %{stays} NO-TREE

// The tag is taken from the loser, or from a pair that the test is not of.
// RUN: %{edit} 's/%%wins2, %%j2, %%i2/%%wins2, %%i2, %%j2/' %{stays} NO-TREE
// RUN: %{edit} %{by-value} -e '/%%j1 = /s/%%rival/%%other/' %{stays} NO-TREE

// A value is read before the tags have started, and so before the subgroup ops
// could stand. Once they have, it is the input.
// DEFINE: %{read} = %%early = kernel.load %%tile[%%me] : !tile\nkernel.store %%early, %%values[%%gid] : i32, !buffer
// RUN: %{edit} '/store %%tag,/i %{read}' %{stays} NO-TREE
// RUN: %{edit} '/store %%tag,/a %{read}' %{goes} LEAST-TAG

// The tags start under a branch, so not all have one.
// RUN: %{edit} 's/kernel.store %%tag,.*/scf.if %%plays { & }/' %{stays} NO-TREE
kernel.func @argmax(%values: !buffer, %tags: !buffer) workgroup_size [4, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %owner = kernel.shared "owner" : !tile
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %near = arith.constant 1 : i32
  %far = arith.constant 2 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %rival = arith.xori %me, %near : i32
  %other = arith.xori %rival, %far : i32
  %plays = arith.cmpi ult, %me, %rival : i32
  %leads = arith.cmpi eq, %me, %c0 : i32
  %any = kernel.load %values[%gid] : !buffer
  %mine = arith.remsi %any, %c2 : i32
  %tag = kernel.load %tags[%gid] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.store %tag, %owner[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  scf.if %plays {
    %a1 = kernel.load %tile[%me] in_bounds : !tile
    %b1 = kernel.load %tile[%rival] in_bounds : !tile
    %i1 = kernel.load %owner[%me] in_bounds : !tile
    %j1 = kernel.load %owner[%rival] in_bounds : !tile
    %beats1 = arith.cmpi ugt, %b1, %a1 : i32
    %equal1 = arith.cmpi eq, %b1, %a1 : i32
    %prior1 = arith.cmpi ult, %j1, %i1 : i32
    %breaks1 = arith.andi %equal1, %prior1 : i1
    %wins1 = arith.ori %beats1, %breaks1 : i1
    %value1 = arith.select %wins1, %b1, %a1 : i32
    %tag1 = arith.select %wins1, %j1, %i1 : i32
    kernel.store %value1, %tile[%me] in_bounds : i32, !tile
    kernel.store %tag1, %owner[%me] in_bounds : i32, !tile
  }
  kernel.barrier workgroup <shared>
  scf.if %leads {
    %a2 = kernel.load %tile[%c0] in_bounds : !tile
    %b2 = kernel.load %tile[%far] in_bounds : !tile
    %i2 = kernel.load %owner[%c0] in_bounds : !tile
    %j2 = kernel.load %owner[%far] in_bounds : !tile
    %beats2 = arith.cmpi ugt, %b2, %a2 : i32
    %equal2 = arith.cmpi eq, %b2, %a2 : i32
    %prior2 = arith.cmpi ult, %j2, %i2 : i32
    %breaks2 = arith.andi %equal2, %prior2 : i1
    %wins2 = arith.ori %beats2, %breaks2 : i1
    %value2 = arith.select %wins2, %b2, %a2 : i32
    %tag2 = arith.select %wins2, %j2, %i2 : i32
    kernel.store %value2, %tile[%c0] in_bounds : i32, !tile
    kernel.store %tag2, %owner[%c0] in_bounds : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %best = kernel.load %tile[%c0] in_bounds : !tile
  %its = kernel.load %owner[%c0] in_bounds : !tile
  kernel.store %best, %values[%gid] : i32, !buffer
  kernel.store %its, %tags[%gid] : i32, !buffer
  kernel.return
}

// A second companion, of floats, goes with the winner too. The two zeros tie, and
// the winner's own comes out.
// REDEFINE: %{kernel} = two_companions
// REDEFINE: %{flags} = fast-math
// REDEFINE: %{inputs} = --groups 5 --arg values=1,2,-1,-2,3,3,-0.0,0,0,-0.0 --arg tags=9,8,7,6,5,4,3,2,0,1 --arg notes=1,-2,3,-4,-5,6,7,8,nan,9 --print values --print tags --print notes
// RUN: %{edit} '' %{goes} TWO
// TWO-COUNT-5: kernel.combine all

// Two that tie in value and tag may still differ in the note. With no notes, the
// tag can break ties.
// RUN: %{edit} 's/select %%beats/select %%wins/' %{stays} NO-TREE
// RUN: %{edit} 's/select %%beats/select %%wins/; /^  .*note/d' %{goes} ONE
// ONE-COUNT-3: kernel.combine all

// The second invocation now has the best so far, and the first its own input.
// That is a scan, which only a tree with no companions may have.
// REDEFINE: %{inputs} = --groups 2 --arg values=1,2,-1,-2 --arg tags=zeros:4 --arg notes=zeros:4 --print values
// DEFINE: %{scan} = -e 's/cmpi eq, %%me, %%c0/cmpi eq, %%me, %%c1/; /store %%value|store %%tag_won|store %%note_won|%%best =|%%its/s/\[%%c0/[%%me/'
// RUN: %{edit} %{scan} %{stays} NO-TREE
// RUN: %{edit} %{scan} -e '/^  .*(note|tag|owner|%%prior)/d' %{goes} MAX-SCAN

// With no `fast-math`, a NaN might win.
// REDEFINE: %{flags} =
// RUN: %{edit} '' %{stays} NAN
kernel.func @two_companions(%values: !reals, %tags: !buffer, %notes: !reals) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !floats
  %owner = kernel.shared "owner" : !tile
  %noted = kernel.shared "noted" : !floats
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %values[%gid] : !reals
  %tag = kernel.load %tags[%gid] : !buffer
  %note = kernel.load %notes[%gid] : !reals
  kernel.store %mine, %tile[%me] in_bounds : f32, !floats
  kernel.store %tag, %owner[%me] in_bounds : i32, !tile
  kernel.store %note, %noted[%me] in_bounds : f32, !floats
  kernel.barrier workgroup <shared>
  %plays = arith.cmpi eq, %me, %c0 : i32
  scf.if %plays {
    %a = kernel.load %tile[%c0] in_bounds : !floats
    %b = kernel.load %tile[%c1] in_bounds : !floats
    %tag_a = kernel.load %owner[%c0] in_bounds : !tile
    %tag_b = kernel.load %owner[%c1] in_bounds : !tile
    %note_a = kernel.load %noted[%c0] in_bounds : !floats
    %note_b = kernel.load %noted[%c1] in_bounds : !floats
    %beats = arith.cmpf ogt, %b, %a : f32
    %equal = arith.cmpf oeq, %b, %a : f32
    %prior = arith.cmpi ult, %tag_b, %tag_a : i32
    %wins = arith.select %equal, %prior, %beats : i1
    %value = arith.select %beats, %b, %a : f32
    %tag_won = arith.select %beats, %tag_b, %tag_a : i32
    %note_won = arith.select %beats, %note_b, %note_a : f32
    kernel.store %value, %tile[%c0] in_bounds : f32, !floats
    kernel.store %tag_won, %owner[%c0] in_bounds : i32, !tile
    kernel.store %note_won, %noted[%c0] in_bounds : f32, !floats
  }
  kernel.barrier workgroup <shared>
  %best = kernel.load %tile[%c0] in_bounds : !floats
  %its_tag = kernel.load %owner[%c0] in_bounds : !tile
  %its_note = kernel.load %noted[%c0] in_bounds : !floats
  kernel.store %best, %values[%gid] : f32, !reals
  kernel.store %its_tag, %tags[%gid] : i32, !buffer
  kernel.store %its_note, %notes[%gid] : f32, !reals
  kernel.return
}

// "Am I the winner?" looks like a match, but its result leaves the tree. So it
// stays, and is asked of the total.
// REDEFINE: %{kernel} = test_leaves
// REDEFINE: %{inputs} = --groups 5 --arg values=1,2,2,1,3,3,0,0,-1,1 --print values
// RUN: %{edit} '' %{goes} WINNER
// WINNER: %[[TOTAL:.*]] = kernel.combine all maxs %[[MINE:.*]] : i32
// WINNER: arith.cmpi eq, %[[TOTAL]], %[[MINE]]

// So does `scan > 0`, though zero is the sum of no inputs, and a choice by it.
// DEFINE: %{positive} = -e 's/maxsi/addi/; s/eq, %%result, %%mine/sgt, %%result, %%c0/; /%%result =/s/%%c1/%%me/'
// RUN: %{edit} %{positive} %{goes} POSITIVE
// RUN: %{edit} %{positive} -e 's/extui %%holds.*/select %%holds, %%result, %%c0 : i32/' %{goes} POSITIVE
// POSITIVE: %[[SCAN:.*]] = kernel.combine inclusive add
// POSITIVE: arith.cmpi sgt, %[[SCAN]], %c0

// It is asked of the other's input, which no subgroup op gives.
// RUN: %{edit} 's/eq, %%result, %%mine/eq, %%result, %%first/' %{stays} NO-TREE
kernel.func @test_leaves(%values: !buffer) workgroup_size [2, 1, 1] {
  %tile = kernel.shared "tile" : !tile
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %me = kernel.id local x
  %gid = kernel.id global x
  %mine = kernel.load %values[%gid] : !buffer
  kernel.store %mine, %tile[%me] in_bounds : i32, !tile
  kernel.barrier workgroup <shared>
  %first = kernel.load %tile[%c0] in_bounds : !tile
  %plays = arith.cmpi eq, %me, %c1 : i32
  scf.if %plays {
    %second = kernel.load %tile[%c1] in_bounds : !tile
    %both = arith.maxsi %first, %second : i32
    kernel.store %both, %tile[%c1] in_bounds : i32, !tile
  }
  kernel.barrier workgroup <shared>
  %result = kernel.load %tile[%c1] in_bounds : !tile
  %holds = arith.cmpi eq, %result, %mine : i32
  %answer = arith.extui %holds : i1 to i32
  kernel.store %answer, %values[%gid] : i32, !buffer
  kernel.return
}
