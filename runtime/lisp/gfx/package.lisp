(defpackage #:cl-gfx
  (:use #:cl)
  (:import-from #:kernelc #:call #:pointer)
  (:export
   #:gfx-error #:race-error #:gfx-warning #:*interpreter* #:device-counters
   #:with-device #:create-device #:destroy-device #:device-name #:wait-for-device
   #:create-buffer #:destroy-buffer #:buffer-size
   #:write-buffer #:read-buffer #:copy-buffer
   #:create-image #:destroy-image #:image-width #:image-height #:image-format
   #:write-image #:read-image
   #:create-shader-module #:destroy-shader-module
   #:create-bind-group-layout #:destroy-bind-group-layout
   #:create-compute-pipeline #:destroy-compute-pipeline #:destroy-pipeline
   #:create-bind-group #:destroy-bind-group
   #:with-frame #:with-compute-pass #:set-pipeline #:set-bind-group #:dispatch))
