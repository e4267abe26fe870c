;; DEFINE: %{passes} = kernel-simplify,kernel-unroll-loops,kernel-use-ranges,kernel-simplify,kernel-replace-trees{subgroup-size=8},kernel-remove-barriers
;; RUN: kernelc build %s --passes='%{passes}' --emit=kernel -o - | FileCheck %s
;; DEFINE: %{launch} = --groups 2 --arg data=random:64 --arg out=zeros:64 --print out
;; RUN: for kernel in interleaved-sum up-and-down ragged-bits; do \
;; RUN:   kernelc run %s --kernel $kernel %{launch} -O0 --interpret > %t.written && \
;; RUN:   kernelc run %s --kernel $kernel %{launch} --interpret --subgroup-size 8 --passes='%{passes}' \
;; RUN:     | diff - %t.written || exit 1; \
;; RUN: done

;; CHECK-LABEL: interleaved-sum
;; CHECK: kernel.combine all add
;; CHECK: kernel.shared "part" : <array<4 x i32>, shared>
;; CHECK: kernel.barrier
;; CHECK-NOT: kernel.barrier
(define-shader interleaved-sum (:compute :workgroup-size (32))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (part (:array :uint 32)))
  (let ((me (local-invocation-index)))
    (setf (aref part me) (aref data (x (global-invocation-id))))
    (loop for step = 1 then (* step 2) while (< step 32)
          do (barrier)
             (when (= (mod me (* 2 step)) 0) (incf (aref part me) (aref part (+ me step)))))
    (when (= me 0) (setf (aref out (x (workgroup-id))) (aref part 0)))))

;; CHECK-LABEL: up-and-down
;; CHECK: kernel.combine exclusive add
(define-shader up-and-down (:compute :workgroup-size (32))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (tree (:array :uint 32)))
  (let ((me (local-invocation-index)))
    (setf (aref tree me) (aref data (x (global-invocation-id))))
    (loop for span = 1 then (* span 2) while (< span 32)
          do (barrier)
             (let ((right (- (* 2 span (+ me 1)) 1)))
               (when (< right 32) (incf (aref tree right) (aref tree (- right span))))))
    (when (= me 0) (setf (aref tree 31) 0))
    (loop for span = 16 then (ash span -1) while (> span 0)
          do (let ((right (- (* 2 span (+ me 1)) 1)))
               (when (< right 32)
                 (let ((left (aref tree (- right span))))
                   (setf (aref tree (- right span)) (aref tree right))
                   (incf (aref tree right) left))))
             (barrier))
    (setf (aref out (x (global-invocation-id))) (aref tree me))))

;; One level is missing, so this is no total.
;; CHECK-LABEL: half-a-sum
;; CHECK-NOT: kernel.combine
(define-shader half-a-sum (:compute :workgroup-size (32))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (part (:array :uint 32)))
  (let ((me (local-invocation-index)))
    (setf (aref part me) (aref data (x (global-invocation-id))))
    (loop for half = 8 then (ash half -1) while (> half 0)
          do (barrier)
             (when (< me half) (incf (aref part me) (aref part (+ me half)))))
    (when (= me 0) (setf (aref out (x (workgroup-id))) (aref part 0)))))

;; Another order would round a float's sum otherwise.
;; CHECK-LABEL: of-floats
;; CHECK-NOT: kernel.combine
;; RUN: kernelc build %s --kernel of-floats --target nvidia --fast-math --emit=kernel -o - \
;; RUN:   | FileCheck %s --check-prefix=FAST
;; RUN: kernelc explain %s --kernel of-floats --target nvidia | FileCheck %s --check-prefix=WHY
;; WHY: replace-trees not applied: {{.*}}--fast-math allows it
;; FAST: kernel.combine all add %{{.*}} : f32
(define-shader of-floats (:compute :workgroup-size (32))
    (&uniform (data (:array :float) :storage :read) (out (:array :float) :storage :read-write)
     &shared (part (:array :float 32)))
  (let ((me (local-invocation-index)))
    (setf (aref part me) (aref data (x (global-invocation-id))))
    (loop for half = 16 then (ash half -1) while (> half 0)
          do (barrier)
             (when (< me half) (incf (aref part me) (aref part (+ me half)))))
    (when (= me 0) (setf (aref out (x (workgroup-id))) (aref part 0)))))

;; Those who skip the first store leave zeros, which count for an `and`.
;; CHECK-LABEL: ragged-bits
;; CHECK: kernel.combine all and
(define-shader ragged-bits (:compute :workgroup-size (32))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (part (:array :uint 32)))
  (let ((me (local-invocation-index)) (i (x (global-invocation-id))))
    (when (< i 50) (setf (aref part me) (logior 5 (aref data i))))
    (loop for half = 16 then (ash half -1) while (> half 0)
          do (barrier)
             (when (< me half) (setf (aref part me) (logand (aref part me) (aref part (+ me half))))))
    (when (= me 0) (setf (aref out (x (workgroup-id))) (aref part 0)))))

;; RUN: kernelc build %s --kernel two-inputs --target nvidia --emit=kernel -o - \
;; RUN:   | FileCheck %s --check-prefix=TWO
;; TWO: kernel.combine all xor
(define-shader two-inputs (:compute :workgroup-size (32))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (part (:array :uint 64)))
  (let ((me (local-invocation-index)))
    (setf (aref part me) (aref data me)
          (aref part (+ me 32)) (aref data (+ me 32)))
    (loop for half = 32 then (ash half -1) while (> half 0)
          do (barrier)
             (when (< me half) (setf (aref part me) (logxor (aref part me) (aref part (+ me half))))))
    (when (= me 0) (setf (aref out (x (workgroup-id))) (aref part 0)))))
