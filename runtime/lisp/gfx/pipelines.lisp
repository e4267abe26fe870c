;;;; Shader modules, pipelines and bind groups. The runtime makes its own
;;;; descriptor sets, so layouts and groups only check and remember.

(in-package #:cl-gfx)

(defstruct (shader-module (:include object) (:copier nil)) kernel)

(defun create-shader-module (device spirv)
  "SPIRV comes from CLSL:PROGRAM-SPIRV. A dispatch runs whichever form of it
suits DEVICE best."
  (make-shader-module
   :device (live device 'device)
   :kernel (or (kernelc:find-kernel spirv)
               (fail "These words did not come from CLSL:PROGRAM-SPIRV, so ~
                      their bindings are unknown."))))

(define-destroyer destroy-shader-module shader-module)

(defstruct (bind-group-layout (:include object) (:copier nil)) entries)

(defun entry-kind (entry)
  "The kind of parameter that the layout's ENTRY can serve."
  (case (second entry)
    (:uniform-buffer :uniform)
    ((:storage-buffer :read-only-storage-buffer) :buffer)
    (:storage-image :image)))

(defun check-bindings (entries well-formed-p shape)
  (unless (listp entries)
    (fail "~s is not a list of ~a." entries shape))
  (loop for (entry . rest) on entries
        do (unless (and (typep entry '(cons (integer 0) cons))
                        (funcall well-formed-p entry))
             (fail "~s is not ~a." entry shape))
           (when (find-if (lambda (other)
                            (and (consp other) (eql (first other) (first entry))))
                          rest)
             (fail "The binding ~d is given twice." (first entry)))))

(defun create-bind-group-layout (device entries)
  "ENTRIES are one element of CLSL:PROGRAM-LAYOUT-ENTRIES."
  (check-bindings entries #'entry-kind "(BINDING KIND :VISIBILITY STAGES)")
  (make-bind-group-layout :device (live device 'device)
                          :entries (copy-tree entries)))

(define-destroyer destroy-bind-group-layout bind-group-layout)

(defstruct (compute-pipeline (:include object) (:copier nil)) function parameters)

(defun check-parameter (parameter layouts)
  (let* ((set (kernelc:parameter-set parameter))
         (binding (kernelc:parameter-binding parameter))
         (layout (nth set layouts))
         (entry (and layout (assoc binding (bind-group-layout-entries layout)))))
    (unless (and (eq (entry-kind entry) (kernelc:parameter-kind parameter))
                 (not (and (kernelc:parameter-written-p parameter)
                           (eq (second entry) :read-only-storage-buffer))))
      (fail "The shader's ~:@(~a~) is at binding ~d of group ~d, where the ~
             layouts have ~:[nothing~;~:*~s~]."
            (kernelc:parameter-name parameter) binding set (second entry)))))

(defun bundle-for (kernel device)
  (cond ((not (kernelc:kernel-bundle kernel))
         (fail "A compute pipeline cannot run a ~s shader."
               (kernelc:kernel-stage kernel)))
        ((device-interpreter-p device)
         (with-lock (device)
           (funcall (kernelc:kernel-emitter kernel) (handle device))))
        (t (kernelc:kernel-bundle kernel))))

(defun create-compute-pipeline (device &key module bind-group-layouts)
  "BIND-GROUP-LAYOUTS has a layout for each group that MODULE uses, from 0 on."
  (live device 'device)
  (let* ((kernel (shader-module-kernel (live module 'shader-module device)))
         (bundle (bundle-for kernel device)))
    (dolist (layout bind-group-layouts)
      (live layout 'bind-group-layout device))
    (dolist (parameter (kernelc:kernel-parameters kernel))
      (check-parameter parameter bind-group-layouts))
    (let ((pipeline (make-compute-pipeline
                     :device device
                     :parameters (kernelc:kernel-parameters kernel)
                     :handle (kernelc:with-octets (bytes bundle)
                               (try-creating device "kernelProgramLoad"
                                             pointer bytes
                                             sb-alien:size-t (length bundle))))))
      (setf (compute-pipeline-function pipeline)
            (try-creating pipeline "kernelProgramFind"
                          pointer (kernelc:null-pointer)))
      pipeline)))

(define-destroyer destroy-compute-pipeline compute-pipeline "kernelProgramDestroy")

(defun destroy-pipeline (pipeline)
  "The same as DESTROY-COMPUTE-PIPELINE."
  (destroy-compute-pipeline pipeline))

(defstruct (bind-group (:include object) (:copier nil)) resources)

(defun check-resource (resource kind binding device)
  (live resource (if (eq kind :image) 'image 'buffer) device)
  (let ((usage (if (eq kind :uniform) :uniform :storage)))
    (unless (or (eq kind :image) (member usage (buffer-usage resource)))
      (fail "The buffer at binding ~d needs ~s in its :USAGE." binding usage))))

(defun create-bind-group (device layout resources)
  "RESOURCES has a list (BINDING BUFFER-OR-IMAGE) for each entry of LAYOUT."
  (let ((entries (bind-group-layout-entries
                  (live layout 'bind-group-layout (live device 'device)))))
    (check-bindings resources (lambda (resource) (null (cddr resource)))
                    "(BINDING BUFFER-OR-IMAGE)")
    (loop for (binding resource) in resources
          for entry = (or (assoc binding entries)
                          (fail "The layout has no binding ~d~@[; it has ~{~d~^, ~}~]."
                                binding (mapcar #'first entries)))
          do (check-resource resource (entry-kind entry) binding device))
    (loop for (binding kind) in entries
          unless (assoc binding resources)
            do (fail "Nothing is given for binding ~d, a ~s." binding kind))
    (make-bind-group :device device :resources (copy-tree resources))))

(define-destroyer destroy-bind-group bind-group)
