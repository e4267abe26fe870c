;;;; The compiler's C API, kernel-c/Compiler.h.

(in-package #:clsl)

(kernelc:load-library "kernelc")

(define-condition shader-error (simple-error) ()
  (:documentation "A shader or a program was refused."))

(define-condition shader-warning (simple-warning) ()
  (:documentation "A shader was accepted, but has a fault such as a race."))

(defun refuse (control &rest arguments)
  (error 'shader-error :format-control control :format-arguments arguments))

(defvar *compile-options* '(:optimize t)
  "A property list of :OPTIMIZE, :FAST-MATH, :FIX-BARRIERS, :DEBUG-INFO,
:WARNINGS-ARE-ERRORS and :PROFILE, which are kernelc's flags; :CONSTANTS,
an association list from the names of constants to text for their values; and
:TUNED-FILE, the name of a .lisp file on which `kernelc tune` has run.")

(sb-alien:define-alien-type c-bool (sb-alien:boolean 8))
(sb-alien:define-alien-type c-text (sb-alien:c-string :external-format :utf-8))

(sb-alien:define-alien-type nil
    (sb-alien:struct c-options
      (optimize c-bool) (fast-math c-bool) (fix-barriers c-bool)
      (debug-info c-bool) (warnings-are-errors c-bool)
      (threads (array (sb-alien:unsigned 32) 3))
      (target pointer) (definitions pointer) (definition-count sb-alien:size-t)))

(sb-alien:define-alien-type nil
    (sb-alien:struct c-diagnostic
      (severity int) (span (array (sb-alien:unsigned 32) 4)) (message c-text)))

(sb-alien:define-alien-type nil
    (sb-alien:struct c-parameter
      (name c-text) (kind int)
      (set (sb-alien:unsigned 32)) (binding (sb-alien:unsigned 32))
      (written c-bool)
      (offset (sb-alien:unsigned 64)) (size (sb-alien:unsigned 64))))

(sb-alien:define-alien-type nil
    (sb-alien:struct c-bytes (data pointer) (size sb-alien:size-t)))

(defun encode (string)
  (sb-ext:string-to-octets string :external-format :utf-8 :null-terminate t))

(defun target-name (profile)
  "A name is in any letter case, and a file's path is as it is spelt."
  (let ((name (string (or profile ""))))
    (if (find #\. name) name (string-downcase name))))

(defun create-compilation (source)
  (destructuring-bind (&key (optimize t) fast-math fix-barriers debug-info
                         warnings-are-errors profile constants
                         (tuned-file "shader.lisp"))
      *compile-options*
    (declare (ignore constants))
    (let ((text (encode source)))
      (kernelc:with-octets (bytes text)
        (kernelc:with-octets (target (encode (target-name profile)))
          (sb-alien:with-alien ((options (sb-alien:struct c-options)))
            (call "kernelCompileOptionsInitialize" sb-alien:void
                  pointer (sb-alien:alien-sap options))
            (setf (sb-alien:slot options 'optimize) (and optimize t)
                  (sb-alien:slot options 'fast-math) (and fast-math t)
                  (sb-alien:slot options 'fix-barriers) (and fix-barriers t)
                  (sb-alien:slot options 'debug-info) (and debug-info t)
                  (sb-alien:slot options 'warnings-are-errors)
                  (and warnings-are-errors t)
                  (sb-alien:slot options 'target) target)
            (call "kernelCompilationCreate" pointer
                  c-text (sb-ext:native-namestring tuned-file)
                  pointer bytes sb-alien:size-t (1- (length text))
                  pointer (sb-alien:alien-sap options))))))))

(defun messages (compilation severity)
  "What COMPILATION has said at SEVERITY, which is :ERROR or :WARNING."
  (sb-alien:with-alien ((diagnostic (sb-alien:struct c-diagnostic)))
    (loop for index from 0
          while (call "kernelCompilationGetDiagnostic" c-bool
                      pointer compilation sb-alien:size-t index
                      pointer (sb-alien:alien-sap diagnostic))
          when (eq severity (nth (sb-alien:slot diagnostic 'severity)
                                 '(:error :warning :note)))
            collect (sb-alien:slot diagnostic 'message))))

(defun refuse-compilation (compilation)
  (refuse "~{~a~^~%~}" (messages compilation :error)))

(defun call-with-compilation (source function)
  "Call FUNCTION on a compilation of the text SOURCE, or signal its errors."
  (let ((compilation (create-compilation source)))
    (unwind-protect
         (if (call "kernelCompilationIsAccepted" c-bool pointer compilation)
             (funcall function compilation)
             (refuse-compilation compilation))
      (call "kernelCompilationDestroy" sb-alien:void pointer compilation))))

(defun only-kernel (compilation)
  (call "kernelCompilationGetKernelName" c-text
        pointer compilation sb-alien:size-t 0))

(defun kernel-parameters (compilation)
  (sb-alien:with-alien ((parameter (sb-alien:struct c-parameter)))
    (loop with kernel = (only-kernel compilation)
          for index from 0
          while (call "kernelCompilationGetParameter" c-bool
                      pointer compilation c-text kernel sb-alien:size-t index
                      pointer (sb-alien:alien-sap parameter))
          collect (kernelc:make-parameter
                   :name (sb-alien:slot parameter 'name)
                   :kind (nth (sb-alien:slot parameter 'kind)
                              '(:uniform :buffer :image))
                   :set (sb-alien:slot parameter 'set)
                   :binding (sb-alien:slot parameter 'binding)
                   :written-p (sb-alien:slot parameter 'written)
                   :offset (sb-alien:slot parameter 'offset)
                   :size (sb-alien:slot parameter 'size)))))

(defun check-status (status)
  (let ((message (kernelc:take-status status)))
    (when message
      (refuse "~a" message))))

(defun copy-bytes (bytes bits)
  "The KernelBytes BYTES, as a vector of words of BITS."
  (declare (type (sb-alien:alien (sb-alien:struct c-bytes)) bytes))
  (let ((size (sb-alien:slot bytes 'size)))
    (kernelc:copy-foreign-bytes
     (sb-alien:slot bytes 'data) size
     (make-array (/ (* size 8) bits) :element-type `(unsigned-byte ,bits)))))

(defun emit (compilation output &optional (bits 8))
  "OUTPUT, one of :SPIRV, :LAYOUT and :BUNDLE, as a vector of words of BITS."
  (sb-alien:with-alien ((bytes (sb-alien:struct c-bytes)))
    (unless (call "kernelCompilationEmit" c-bool pointer compilation
                  int (position output '(:spirv :layout :bundle))
                  pointer (kernelc:null-pointer)
                  pointer (sb-alien:alien-sap bytes))
      (refuse-compilation compilation))
    (copy-bytes bytes bits)))

(defun make-emitter (source)
  "A function from a device's handle to a bundle of SOURCE, under today's options."
  (let ((options (copy-list *compile-options*)))
    (lambda (device)
      (let ((*compile-options* options))
        (call-with-compilation
         source
         (lambda (compilation)
           (sb-alien:with-alien ((bytes (sb-alien:struct c-bytes)))
             (check-status (call "kernelCompilationEmitForDevice" pointer
                                 pointer compilation pointer device
                                 pointer (kernelc:null-pointer)
                                 pointer (sb-alien:alien-sap bytes)))
             (copy-bytes bytes 8))))))))
