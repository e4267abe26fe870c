;; RUN: kernelc run %s -O0 --interpret --groups 2 --arg data=iota:63 --stats --trace 33 2>&1 | FileCheck %s
;; RUN: %exits 2 kernelc run %s --stats 2>&1 | FileCheck %s --check-prefix=USAGE
;; USAGE: --stats needs --interpret

(define-shader strided (:compute :workgroup-size (32))
    (&uniform (data (:array :uint) :storage :read) &shared (tile (:array :uint 128)))
  ;; CHECK: line [[@LINE+3]]: load data[33] = 33
  ;; CHECK: line [[@LINE+2]]: store tile[4] = 33
  ;; CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} index 63 of data is out of range for a length of 63, in invocation 31 of workgroup 1
  (setf (aref tile (* 4 (local-invocation-index))) (aref data (x (global-invocation-id))))
  ;; CHECK: line [[@LINE+1]]: (BARRIER)
  (barrier))

;; CHECK: workgroup-barriers: 2
;; CHECK: shared-stores: 64
;; CHECK: storage-loads: 63
;; A stride of four words puts four lanes on each of eight banks.
;; CHECK: bank-conflicts: 6
;; CHECK: out-of-range: 1
