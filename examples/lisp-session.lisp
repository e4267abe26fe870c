;;;; A whole Lisp program: a macro in shader code, a uniform, and a dispatch.

(asdf:load-system :clsl/vulkan)
(asdf:load-system :cl-gfx/vulkan)

(defpackage #:polynomial
  (:use #:cl #:clsl)
  (:local-nicknames (#:gfx #:cl-gfx)))
(in-package #:polynomial)

(defmacro horner (argument &rest coefficients)
  "The polynomial of ARGUMENT with COEFFICIENTS, the highest power's first."
  (let ((value (gensym)))
    `(let ((,value ,argument))
       ,(reduce (lambda (sum coefficient) `(+ (* ,sum ,value) ,coefficient))
                coefficients))))

(define-shader tabulate (:compute :workgroup-size (8))
    (&uniform (spacing :float) (table (:array :float) :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (setf (aref table i) (horner (* spacing i) 2.0 -3.0 1.0))))

(gfx:with-device (device)
  (let* ((program (compile-program '(:compute tabulate) :target :vulkan))
         (layouts (loop for entries in (program-layout-entries program)
                        collect (gfx:create-bind-group-layout device entries)))
         (pipeline (gfx:create-compute-pipeline
                    device
                    :module (gfx:create-shader-module device (program-spirv program :compute))
                    :bind-group-layouts layouts))
         (uniforms (gfx:create-buffer device :usage '(:uniform)
                                             :contents (coerce '(0.5) '(vector single-float))))
         (table (gfx:create-buffer device :size (* 4 6) :usage '(:storage :copy-src)))
         (index (uniform-group-index :material))
         (group (gfx:create-bind-group device (nth index layouts)
                                       `((0 ,uniforms) (1 ,table)))))
    (gfx:with-frame (frame device)
      (gfx:with-compute-pass (pass frame)
        (gfx:set-pipeline pass pipeline)
        (gfx:set-bind-group pass index group)
        (gfx:dispatch pass 1)))
    (format t "~a~%" (gfx:read-buffer table :element-type 'single-float))))
