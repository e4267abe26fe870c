;;;; Programs: one shader for each stage, which agree on their bindings.
;;;;
;;;; A shader's bindings follow the order of its uniforms. So each stage is
;;;; compiled with the uniforms of them all, under other names for those that
;;;; it does not declare.

(in-package #:clsl)

(defstruct (stage (:copier nil))
  name shader spirv layout kernel)

(defstruct (program (:constructor make-program (stages uniforms))
                    (:copier nil))
  "The result of COMPILE-PROGRAM."
  stages uniforms)

(defmethod print-object ((program program) stream)
  (print-unreadable-object (program stream :type t)
    (format stream "~{~s~^ ~}"
            (mapcar (lambda (stage) (second (stage-shader stage)))
                    (program-stages program)))))

(defun uniform-group-index (group)
  "The descriptor set of GROUP, which is :FRAME, :MATERIAL or :OBJECT."
  (or (position group '(:frame :material :object))
      (refuse "~s is not a group; use :FRAME, :MATERIAL or :OBJECT." group)))

(defun section (marker shader)
  "The parameters of SHADER that follow MARKER."
  (loop with current = nil
        for parameter in (fourth shader)
        if (symbolp parameter) do (setf current parameter)
        else when (string= current marker) collect parameter))

(defun find-uniform (name uniforms)
  (assoc name uniforms :test #'string=))

(defun same-binding-p (first second)
  (flet ((facts (uniform)
           (destructuring-bind (type &key storage (group :material)) (rest uniform)
             (write-forms (list type (and storage t) group)))))
    (string= (facts first) (facts second))))

(defun merge-uniforms (shaders)
  (let ((merged '()))
    (dolist (shader shaders (nreverse merged))
      (dolist (uniform (section '&uniform shader))
        (let ((earlier (find-uniform (first uniform) merged)))
          (cond ((not earlier) (push uniform merged))
                ((not (same-binding-p earlier uniform))
                 (refuse "In ~a: ~a differs from ~a of an earlier stage. Give ~
                          them one type and group, or two names."
                         (second shader) uniform earlier))))))))

(defun with-uniforms (shader uniforms)
  (let ((own (section '&uniform shader))
        (shared (section '&shared shader)))
    `(,@(subseq shader 0 3)
      (&uniform ,@(loop for uniform in uniforms
                        collect (or (find-uniform (first uniform) own)
                                    (cons (gensym "UNUSED") (rest uniform))))
       ,@(and shared (cons '&shared shared)))
      ,@(nthcdr 4 shader))))

(defun find-definition (name)
  (or (gethash name *shaders*)
      (refuse "There is no shader ~s; define it with DEFINE-SHADER." name)))

(defun find-shader (stage name)
  (let ((shader (find-definition name)))
    (unless (eq stage (first (third shader)))
      (refuse "~s is a ~s shader, and is given for the stage ~s."
              name (first (third shader)) stage))
    shader))

(defun compile-stage (shader uniforms)
  (let ((source (source-text (with-uniforms shader uniforms)))
        (name (first (third shader))))
    (call-with-compilation
     source
     (lambda (compilation)
       (make-stage
        :name name
        :shader shader
        :spirv (emit compilation :spirv 32)
        :layout (sb-ext:octets-to-string (emit compilation :layout)
                                         :external-format :utf-8)
        :kernel (kernelc:make-kernel
                 :stage name
                 :parameters (kernel-parameters compilation)
                 :bundle (and (eq name :compute) (emit compilation :bundle))
                 :emitter (make-emitter source)))))))

(defun compile-program (stages &key (target :vulkan))
  "Compile STAGES, a property list of stages and the names of their shaders."
  (unless (eq target :vulkan)
    (refuse "~s is not a target; the only one is :VULKAN." target))
  (unless (and (consp stages) (evenp (length stages)))
    (refuse "~s is not a list of stages and shaders, as (:COMPUTE NAME) is."
            stages))
  (let* ((shaders (loop for (stage name . rest) on stages by #'cddr
                        when (getf rest stage)
                          do (refuse "The stage ~s is given twice." stage)
                        collect (find-shader stage name)))
         (uniforms (merge-uniforms shaders)))
    (make-program (mapcar (lambda (shader) (compile-stage shader uniforms)) shaders)
                  uniforms)))

(defun find-stage (program name)
  (or (find name (program-stages program) :key #'stage-name)
      (refuse "~s has no ~s stage." program name)))

(defun program-spirv (program stage)
  "The portable SPIR-V module of STAGE, as a vector of 32-bit words."
  (let* ((found (find-stage program stage))
         (spirv (stage-spirv found)))
    (setf (kernelc:find-kernel spirv) (stage-kernel found))
    spirv))

(defun program-layout (program stage)
  "The JSON that describes the module of STAGE."
  (stage-layout (find-stage program stage)))

(defun stage-parameter (stage index)
  (nth index (kernelc:kernel-parameters (stage-kernel stage))))

(defun uniform-offset (program name)
  "Where the uniform NAME lies in its group's uniform buffer, and its size, in
bytes."
  (let* ((index (position name (program-uniforms program)
                          :key #'first :test #'string=))
         (parameter (and index
                         (stage-parameter (first (program-stages program)) index))))
    (unless (and parameter (eq (kernelc:parameter-kind parameter) :uniform))
      (refuse "~s has no uniform ~s without :STORAGE." program name))
    (values (kernelc:parameter-offset parameter)
            (kernelc:parameter-size parameter))))

(defun layout-entry (program indices)
  "The entry of the one binding that the uniforms at INDICES have."
  (let* ((stages (program-stages program))
         (uniforms (mapcar (lambda (index) (nth index (program-uniforms program)))
                           indices))
         (parameter (stage-parameter (first stages) (first indices)))
         (kind (kernelc:parameter-kind parameter)))
    (flet ((writes-p (stage)
             (kernelc:parameter-written-p (stage-parameter stage (first indices))))
           (declares-p (stage)
             (intersection uniforms (section '&uniform (stage-shader stage))
                           :key #'first :test #'string=)))
      `(,(kernelc:parameter-binding parameter)
        ,(ecase kind
           (:uniform :uniform-buffer)
           (:image :storage-image)
           (:buffer (if (some #'writes-p stages)
                        :storage-buffer
                        :read-only-storage-buffer)))
        :visibility ,(mapcar #'stage-name (remove-if-not #'declares-p stages))
        ,@(and (eq kind :image) `(:format ,(second (second (first uniforms)))))))))

(defun program-layout-entries (program)
  "A list of entries (BINDING KIND :VISIBILITY STAGES) for each descriptor set,
from 0 to the last that PROGRAM uses."
  (let ((parameters (kernelc:kernel-parameters
                     (stage-kernel (first (program-stages program))))))
    (flet ((indices (set binding)
             (loop for parameter in parameters
                   for index from 0
                   when (and (= set (kernelc:parameter-set parameter))
                             (= binding (kernelc:parameter-binding parameter)))
                     collect index)))
      (loop for set to (reduce #'max parameters :key #'kernelc:parameter-set
                                                :initial-value -1)
            collect (loop for binding to (length parameters)
                          for indices = (indices set binding)
                          when indices collect (layout-entry program indices))))))
