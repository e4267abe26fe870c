; RUN: %exits 4 kernelc run %s --interpret --subgroup-size 2 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=ERROR < %t

(defmacro show (form)
  `(let ((*print-pretty* nil))
     (format t "~s~%" ,form)))

(defmacro define-shift (name &body between)
  `(define-shader ,name (:compute :workgroup-size (4))
       (&uniform (data (:array :uint) :storage :read-write) &shared (run (:array :uint 4)))
     (let ((me (local-invocation-index)))
       (setf (aref run me) (+ me (subgroup-size)))
       ,@between
       (setf (aref data (x (global-invocation-id))) (aref run (mod (1+ me) 4))))))

(define-shift careful (barrier))
(define-shift careless)
(define-shader rows (:compute :workgroup-size (4))
    (&uniform (row-length :uint) (data (:array :uint) :storage :read-write))
  (when (< (local-invocation-index) row-length)
    (incf (aref data (+ (* row-length (x (workgroup-id))) (local-invocation-index))))))

; CHECK: :RACE-FREE
(show (shader-verdict 'careful))
; CHECK-NEXT: (:NAME "run" :SPACE :SHARED :VERDICT :RACE :TEXT "race on {{.*}}" :WITNESS "-O0 --interpret --kernel careless --groups {{.*}}")
(show (find :race (nth-value 1 (shader-verdict 'careless)) :key (lambda (memory) (getf memory :verdict))))
; CHECK-NEXT: (:UNKNOWN :MAY-WRAP)
(show (multiple-value-bind (verdict memories) (shader-verdict 'rows)
        (list verdict (some (lambda (memory) (getf memory :reason)) memories))))
; CHECK-NEXT: (:RACE-FREE :RACE-FREE)
(show (list (shader-verdict 'rows :groups '(3 1) :arguments '(:row-length 4))
            (shader-verdict 'rows :assume-no-wrap t)))
; CHECK-NEXT: "--arg: kernel '{{.*}}' has no parameter 'height'{{.*}}"
(show (handler-case (shader-verdict 'rows :arguments '(:height 4))
        (shader-error (condition) (princ-to-string condition))))

(defun run (device shader &optional (length 4))
  (let* ((program (compile-program (list :compute shader)))
         (layouts (loop for entries in (program-layout-entries program)
                        collect (cl-gfx:create-bind-group-layout device entries)))
         (module (cl-gfx:create-shader-module device (program-spirv program :compute)))
         (data (cl-gfx:create-buffer device :size (* 4 length) :usage '(:storage))))
    (cl-gfx:with-frame (frame device)
      (cl-gfx:with-compute-pass (pass frame)
        (cl-gfx:set-pipeline pass (cl-gfx:create-compute-pipeline device :module module :bind-group-layouts layouts))
        (cl-gfx:set-bind-group pass 1 (cl-gfx:create-bind-group device (second layouts) `((1 ,data))))
        (cl-gfx:dispatch pass 1)))
    (cl-gfx:read-buffer data :element-type '(unsigned-byte 32))))

(cl-gfx:with-device (device :interpreter '(:subgroup-size 8))
  ;; The device outlives a race.
  ; CHECK-NEXT: :RACED
  (show (handler-case (run device 'careless) (cl-gfx:race-error () :raced)))
  ; CHECK-NEXT: #(9 10 11 8)
  (show (run device 'careful))
  ; CHECK-NEXT: 1
  (show (getf (cl-gfx:device-counters device) :workgroup-barriers)))

;; The command's flags are the default.
; CHECK-NEXT: #(3 4 5)
; ERROR: interpreter.lisp:[[@LINE+3]]:1: warning: In CAREFUL: index 3 of {{.*}} is out of range
; ERROR: interpreter.lisp:[[@LINE+2]]:1: error: {{.*}} the interpreter met 1 race
; ERROR-NEXT: In CARELESS: race on
(cl-gfx:with-device (device)
  (show (run device 'careful 3))
  (run device 'careless))
