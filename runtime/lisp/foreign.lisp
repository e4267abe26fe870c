;;;; Calls into kernelc's C libraries, and what the compiler tells the runtime.

(defpackage #:kernelc
  (:use #:cl #:sb-alien)
  (:export #:load-library #:call #:pointer #:null-pointer #:null-pointer-p
           #:octets #:with-octets #:copy-foreign-bytes
           #:parameter #:make-parameter #:parameter-name #:parameter-kind
           #:parameter-set #:parameter-binding #:parameter-written-p
           #:parameter-offset #:parameter-size
           #:kernel #:make-kernel #:kernel-stage #:kernel-parameters
           #:kernel-bundle #:kernel-emitter #:find-kernel #:take-status))
(in-package #:kernelc)

(defvar *libraries* '())

(defun load-library (name)
  "Load libNAME from the tree that holds these sources. A second load would
unload it first, under the objects that it has made."
  (unless (member name *libraries* :test #'string=)
    (load-shared-object
     (uiop:subpathname (asdf:system-source-directory "kernelc")
                       (format nil "../../../../lib/lib~a.so.0" name)))
    (push name *libraries*)))

(define-alien-type pointer system-area-pointer)

(defun null-pointer () (sb-sys:int-sap 0))
(defun null-pointer-p (pointer) (zerop (sb-sys:sap-int pointer)))

(defmacro call (name result &rest types-and-values)
  "Call the C function NAME. A KernelBytes is passed as its two members.

C code expects floating-point exceptions not to trap, and the threads that it
starts inherit the setting. An interrupt waits, as it must not unwind C frames."
  (let ((types (loop for (type) on types-and-values by #'cddr collect type))
        (bindings (loop for (nil value) on types-and-values by #'cddr
                        collect (list (gensym) value))))
    `(let ,bindings
       (sb-sys:without-interrupts
         (sb-int:with-float-traps-masked
             (:overflow :invalid :divide-by-zero :inexact :underflow)
           (alien-funcall
            (sap-alien (sb-sys:int-sap
                        (sb-sys:find-dynamic-foreign-symbol-address ,name))
                       (function ,result ,@types))
            ,@(mapcar #'first bindings)))))))

(defun take-status (status)
  "The message and the code of the KernelStatus STATUS, which is destroyed; or NIL."
  (unless (null-pointer-p status)
    (multiple-value-prog1
        (values (call "kernelStatusGetMessage" (c-string :external-format :utf-8)
                      pointer status)
                (call "kernelStatusGetCode" int pointer status))
      (call "kernelStatusDestroy" void pointer status))))

(deftype octets () '(simple-array (unsigned-byte 8) (*)))

(defmacro with-octets ((pointer vector) &body body)
  "Bind POINTER to the address of VECTOR, a specialised simple vector."
  (let ((pinned (gensym)))
    `(let ((,pinned ,vector))
       (sb-sys:with-pinned-objects (,pinned)
         (let ((,pointer (sb-sys:vector-sap ,pinned)))
           ,@body)))))

(defun copy-foreign-bytes (source size vector)
  "Fill VECTOR with SIZE bytes from the address SOURCE, and give it."
  (with-octets (target vector)
    (call "memcpy" pointer pointer target pointer source size-t size))
  vector)

(defstruct parameter
  "A KernelParameter. KIND is :UNIFORM, :BUFFER or :IMAGE."
  name kind set binding written-p offset size)

(defstruct kernel
  "What the runtime needs of a SPIR-V module, besides its words. EMITTER
makes a bundle for the device whose handle it is given."
  stage parameters bundle emitter)

(defvar *kernels* (make-hash-table :test 'equalp :weakness :key :synchronized t))

(defun find-kernel (spirv)
  "The kernel that the compiler made the words SPIRV for, or NIL."
  (values (gethash spirv *kernels*)))

(defun (setf find-kernel) (kernel spirv)
  ;; An equal key that is already there may be collected before this one.
  (remhash spirv *kernels*)
  (setf (gethash spirv *kernels*) kernel))
