;;;; What devices and all of their objects share. A handle reaches C only
;;;; through LIVE, so a destroyed object signals and cannot crash the image.

(in-package #:cl-gfx)

(kernelc:load-library "kernel-runtime")

(define-condition gfx-error (simple-error) ()
  (:documentation "A request was ill-formed, or the device failed."))

(define-condition race-error (gfx-error) ()
  (:documentation "The interpreter met a race or a divergent barrier."))

(define-condition gfx-warning (simple-warning) ()
  (:documentation "The interpreter met an index out of range, or the like."))

(defconstant +race+ 4 "KERNEL_STATUS_RACE")

(defun fail (control &rest arguments)
  (error 'gfx-error :format-control control :format-arguments arguments))

(defun without-positions (report)
  "The compiler read a shader as one line that CLSL wrote, which nobody has seen."
  (flet ((excerpt-p (line)
           (eql (position #\| line)
                (position-if-not (lambda (char) (find char " 0123456789")) line)))
         (message (line)
           (let ((start (search ": " line)))
             (or (loop for label in '(": error: " ": warning: " ": note: ")
                       when (and start (eql start (search label line)))
                         return (subseq line (+ start (length label))))
                 line))))
    (format nil "~{~a~^~%~}"
            (mapcar #'message
                    (remove-if #'excerpt-p
                               (uiop:split-string report :separator '(#\Newline)))))))

(defun check-status (status)
  (multiple-value-bind (message code) (kernelc:take-status status)
    (when message
      (error (if (eql code +race+) 'race-error 'gfx-error)
             :format-control "~a" :format-arguments (list (without-positions message))))))

(defstruct (object (:constructor nil) (:copier nil))
  ;; NIL for a device itself.
  device
  handle
  (destroyed-p nil))

(defstruct (device (:include object) (:copier nil))
  name
  interpreter-p
  ;; The runtime lets one thread at a time use a device.
  (lock (sb-thread:make-mutex)))

(defun gone-p (object)
  (or (object-destroyed-p object)
      (and (object-device object) (gone-p (object-device object)))))

(defmethod print-object ((object object) stream)
  (print-unreadable-object (object stream :type t :identity t)
    (when (gone-p object)
      (write-string "destroyed" stream))))

(defun live (object type &optional device)
  "OBJECT, if it is a TYPE that still exists, and is of DEVICE if that is given."
  (cond ((not (typep object type))
         (fail "~s is not a ~(~a~)." object type))
        ((gone-p object)
         (fail "~s is used after it, or its device, was destroyed." object))
        ((and device (not (eq device (object-device object))))
         (fail "~s belongs to another device." object))
        (t object)))

(defun handle (object)
  (object-handle (live object 'object)))

(defun lock-of (object)
  (device-lock (or (object-device object) object)))

(defmacro with-lock ((object) &body body)
  `(sb-thread:with-recursive-lock ((lock-of ,object))
     ,@body))

(defmacro try (object name &rest types-and-values)
  "Call NAME on the handle of OBJECT, and signal the status that it gives."
  `(check-status (with-lock (,object)
                   (call ,name pointer pointer (handle ,object) ,@types-and-values))))

(defmacro try-creating (object name &rest types-and-values)
  "As TRY, and give the handle that NAME writes through its last parameter."
  `(sb-alien:with-alien ((result pointer))
     (try ,object ,name ,@types-and-values
          pointer (sb-alien:alien-sap (sb-alien:addr result)))
     result))

(defmacro define-destroyer (name type &optional c-name)
  `(defun ,name (,type)
     ,(format nil "Destroy a ~(~a~). Doing so again does nothing." type)
     (unless (typep ,type ',type)
       (fail "~s is not a ~(~a~)." ,type ',type))
     (with-lock (,type)
       (unless (gone-p ,type)
         (setf (object-destroyed-p ,type) t)
         ,@(and c-name
                `((call ,c-name sb-alien:void pointer (object-handle ,type))))))
     (values)))

(defun check-count (value what &optional (limit (1- (expt 2 63))))
  (unless (and (integerp value) (<= 0 value limit))
    (fail "~a must be an integer from 0 to ~d, and is ~s." what limit value))
  value)
