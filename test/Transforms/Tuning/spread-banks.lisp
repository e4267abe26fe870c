;; RUN: %opt --kernel-use-ranges --kernel-spread-banks | FileCheck %s
;; DEFINE: %{launch} = --kernel columns --groups 1 --arg out=zeros:1024 --print out --interpret --stats
;; RUN: kernelc run %s %{launch} -O0 2>&1 >%t.written | FileCheck %s --check-prefix=BEFORE
;; RUN: kernelc run %s %{launch} --target nvidia 2>&1 >%t.tuned | FileCheck %s --check-prefix=AFTER
;; RUN: diff %t.written %t.tuned
;; BEFORE: bank-conflicts: {{[1-9]}}
;; AFTER: bank-conflicts: 0

;; CHECK: kernel.shared "tile" : <array<1056 x ui32>, shared>
(define-shader columns (:compute :workgroup-size (32 32))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array (:array :uint 32) 32)))
  (let ((tx (x (local-invocation-id))) (ty (y (local-invocation-id))))
    (setf (aref (aref tile ty) tx) (local-invocation-index))
    (barrier)
    (setf (aref out (local-invocation-index)) (aref (aref tile tx) ty))))

;; CHECK: kernel.shared "tile" : <array<32 x array<32 x ui32>>, shared>
(define-shader rows (:compute :workgroup-size (32 32))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array (:array :uint 32) 32)))
  (let ((tx (x (local-invocation-id))) (ty (y (local-invocation-id))))
    (setf (aref (aref tile ty) tx) (local-invocation-index))
    (barrier)
    (setf (aref out (local-invocation-index)) (aref (aref tile (- 31 ty)) tx))))
