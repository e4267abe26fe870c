; RUN: kernelc run %s | FileCheck %s --match-full-lines

(defmacro show (form)
  `(let ((*print-pretty* nil))
     (handler-case (format t "~s~%" ,form)
       (shader-error (condition) (format t "refused: ~a~%" condition)))))

;;; Stages share the binding of a uniform that both declare.
(define-shader place (:vertex)
    (&uniform (camera :mat4 :group :frame)
              (only-vertex (:array :uint) :storage :read-write)
              (marks (:array :uint) :storage :read-write))
  (setf (aref marks (vertex-index)) (aref only-vertex 0)))
(define-shader paint (:fragment)
    (&uniform (marks (:array :uint) :storage :read)
              (tint :vec3 :group :frame)
              (canvas (:image-2d :rgba8) :storage :read-write :group :object)
              (gain :float :group :frame))
  (let ((only-vertex (aref marks 0)))
    (image-store canvas (ivec2 only-vertex 0) (vec4 tint gain))))
(defparameter *both* (compile-program '(:vertex place :fragment paint)))

; CHECK: ((0 :UNIFORM-BUFFER :VISIBILITY (:VERTEX :FRAGMENT)))
; CHECK-NEXT: ((1 :READ-ONLY-STORAGE-BUFFER :VISIBILITY (:VERTEX)) (2 :STORAGE-BUFFER :VISIBILITY (:VERTEX :FRAGMENT)))
; CHECK-NEXT: ((1 :STORAGE-IMAGE :VISIBILITY (:FRAGMENT) :FORMAT :RGBA8))
(dolist (entries (program-layout-entries *both*))
  (show entries))
; CHECK-NEXT: (76 4)
(show (multiple-value-list (uniform-offset *both* 'gain)))
; CHECK-NEXT: 119734787
(show (aref (program-spirv *both* :fragment) 0))

(define-shader clash (:fragment) (&uniform (camera :float :group :frame)))
; CHECK-NEXT: refused: In CLASH: (CAMERA FLOAT GROUP FRAME) differs from {{.*}}
(show (compile-program '(:vertex place :fragment clash)))
; CHECK-NEXT: refused: PLACE is a :VERTEX shader, and is given for the stage :COMPUTE.
(show (compile-program '(:compute place)))
; CHECK-NEXT: refused: #<PROGRAM PLACE PAINT> has no :COMPUTE stage.
(show (program-spirv *both* :compute))

;;; A refusal is a condition, and the image goes on.
; CHECK-NEXT: refused: In PARTED: (BARRIER) {{.*}}uniform control flow{{.*}}
; CHECK-NEXT: in: (BARRIER)
(show (define-shader parted (:compute :workgroup-size (8)) ()
        (when (zerop (local-invocation-index))
          (barrier))))
; CHECK-NEXT: refused: There is no shader PARTED; define it with DEFINE-SHADER.
(show (compile-program '(:compute parted)))

; CHECK-NEXT: :WARNED
(show (handler-case
          (define-shader racy (:compute :workgroup-size (8)) (&shared (total :uint))
            (incf total (local-invocation-index)))
        (shader-warning () :warned)))

;;; A bound name is not a call, even if a macro has that name.
(defmacro twice (form) `(* 2 ,form))
(define-shader-struct pair (left :int) (right :int))
; CHECK-NEXT: SHADOWING
(show (define-shader shadowing (:compute) (&uniform (out :int :storage :read-write))
        (let ((twice (twice 1)))
          (dotimes (show (twice twice))
            (cond ((plusp show)
                   (setf out (pair-left (make-pair :left (twice show) :right 0)))))))))
