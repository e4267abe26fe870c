;; Those that spin let others run, within a workgroup and between workgroups.
;; RUN: kernelc run %s --interpret --kernel relay --groups 5 --arg turn=19 --arg trail=0 --print trail \
;; RUN:   | FileCheck %s --check-prefix=RELAY
;; RELAY: trail: 190
(define-shader relay (:compute :workgroup-size (4))
    (&uniform (turn :uint :storage :read-write) (trail :uint :storage :read-write))
  (let ((me (x (global-invocation-id))))
    (loop until (= (atomic-logior turn 0) me))
    (memory-barrier-buffer)
    (incf trail me)
    (memory-barrier-buffer)
    (atomic-decf turn)))

;; RUN: %exits 3 kernelc run %s --interpret --kernel endless --groups 1 --arg n=1 --step-limit 100000 2>&1 \
;; RUN:   | FileCheck %s --check-prefix=ENDLESS
(define-shader endless (:compute :workgroup-size (2)) (&uniform (n :uint :storage :read-write))
  ;; ENDLESS: :[[@LINE+1]]:3: error: {{.*}} is still in this loop after 100000 steps
  (loop while (plusp (atomic-max n 1))))

;; Lanes take part in a subgroup operation only on the same trip, and meet again after the loop.
;; RUN: kernelc run %s --interpret --kernel trips --groups 1 --arg out=zeros:4 --print out \
;; RUN:   | FileCheck %s --check-prefix=TRIPS
;; TRIPS: out: 4002 4022 4022 4021
(define-shader trips (:compute :workgroup-size (4)) (&uniform (out (:array :uint) :storage :read-write))
  (let ((me (local-invocation-index)) (seen 0))
    (dotimes (trip 4)
      (when (<= trip me (1+ trip))
        (setf seen (+ (* 10 seen) (subgroup-add 1)))))
    (setf (aref out me) (+ seen (* 1000 (subgroup-add 1))))))

;; RUN: for seed in 0 7; do kernelc run %s --interpret --kernel tickets --groups 1 --arg out=zeros:9 --print out \
;; RUN:   --order $seed; done | FileCheck %s --check-prefix=ORDER
;; ORDER:     out: 0 1 2 3 4 5 6 7 8
;; ORDER-NOT: out: 0 1 2 3 4 5 6 7 8
;; ORDER:     out:
(define-shader tickets (:compute :workgroup-size (8)) (&uniform (out (:array :uint) :storage :read-write))
  (setf (aref out (local-invocation-index)) (atomic-incf (aref out 8))))
