;; RUN: %opt --kernel-use-ranges --kernel-forward-shared | FileCheck %s
;; DEFINE: %{launch} = --groups 1 --arg out=zeros:64 --print out --interpret
;; RUN: for kernel in own near rows; do \
;; RUN:   kernelc run %s --kernel $kernel %{launch} -O0 > %t.written && \
;; RUN:   kernelc run %s --kernel $kernel %{launch} --target nvidia | diff - %t.written || exit 1; \
;; RUN: done

(define-shader-function me () (local-invocation-index))

;; CHECK-LABEL: own
;; CHECK-NOT: {{kernel.shared|kernel.shuffle|subgroup_size}}
(define-shader own (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (when (< (me) 50) (setf (aref tile (me)) (* 3 (me))))
  (barrier)
  (when (< (me) 40) (setf (aref out (me)) (aref tile (me)))))

;; CHECK-LABEL: near
;; CHECK-NOT: kernel.shared
;; CHECK: kernel.shuffle xor
(define-shader near (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) (* 3 (me)))
  (barrier)
  (setf (aref out (me)) (aref tile (logxor (me) 9))))

;; CHECK-LABEL: rows
;; CHECK: kernel.shuffle index
(define-shader rows (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) (* 3 (me)))
  (barrier)
  (setf (aref out (me)) (aref tile (logior (me) 7))))

;; CHECK-LABEL: far
;; CHECK: kernel.load %tile
(define-shader far (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (me)) (* 3 (me)))
  (barrier)
  (setf (aref out (me)) (aref tile (mod (+ (me) 1) 64))))
