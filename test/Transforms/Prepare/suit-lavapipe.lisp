;; REQUIRES: device
;; RUN: kernel-translate --import-clsl %s | kernel-opt --kernel-legalize --kernel-suit-lavapipe \
;; RUN:   | FileCheck %s --check-prefix=IR
;; IR:      kernel.shared
;; IR:      kernel.ballot
;; IR:      scf.if
;; IR-NEXT:   arith.constant

;; A lane without an invocation stores nothing, and so would never leave the first loop.
;; RUN: kernelc run %s --kernel count-up -O0 --groups 1 --arg data=1,2,3 --print data | FileCheck %s
;; RUN: kernelc run %s --kernel count-up -O2 --groups 1 --arg data=1,2,3 --print data | FileCheck %s
;; CHECK: data: 12 12 12
(define-shader count-up (:compute :workgroup-size (3))
    (&uniform (data (:array :uint) :storage :read-write) &shared (cells (:array :uint 3)))
  (let ((me (local-invocation-index)) (sum 0))
    (loop (incf (aref data me)) (when (= (aref data me) 7) (return)))
    (dotimes (k (length data))
      (incf sum (* k k)))
    (setf (aref cells me) sum)
    (barrier)
    (incf (aref data me) (aref cells (- 2 me)))))

;; A lane that leaves early keeps its result, and a fence in a divergent loop waits for nobody.
;; RUN: kernelc run %s --kernel leave -O0 --groups 1 --arg data=zeros:16 --print data | FileCheck %s --check-prefix=LEAVE
;; RUN: kernelc run %s --kernel leave -O2 --groups 1 --arg data=zeros:16 --print data | FileCheck %s --check-prefix=LEAVE
;; LEAVE: data: 19 61 25 69 31 77 37 85 43 93 49 101 55 109 61 117
;; IR-LABEL: kernel.func @leave
;; IR:         scf.while
;; IR-NEXT:      scf.condition
;; IR-NOT:     kernel.fence
;; IR:         kernel.return
(define-shader leave (:compute :workgroup-size (16)) (&uniform (data (:array :uint) :storage :read-write))
  (let* ((me (local-invocation-index)) (sum me))
    (loop for k from me below 64 by 19
          do (incf sum k)
             (memory-barrier-shared)
             (when (oddp sum) (return)))
    (setf (aref data me) sum)))

;; Past the driver's cap on trips comes the right number or an error, and never a wrong number.
;; RUN: kernelc run %s --kernel long --groups 1 --arg n=60000 --print n | FileCheck %s --check-prefix=BELOW
;; RUN: for flags in -O0 -O2 --target=nvidia; do kernelc run %s --kernel long --groups 1 --arg n=70000 --print n $flags 2>&1 \
;; RUN:   || test $? = 3; done | FileCheck %s --check-prefix=ABOVE
;; BELOW: n: 3030000
;; ABOVE-COUNT-3: {{n: 3535000$|the loops of kernel 'long' made more than 65535 trips}}
(define-shader long (:compute) (&uniform (n :uint :storage :read-write))
  (let ((sum 0))
    (dotimes (k n)
      (incf sum (1+ (mod k 100))))
    (setf n sum)))

;; A widened integer compares with a constant as it should.
;; RUN: %everywhere %s --kernel widened --groups 1 --arg data=-3,0,2,3 --print data | FileCheck %s --check-prefix=WIDENED
;; WIDENED: data: 0 0 0 1
(define-shader widened (:compute :workgroup-size (4))
    (&uniform (data (:array :int) :storage :read-write))
  (let ((me (local-invocation-index)))
    (setf (aref data me) (if (> (int64 (aref data me)) 2) 1 0))))
