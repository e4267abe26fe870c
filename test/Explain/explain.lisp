;; RUN: kernelc explain %s | FileCheck %s
;; RUN: kernelc explain %s -O0 | FileCheck %s --check-prefix=WRITTEN --implicit-check-not=removed
;; RUN: kernelc explain %s --target nvidia | FileCheck %s --check-prefix=TUNED
;; RUN: kernelc explain %s --format=json | python3 -c "import json, sys; \
;; RUN:   print([(b['fate'], b['reasons'][0].get('access_lines')) for b in json.load(sys.stdin)['kernels'][0]['barriers']])" \
;; RUN:   | FileCheck %s --check-prefix=JSON
;; RUN: kernelc explain %s --format html | FileCheck %s --check-prefix=HTML

;; WRITTEN: fence kept: optimisation is off
;; TUNED: merge-workgroups: one workgroup does the work of
;; HTML: {{^}}<!DOCTYPE html>
;; HTML: {{<path d="M[^<]*><title>it orders the write}}
;; HTML: (when (&lt; me 9)

;; CHECK: explain.lisp:[[@LINE+1]]: kernel story
(define-shader story (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (let ((me (local-invocation-index)))
    (setf (aref tile me) me)
    ;; CHECK-NEXT: explain.lisp:[[@LINE+1]]: barrier kept: it orders the write of 'tile' at line [[@LINE-1]] and the read of 'tile' at line [[@LINE+7]]
    (barrier)
    ;; CHECK-NEXT: explain.lisp:[[@LINE+1]]: fence removed: no atomic hands data over
    (memory-barrier)
    ;; CHECK-NEXT: explain.lisp:[[@LINE+1]]: barrier removed: the barrier at line [[@LINE-3]] already orders the write
    (barrier)
    (when (< me 9)
      (atomic-incf (aref out 0) (aref tile (- 63 me))))))
;; JSON: [('kept', [19, 27]), ('removed', None), ('removed', [19, 27])]
