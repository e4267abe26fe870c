;;;; The four defining forms. Each keeps its source, and a program is compiled
;;;; from what is current, so that a redefinition takes effect.

(in-package #:clsl)

(defvar *shaders* (make-hash-table :synchronized t)
  "The form of each shader, by name.")

(defvar *helpers* (make-hash-table :synchronized t)
  "For a symbol, the forms of the functions, structs and constants it names.")

(defun define-helper (form &optional (names (list (second form))))
  (dolist (name names (second form))
    (setf (gethash name *helpers*)
          (cons form (remove (first form) (gethash name *helpers*) :key #'first)))))

(defun struct-operators (name slots)
  (flet ((operator (control &rest parts)
           (intern (apply #'format nil control (mapcar #'string parts))
                   (or (symbol-package name) *package*))))
    (cons (operator "MAKE-~a" name)
          (loop for slot in slots
                when (and (consp slot) (symbolp (first slot)))
                  collect (operator "~a-~a" name (first slot))))))

(defun define-struct (form)
  (destructuring-bind (name &rest slots) (rest form)
    ;; The accessor of a slot that is gone must not bring the old form back.
    (let ((old (assoc 'define-shader-struct (gethash name *helpers*))))
      (dolist (operator (and old (struct-operators name (cddr old))))
        (setf (gethash operator *helpers*)
              (remove old (gethash operator *helpers*)))))
    (define-helper form (cons name (struct-operators name slots)))))

(defun override-constant (form)
  (let ((override (assoc (string-trim "+" (second form))
                         (getf *compile-options* :constants)
                         :key (lambda (name) (string-trim "+" name))
                         :test #'string-equal)))
    (if (and override (eq (first form) 'define-shader-constant))
        (let ((*read-eval* nil)
              (*read-default-float-format* 'single-float))
          (list (first form) (second form)
                (let ((value (read-from-string (cdr override))))
                  (if (and (floatp (third form)) (realp value))
                      (float value)
                      value))))
        form)))

(defun source-text (shader)
  "The text of the form SHADER, after that of all that it refers to."
  (let ((needed '()))
    (labels ((visit (form)
               (typecase form
                 (cons (map-list #'visit form))
                 (symbol (dolist (helper (gethash form *helpers*))
                           (unless (member helper needed)
                             (push helper needed)
                             (visit helper)))))))
      (visit (cddr shader)))
    (write-forms (append (mapcar #'override-constant needed) (list shader)))))

(defun check-and-define (form)
  (dolist (message (call-with-compilation
                    (source-text form)
                    (lambda (compilation) (messages compilation :warning))))
    (warn 'shader-warning :format-control "~a" :format-arguments (list message)))
  (setf (gethash (second form) *shaders*) form)
  (second form))

(defun define (form)
  (case (first form)
    (define-shader (check-and-define form))
    (define-shader-struct (define-struct form))
    (t (define-helper form))))

(defvar *definer* #'define
  "What a defining form is given to, with the user's macros expanded.")

(defun expand-types (parameters environment)
  "Expand the macros in the lengths of arrays, as in (NAME (:ARRAY :INT (SIZE)))."
  (map-list (lambda (parameter) (expand-after 1 parameter environment))
            parameters))

(defmacro define-shader (name stage parameters &body body &environment environment)
  "Check and define a shader. If it is refused, signal a SHADER-ERROR and keep
the earlier definition."
  `(funcall
    *definer*
    '(define-shader ,name ,stage ,(expand-types parameters environment)
      ,@(expand-after 0 body environment))))

(defmacro define-shader-function (name parameters &body body
                                  &environment environment)
  "Define a function for shader code. It is checked with each shader that uses it."
  (check-type name symbol)
  `(funcall
    *definer*
    '(define-shader-function ,name ,(expand-types parameters environment)
      ,@(expand-after 0 body environment))))

(defmacro define-shader-struct (name &body slots &environment environment)
  "Define a struct for shader code, with MAKE-NAME and a NAME-SLOT for each slot."
  (check-type name symbol)
  `(funcall *definer* '(define-shader-struct ,name ,@(expand-types slots environment))))

(defmacro define-shader-constant (name form &optional documentation
                                  &environment environment)
  "Define a constant for shader code."
  (declare (ignore documentation))
  (check-type name symbol)
  `(funcall *definer* '(define-shader-constant ,name ,(expand form environment))))
