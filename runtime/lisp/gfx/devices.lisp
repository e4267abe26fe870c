;;;; Opening a Vulkan device, or the interpreter of kernel-c/Interpreter.h.

(in-package #:cl-gfx)

(defvar *interpreter* nil
  "What CREATE-DEVICE takes for its :INTERPRETER, if that is not given.")

(sb-alien:define-alien-type nil
    (sb-alien:struct c-interpreter-options
      (subgroup-size (sb-alien:unsigned 32))
      (seed (sb-alien:unsigned 64)) (step-limit (sb-alien:unsigned 64))
      (bank-conflicts (sb-alien:boolean 8))))

(defun open-vulkan (selector)
  (sb-alien:with-alien ((result pointer))
    (check-status (call "kernelDeviceCreate" pointer
                        sb-alien:c-string (format nil "~@[~a~]" selector)
                        pointer (sb-alien:alien-sap (sb-alien:addr result))))
    result))

(defun open-interpreter (&key subgroup-size order step-limit bank-conflicts)
  (kernelc:load-library "kernelc")
  (sb-alien:with-alien ((options (sb-alien:struct c-interpreter-options))
                        (result pointer))
    (call "kernelInterpreterOptionsInitialize" sb-alien:void
          pointer (sb-alien:alien-sap options))
    (macrolet ((take (slot value bits)
                 `(when ,value
                    (setf (sb-alien:slot options ',slot)
                          (check-count ,value ,(string value) (1- (expt 2 ,bits)))))))
      (take subgroup-size subgroup-size 32)
      (take seed order 64)
      (take step-limit step-limit 64))
    (setf (sb-alien:slot options 'bank-conflicts) (and bank-conflicts t))
    (check-status (call "kernelInterpreterCreate" pointer
                        pointer (sb-alien:alien-sap options)
                        pointer (sb-alien:alien-sap (sb-alien:addr result))))
    result))

(defun create-device (&key selector (interpreter *interpreter*))
  "Open the device that SELECTOR, its number or a part of its name, picks. By
default it is that of KERNEL_DEVICE, or the best GPU, or the CPU driver.

If INTERPRETER is T, or a property list of :SUBGROUP-SIZE, :ORDER, :STEP-LIMIT and
:BANK-CONFLICTS, open the interpreter, on which a race signals RACE-ERROR."
  (let ((handle (if interpreter
                    (apply #'open-interpreter (and (listp interpreter) interpreter))
                    (open-vulkan selector))))
    (call "kernelDeviceKeepOutput" sb-alien:void pointer handle)
    ;; The name is the first of the properties.
    (make-device :handle handle
                 :interpreter-p (and interpreter t)
                 :name (call "kernelDeviceGetProperties"
                             (sb-alien:c-string :external-format :utf-8)
                             pointer handle))))

(defun device-counters (device)
  "What the interpreter has counted so far, as a property list with keys such as
:WORKGROUP-BARRIERS. A Vulkan device has none."
  (with-lock ((live device 'device))
    (sb-alien:with-alien ((name sb-alien:c-string) (count (sb-alien:unsigned 64)))
      (loop for index from 0
            while (call "kernelDeviceGetCounter" (sb-alien:boolean 8)
                        pointer (handle device) sb-alien:size-t index
                        pointer (sb-alien:alien-sap (sb-alien:addr name))
                        pointer (sb-alien:alien-sap (sb-alien:addr count)))
            collect (intern (string-upcase name) :keyword)
            collect count))))

(defun signal-warnings (device)
  (let ((text (call "kernelDeviceTakeWarnings"
                    (sb-alien:c-string :external-format :utf-8)
                    pointer (handle device))))
    (when (plusp (length text))
      (warn 'gfx-warning :format-control "~a"
                         :format-arguments (list (without-positions text))))))

(define-destroyer destroy-device device "kernelDeviceDestroy")

(defun wait-for-device (device)
  "Finish all the work that is queued on DEVICE."
  (live device 'device)
  (try device "kernelDeviceWait")
  (values))

(defmacro with-device ((device &rest options) &body body)
  "Run BODY with DEVICE open. On any exit destroy it, and all that was made on it."
  (let ((opened (gensym "DEVICE")))
    `(let ((,opened (create-device ,@options)))
       (unwind-protect
            (multiple-value-prog1 (let ((,device ,opened))
                                    (declare (ignorable ,device))
                                    ,@body)
              (unless (gone-p ,opened)
                (wait-for-device ,opened)))
         (destroy-device ,opened)))))
