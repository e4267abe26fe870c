;; RUN: kernelc explain %s --format html | FileCheck %s

;; A barrier in a function has a badge for each fate, which names its kernels.
;; The first kernel calls it twice.
;; CHECK: {{^.*}}  (barrier))<span class="fate kept" title="In twice, kept: it orders the write
;; CHECK-NEXT: {{^}}In twice, kept: it orders the read
;; CHECK-NEXT: {{^}}In once, kept: {{[^>]*}}>kept in twice, once</span><span class="fate removed" title="In idle, removed: {{[^>]*}}>removed in idle</span></div>
(define-shader-function wait ()
  (barrier))

(define-shader twice (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (let ((me (local-invocation-index)) (i (x (global-invocation-id))))
    (setf (aref tile me) (aref out i))
    (wait)
    (let ((seen (aref tile (- 63 me))))
      (wait)
      (setf (aref tile me) seen))
    ;; A kernel's own barrier needs no name.
    ;; CHECK-SAME: {{.*}}    (barrier)<span class="fate kept" title="kept: {{[^>]*}}>kept</span></div>
    (barrier)
    (setf (aref out i) (aref tile (logxor me 1)))))

(define-shader once (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (let ((me (local-invocation-index)) (i (x (global-invocation-id))))
    (setf (aref tile me) (aref out i))
    (wait)
    (setf (aref out i) (aref tile (- 63 me)))))

(define-shader idle (:compute :workgroup-size (64)) ()
  (wait))
