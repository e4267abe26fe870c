;;;; Frames and compute passes. The runtime batches what it is given, and keeps
;;;; its order, so a dispatch is queued at once.

(in-package #:cl-gfx)

(defstruct (frame (:include object) (:copier nil)))

(defstruct (compute-pass (:include object) (:copier nil))
  pipeline
  ;; An association list by index.
  (groups '()))

(defmacro with-extent ((variable object) &body body)
  (let ((made (gensym)))
    `(let* ((,made ,object)
            (,variable ,made))
       (declare (ignorable ,variable))
       (unwind-protect (locally ,@body)
         (setf (object-destroyed-p ,made) t)))))

(defmacro with-frame ((frame device) &body body)
  "Run BODY with FRAME, which holds passes on DEVICE and ends with BODY."
  `(with-extent (,frame (make-frame :device (live ,device 'device)))
     ,@body))

(defmacro with-compute-pass ((pass frame) &body body)
  "Run BODY with PASS, which holds dispatches and ends with BODY."
  `(with-extent (,pass (make-compute-pass
                        :device (object-device (live ,frame 'frame))))
     ,@body))

(defun set-pipeline (pass pipeline)
  (setf (compute-pass-pipeline (live pass 'compute-pass))
        (live pipeline 'compute-pipeline (object-device pass)))
  (values))

(defun set-bind-group (pass index group)
  (live group 'bind-group (object-device (live pass 'compute-pass)))
  (check-count index "A group's index")
  (setf (compute-pass-groups pass)
        (acons index group (remove index (compute-pass-groups pass) :key #'car)))
  (values))

(defun find-resource (pass parameter)
  (let* ((set (kernelc:parameter-set parameter))
         (binding (kernelc:parameter-binding parameter))
         (group (cdr (assoc set (compute-pass-groups pass))))
         (resource (and group
                        (second (assoc binding (bind-group-resources
                                                (live group 'bind-group)))))))
    (unless resource
      (fail "The shader's ~:@(~a~) needs binding ~d of group ~d; give it with ~
             SET-BIND-GROUP."
            (kernelc:parameter-name parameter) binding set))
    (check-resource resource (kernelc:parameter-kind parameter) binding
                    (object-device pass))
    resource))

(defun uniform-octets (buffer parameter)
  (let* ((octets (buffer-octets buffer))
         (start (min (kernelc:parameter-offset parameter) (length octets))))
    ;; The runtime refuses a value that is cut short.
    (subseq octets start (min (+ start (kernelc:parameter-size parameter))
                              (length octets)))))

(defun call-with-arguments (pass parameters function)
  "Call FUNCTION on the address of a KernelArgument for each of PARAMETERS."
  (let ((words (make-array (* 4 (length parameters))
                           :element-type '(unsigned-byte 64) :initial-element 0)))
    (labels ((fill-from (parameters at)
               (if (null parameters)
                   (kernelc:with-octets (arguments words)
                     (funcall function arguments))
                   (let* ((parameter (first parameters))
                          (resource (find-resource pass parameter))
                          (kind (kernelc:parameter-kind parameter))
                          (value (if (eq kind :uniform)
                                     (uniform-octets resource parameter)
                                     words)))
                     (kernelc:with-octets (bytes value)
                       (if (eq kind :uniform)
                           (setf (aref words (+ at 2)) (sb-sys:sap-int bytes)
                                 (aref words (+ at 3)) (length value))
                           (setf (aref words (if (eq kind :image) (1+ at) at))
                                 (sb-sys:sap-int (handle resource))))
                       (fill-from (rest parameters) (+ at 4)))))))
      (fill-from parameters 0))))

(defun take-output (device)
  "What shaders have printed on DEVICE since the last call, or NIL."
  (sb-alien:with-alien ((text pointer) (size sb-alien:size-t))
    (try device "kernelDeviceTakeOutput"
         pointer (sb-alien:alien-sap (sb-alien:addr text))
         pointer (sb-alien:alien-sap (sb-alien:addr size)))
    (and (plusp size)
         (sb-ext:octets-to-string
          (kernelc:copy-foreign-bytes
           text size (make-array size :element-type '(unsigned-byte 8)))
          :external-format :utf-8))))

(defun dispatch (pass x &optional (y 1) (z 1))
  "Run X by Y by Z workgroups of the pass's pipeline. What they print goes to
*STANDARD-OUTPUT*."
  (let* ((pipeline (or (compute-pass-pipeline (live pass 'compute-pass))
                       (fail "The pass has no pipeline; call SET-PIPELINE first.")))
         (parameters (compute-pipeline-parameters pipeline)))
    (dolist (count (list x y z))
      (check-count count "A count of workgroups" #xffffffff))
    (with-lock (pass)
      (live pipeline 'compute-pipeline)
      (call-with-arguments
       pass parameters
       (lambda (arguments)
         (check-status
          (call "kernelLaunch" pointer pointer (compute-pipeline-function pipeline)
                (sb-alien:unsigned 32) x (sb-alien:unsigned 32) y
                (sb-alien:unsigned 32) z
                pointer arguments sb-alien:size-t (length parameters)))))
      (format t "~@[~a~]" (take-output (object-device pass)))
      (signal-warnings (object-device pass))))
  (values))
