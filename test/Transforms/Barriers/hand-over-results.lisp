;; In each kernel a hand-over makes what stands last happen first. They spin, so no device runs them.

;; RUN: kernelc run %s --kernel late-zero --interpret --groups 1 --arg seen=9 --print seen | FileCheck %s --check-prefix=ZERO
;; ZERO: seen: 0{{$}}
(define-shader late-zero (:compute :workgroup-size (64))
    (&uniform (seen :uint :storage :read-write) &shared (letter :uint) (opened :uint))
  (when (= (local-invocation-index) 1)
    (loop while (zerop (atomic-max opened 0)))
    (memory-barrier-shared)
    (setf letter 5))
  (when (= (local-invocation-index) 40)
    (setf seen letter)
    (memory-barrier-shared)
    (atomic-incf opened)))

;; RUN: kernelc run %s --kernel late-store --interpret --target nvidia --groups 1 --arg seen=9 --print seen \
;; RUN:   | FileCheck %s --check-prefix=LATE
;; RUN: kernelc run %s --kernel late-store --interpret --fix-barriers --groups 1 --arg seen=9 --print seen \
;; RUN:   | FileCheck %s --check-prefix=LATE
;; LATE: seen: 6{{$}}
(define-shader late-store (:compute :workgroup-size (64))
    (&uniform (seen :uint :storage :read-write) &shared (letters (:array :uint 64)) (sent :uint))
  (let ((me (local-invocation-index)))
    (setf (aref letters me) me)
    (barrier)
    (when (= me 1)
      (loop while (zerop (atomic-max sent 0)))
      (memory-barrier-shared)
      (setf seen (aref letters me)))
    (when (= me 40)
      (setf (aref letters 1) 6)
      (memory-barrier-shared)
      (atomic-incf sent))))
