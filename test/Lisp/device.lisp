; REQUIRES: device
; RUN: kernelc run %s | FileCheck %s --match-full-lines
; RUN: kernelc run %s -O0 -D bias=100 | FileCheck %s --check-prefix=DEFINED
; RUN: kernelc run %examples/lisp-session.lisp | FileCheck %s --check-prefix=EXAMPLE
; DEFINED: #(100 110 120 130)
; EXAMPLE: #(1.0 0.0 0.0 1.0 3.0 6.0)

(defpackage #:session (:use #:cl #:clsl) (:local-nicknames (#:gfx #:cl-gfx)))
(in-package #:session)

(defmacro show (form)
  `(let ((*print-pretty* nil))
     (handler-case (format t "~s~%" ,form)
       (gfx:gfx-error (condition) (format t "refused: ~a~%" condition)))))

(defun words (&rest words) (coerce words '(vector (signed-byte 32))))

(define-shader-constant +bias+ 0)
(define-shader-function scaled ((n :int) (by :int)) (+ +bias+ (* n by)))
(define-shader fill-in (:compute :workgroup-size (4))
    (&uniform (by :int) (data (:array :int) :storage :read-write))
  (let ((i (int (local-invocation-index))))
    (setf (aref data i) (scaled i by))))
(defmacro assume-positive (&rest numbers)
  `(progn ,@(loop for number in numbers collect `(assume (plusp ,number)))))
(define-shader careful (:compute) (&uniform (by :int) (data (:array :int) :storage :read-write))
  (assume-positive (length data) by)
  (setf (aref data 0) by))
(define-shader halve (:compute :workgroup-size (2))
    (&uniform (data (:array :half) :storage :read-write))
  (let ((i (local-invocation-index)))
    (format t "é~a " (aref data i))
    (setf (aref data i) (/ (aref data i) 2))))
(define-shader invert (:compute :workgroup-size (2))
    (&uniform (picture (:image-2d :r32f) :storage :read-write))
  (let ((at (ivec2 (local-invocation-index) 0)))
    (image-store picture at (/ 1.0 (image-load picture at)))))

(defun layouts (device program)
  (loop for entries in (program-layout-entries program)
        collect (gfx:create-bind-group-layout device entries)))

(defun run (device shader resources &key (bind t))
  (let* ((program (compile-program (list :compute shader)))
         (layouts (layouts device program))
         (module (gfx:create-shader-module device (program-spirv program :compute)))
         (pipeline (gfx:create-compute-pipeline device :module module
                                                       :bind-group-layouts layouts))
         (group (gfx:create-bind-group device (second layouts) resources)))
    (gfx:destroy-shader-module module)
    (gfx:with-frame (frame device)
      (gfx:with-compute-pass (pass frame)
        (gfx:set-pipeline pass pipeline)
        (when bind
          (gfx:set-bind-group pass 1 group))
        (gfx:dispatch pass 1)))
    (gfx:destroy-compute-pipeline pipeline)
    (gfx:destroy-bind-group group)
    (mapc #'gfx:destroy-bind-group-layout layouts)))

(gfx:with-device (device)
  (let* ((by (gfx:create-buffer device :size 16 :usage '(:uniform)))
         (data (gfx:create-buffer device :size 16))
         (both `((0 ,by) (1 ,data)))
         (picture (gfx:create-image device :width 2 :height 1 :format :r32f)))
    (flet ((fill-in (factor)
             (gfx:write-buffer by (words factor))
             (run device 'fill-in both)
             (gfx:read-buffer data :element-type '(signed-byte 32))))
      ;; CHECK: #(0 10 20 30)
      (show (fill-in 10))
      (define-shader-function scaled ((n :int) (by :int)) (- by n))
      ;; CHECK-NEXT: #(1 0 -1 -2)
      (show (fill-in 1)))
    (gfx:copy-buffer data by :source-offset 12 :size 4)
    (run device 'fill-in both)
    ;; CHECK-NEXT: #(-3 -4)
    (show (gfx:read-buffer data :element-type '(signed-byte 32) :offset 4 :count 2))

    ;; CHECK-NEXT: refused: {{.*}}may assume (PLUSP BY), which does not hold for by = -2
    (show (run device 'careful both))

    (gfx:write-buffer data (list 2051 -1/2 2049.0 1e-7 65519 65520d0 -0.0 0.1) :element-type :half)
    ;; CHECK-NEXT: "é2052.0 é-0.5 "
    (show (with-output-to-string (*standard-output*) (run device 'halve `((1 ,data)))))
    ;; CHECK-NEXT: #(1026.0 -0.25 2048.0 1.1920929e-7 65504.0 #.{{.*}}POSITIVE-INFINITY -0.0 0.099975586)
    (show (gfx:read-buffer data :element-type :half))

    ;; The driver divides by zero, which SBCL would trap.
    (gfx:write-image picture (coerce '(4.0 0.0) '(vector single-float)))
    (run device 'invert `((1 ,picture)))
    ;; CHECK-NEXT: 0.25
    (show (aref (gfx:read-image picture) 0))

    ;; CHECK-NEXT: refused: 8 bytes at offset 12 go past the end of a buffer of 16.
    (show (gfx:write-buffer data (words 1 2) :offset 12))
    ;; CHECK-NEXT: refused: The element type T has no layout on the device{{.*}}
    (show (gfx:write-buffer data (vector 1)))
    ;; CHECK-NEXT: refused: The layout has no binding 2; it has 0, 1.
    (show (run device 'fill-in `((0 ,by) (2 ,data))))
    ;; CHECK-NEXT: refused: Nothing is given for binding 1, a :STORAGE-BUFFER.
    (show (run device 'fill-in `((0 ,by))))
    ;; CHECK-NEXT: refused: The buffer at binding 0 needs :UNIFORM in its :USAGE.
    (show (run device 'fill-in `((0 ,data) (1 ,data))))
    ;; CHECK-NEXT: refused: #<{{.*}}IMAGE {{.*}}> is not a buffer.
    (show (run device 'fill-in `((0 ,by) (1 ,picture))))
    ;; CHECK-NEXT: refused: The shader's BY needs binding 0 of group 1{{.*}}
    (show (run device 'fill-in both :bind nil))
    ;; CHECK-NEXT: refused: These words did not come from CLSL:PROGRAM-SPIRV{{.*}}
    (show (gfx:create-shader-module device (words 1 2)))
    (gfx:destroy-buffer data)
    (gfx:destroy-buffer data)
    ;; CHECK-NEXT: refused: #<{{.*}}BUFFER destroyed {{.*}}> is used after{{.*}}
    (show (gfx:read-buffer data))))

;; CHECK-NEXT: refused: #<{{.*}}BUFFER destroyed {{.*}}> is used after{{.*}}
(show (gfx:read-buffer (block escape
                         (gfx:with-device (device)
                           (return-from escape (gfx:create-buffer device :size 4))))))
;; CHECK-NEXT: refused: {{.*}}no-such-device{{.*}}
(show (gfx:create-device :selector "no-such-device"))
