;; RUN: %opt --kernel-weaken-barriers --kernel-complete-barriers \
;; RUN:   | FileCheck %s --implicit-check-not=kernel.fence --implicit-check-not=coherent
;; As written, each barrier takes on the space of the fence before it.
;; RUN: %opt --kernel-complete-barriers | FileCheck %s --check-prefix=WRITTEN

;; CHECK-LABEL: through-shared
;; CHECK: kernel.barrier workgroup <shared>{{$}}
;; WRITTEN-LABEL: through-shared
;; WRITTEN-SAME: kernel.coherent
;; WRITTEN: kernel.fence device <storage>
;; WRITTEN-NEXT: kernel.barrier workgroup <shared, storage>
(define-shader through-shared (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (local-invocation-index)) (aref out (x (global-invocation-id))))
  (memory-barrier-buffer)
  (barrier)
  (setf (aref out (x (global-invocation-id))) (aref tile 0)))

;; CHECK-LABEL: through-the-buffer
;; CHECK-SAME: kernel.coherent
;; CHECK: kernel.barrier workgroup <storage>{{$}}
(define-shader through-the-buffer (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write))
  (setf (aref out (x (global-invocation-id))) 1)
  (memory-barrier)
  (barrier)
  (incf (aref out (logxor 1 (x (global-invocation-id))))))

;; CHECK-LABEL: between-workgroups
;; CHECK-SAME: kernel.coherent{{.*}}kernel.coherent
;; CHECK-COUNT-2: kernel.fence device <storage>
(define-shader between-workgroups (:compute :workgroup-size (1))
    (&uniform (parts (:array :uint) :storage :read-write) (done (:array :uint 2) :storage :read-write))
  (setf (aref parts (x (workgroup-id))) 7)
  (memory-barrier)
  (when (= (atomic-incf (aref done 0)) 1)
    (memory-barrier)
    (atomic-incf (aref done 1) (aref parts 0))))

;; CHECK-LABEL: within-a-workgroup
;; CHECK-COUNT-2: kernel.fence workgroup <shared>
(define-shader within-a-workgroup (:compute :workgroup-size (2))
    (&shared (parts (:array :uint 3)) (done :uint))
  (setf (aref parts (local-invocation-index)) 7)
  (memory-barrier)
  (when (= (atomic-incf done) 1)
    (memory-barrier)
    (setf (aref parts 2) (+ (aref parts 0) (aref parts 1)))))
