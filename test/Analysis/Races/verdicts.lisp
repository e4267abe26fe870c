;; RUN: kernelc check %s 2>&1 | FileCheck %s --check-prefix=PLAIN --implicit-check-not=warning:
;; RUN: %exits 1 kernelc check %s --Werror
;; RUN: kernelc check --races %s 2>%t.notes | FileCheck %s --match-full-lines

;; The flags that come with a witness show the race on the interpreter.
;; RUN: %exits 4 kernelc run %s $(sed -n 's/.*to see it, run with \(.*needs-a-uniform.*\)/\1/p' %t.notes)
;; RUN: %exits 4 kernelc run %s $(sed -n 's/.*to see it, run with \(.*needs-two-workgroups.*\)/\1/p' %t.notes)

;; RUN: kernelc check --races %s --kernel needs-a-uniform --arg n=0 | FileCheck %s --check-prefix=GIVEN
;; RUN: kernelc check --races %s --kernel needs-two-workgroups --groups 1 | FileCheck %s --check-prefix=GIVEN
;; GIVEN: race-free

;; CHECK: always: race
(define-shader always (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (setf (aref tile (local-invocation-index)) 1)
  ;; PLAIN: verdicts.lisp:[[@LINE+2]]:{{.*}} warning: In ALWAYS: race on tile[3]: nothing orders this read by invocation 0 and the write at line [[@LINE-1]] by invocation 3. Put a barrier
  ;; PLAIN: verdicts.lisp:[[@LINE-2]]:3: note: the other access is here
  (atomic-incf (aref out 0) (aref tile 3)))

;; CHECK-NEXT: needs-a-uniform: race
(define-shader needs-a-uniform (:compute :workgroup-size (4))
    (&uniform (n :uint) &shared (tile (:array :uint 16)))
  (incf (aref tile (local-invocation-index)) (aref tile (+ (local-invocation-index) n))))

;; CHECK-NEXT: needs-two-workgroups: race
(define-shader needs-two-workgroups (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write))
  (incf (aref out (local-invocation-index))))

;; CHECK-NEXT: tickets: race-free
(define-shader tickets (:compute :workgroup-size (4))
    (&shared (queue (:array :uint 4)) (tail :uint))
  (setf (aref queue (atomic-incf tail)) 1))
