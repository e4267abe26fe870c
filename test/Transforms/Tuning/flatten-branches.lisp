;; RUN: %opt --kernel-flatten-branches | FileCheck %s
;; DEFINE: %{launch} = --groups 2 --arg n=5 --arg data=random:8 --arg out=zeros:8 --print out
;; RUN: for kernel in both-arms with-default two-places default-is-read; do \
;; RUN:   kernelc run %s --kernel $kernel %{launch} -O0 --interpret > %t.written && \
;; RUN:   %everywhere %s --kernel $kernel %{launch} --target nvidia | diff - %t.written || exit 1; \
;; RUN: done

;; CHECK-LABEL: both-arms
;; CHECK: %[[TEST:.*]] = arith.select
;; CHECK: scf.if %[[TEST]]
;; CHECK: kernel.store
;; CHECK-NOT: kernel.store
;; CHECK: kernel.return
(define-shader both-arms (:compute :workgroup-size (4))
    (&uniform (n :uint) (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (if (and (> i 0) (< i n))
        (setf (aref out (- 7 i)) (aref data i))
        (setf (aref out (- 7 i)) 9))))

;; CHECK-LABEL: with-default
;; CHECK: kernel.store
;; CHECK-NOT: kernel.store
;; CHECK: kernel.return
(define-shader with-default (:compute :workgroup-size (4))
    (&uniform (n :uint) (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref out i) 9)
    (when (< i n) (setf (aref out i) (aref data i)))))

;; CHECK-LABEL: two-places
;; CHECK-COUNT-2: kernel.store
(define-shader two-places (:compute :workgroup-size (4))
    (&uniform (n :uint) (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (if (< i n)
        (setf (aref out i) (aref data i))
        (setf (aref out (+ i 1)) 9))))

;; CHECK-LABEL: default-is-read
;; CHECK-COUNT-2: kernel.store
(define-shader default-is-read (:compute :workgroup-size (4))
    (&uniform (n :uint) (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref out i) 9)
    (when (< i n) (incf (aref out i) (aref data i)))))
